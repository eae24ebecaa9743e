package guard

import (
	"time"

	"dogwatch/backend/session"
)

// Activity is what an agent's store says that it is doing. The zero value is
// for a program that we cannot see into: all its time and all changes count.
type Activity struct {
	// Resting is set while it is known to be idle, or waiting for a person.
	Resting bool
	// IdleSince is set while it is known to have no turn open.
	IdleSince time.Time
	// TurnFrom is when its latest turn began.
	TurnFrom time.Time
}

// ActivityOf sums up the conversations of an agent that started at the given time.
func ActivityOf(started time.Time, conversations []session.Conversation) Activity {
	activity := Activity{Resting: true, IdleSince: started, TurnFrom: started}
	inTurn := false
	for _, c := range conversations {
		if c.PromptedAt.After(activity.TurnFrom) {
			activity.TurnFrom = c.PromptedAt
		}
		if c.UpdatedAt.After(activity.IdleSince) {
			activity.IdleSince = c.UpdatedAt
		}
		over := c.Turn == session.TurnCompleted || c.Turn == session.TurnAborted || c.Turn == session.TurnInterrupted
		inTurn = inTurn || !over
		activity.Resting = activity.Resting && (over || c.Turn == session.TurnAsking)
	}
	if inTurn {
		activity.IdleSince = time.Time{}
	}
	return activity
}
