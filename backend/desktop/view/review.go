package view

import (
	"fmt"
	"slices"
	"strings"

	"dogwatch/backend/api"
	"dogwatch/backend/session"
)

// Review is the content of a review dialog.
type Review struct {
	event session.Event

	Title, Reason, Dir string
	Gauges             []session.Gauge
	changes            []session.Change
	unlisted           int
}

// Reviews returns the reviews that call for a dialog, the oldest first.
func Reviews(state api.State) []Review {
	if state.Status.Muted {
		return nil
	}
	var reviews []Review
	for _, event := range slices.Backward(state.Alerts) {
		if event.Kind != session.KindReview || !event.Unacked() {
			continue
		}
		// Without its session there would be nothing to judge by.
		if s, known := state.Session(event.SessionID); known {
			reviews = append(reviews, Review{
				event:    event,
				Title:    name(event, 80),
				Reason:   session.Brief(event.Message, 300),
				Dir:      session.Plain(s.Dir),
				Gauges:   session.Gauges(s.Exposure, s.Limits),
				changes:  s.Changes,
				unlisted: s.MoreChanges,
			})
		}
	}
	return reviews
}

// ID is the id of the review's event.
func (r Review) ID() int64 { return r.event.ID }

// Button returns the button that gives one answer. Ack only puts the review off.
func (r Review) Button(verb Verb) Button {
	button := buttons(r.event, verb)[0]
	if verb == Ack {
		button.Label = "Later"
	}
	return button
}

// Files lists at most that many changed files, one a line, and counts the rest.
func (r Review) Files(most int) string {
	listed := r.changes[:min(most, len(r.changes))]
	lines := make([]string, len(listed))
	for i, change := range listed {
		lines[i] = change.String()
	}
	if more := r.unlisted + len(r.changes) - len(listed); more > 0 {
		lines = append(lines, fmt.Sprintf("and %d more", more))
	}
	if len(lines) == 0 {
		return "No files have changed."
	}
	return strings.Join(lines, "\n")
}

// Text is the review below its title, for a dialog that takes only text.
func (r Review) Text() string {
	const fitsOnScreen = 12
	readings := make([]string, len(r.Gauges))
	for i, gauge := range r.Gauges {
		readings[i] = gauge.Label + ": " + gauge.Reading()
	}
	return strings.Join([]string{r.Reason + "\n" + r.Dir, strings.Join(readings, "\n"), r.Files(fitsOnScreen)}, "\n\n")
}
