package agent

import (
	"time"

	"dogwatch/backend/session"
)

// doubt holds back each outcome that has a grace until it has stood that long.
// Meanwhile the turn is reported as open.
type doubt map[string]doubted

type doubted struct {
	session.Conversation
	until time.Time // zero once believed
}

// admit returns the conversations as they may be reported now. The grace runs
// from when an outcome was seen, or for those found at the start, from when it
// was written.
func (d doubt) admit(conversations []session.Conversation, now time.Time, foundAtStart bool) []session.Conversation {
	for i, c := range conversations {
		if c.Grace == 0 {
			delete(d, c.ID)
			continue
		}
		held, known := d[c.ID]
		if !known || held.Outcome != c.Outcome || held.until.After(now) && !held.UpdatedAt.Equal(c.UpdatedAt) {
			held.until = now.Add(c.Grace)
			if foundAtStart && c.UpdatedAt.Before(now) {
				held.until = c.UpdatedAt.Add(c.Grace)
			}
		}
		if held.Conversation = c; held.until.After(now) {
			conversations[i].Outcome, conversations[i].Doubted = session.Outcome{Turn: session.TurnOpen}, c.Outcome
		} else {
			held.until = time.Time{}
		}
		d[c.ID] = held
	}
	return conversations
}

// release returns the conversations whose grace has passed, and when the next one's will.
func (d doubt) release(now time.Time) (believed []session.Conversation, next time.Time) {
	for id, held := range d {
		switch {
		case held.until.IsZero():
		case !held.until.After(now):
			believed, d[id] = append(believed, held.Conversation), doubted{Conversation: held.Conversation}
		default:
			next = session.Earliest(next, held.until)
		}
	}
	return believed, next
}
