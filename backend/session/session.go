// Package session holds Dogwatch's words and the rules between them: what state
// the evidence adds up to, and which state raises which event. It is pure: it
// does no I/O, and time is always an argument.
package session

import (
	"encoding/json"
	"fmt"
	"strings"
	"time"
)

// Origin says how Dogwatch came to know a session.
type Origin string

// The origins.
const (
	Discovered Origin = "discovered" // found in an agent's store
	Hosted     Origin = "hosted"     // started by Dogwatch
)

// State is what the store, the process and the clock add up to.
type State string

// The states.
const (
	Idle        State = "idle"
	Working     State = "working"
	Waiting     State = "waiting"
	Stalled     State = "stalled"
	Paused      State = "paused"
	Interrupted State = "interrupted"
	Completed   State = "completed"
	Aborted     State = "aborted"
	Unknown     State = "unknown"
)

// Cause says why a session was interrupted. It is empty otherwise.
type Cause string

// The causes.
const (
	CauseSilent      Cause = "silent"
	CauseTruncated   Cause = "truncated"
	CauseUpstream    Cause = "upstream_error"
	CauseRateLimit   Cause = "rate_limit"
	CauseAuth        Cause = "auth"
	CauseOutputLimit Cause = "output_limit"
	CauseDied        Cause = "died"
	CauseExitCode    Cause = "exit_code"
	CauseUnknown     Cause = "unknown"
)

// MarshalJSON writes the absence of a cause as null.
func (c Cause) MarshalJSON() ([]byte, error) {
	if c == "" {
		return []byte("null"), nil
	}
	return json.Marshal(string(c))
}

// Session is one agent conversation or one program, as clients see it.
type Session struct {
	ID       string `json:"id"`
	Name     string `json:"name"`
	Agent    string `json:"agent"`
	Origin   Origin `json:"origin"`
	Dir      string `json:"dir"`
	Title    string `json:"title"`
	State    State  `json:"state"`
	Cause    Cause  `json:"cause"`
	Slow     bool   `json:"slow"`
	Stage    string `json:"stage"`
	PID      *int   `json:"pid"`
	Restarts int    `json:"restarts"`
	Guarded  bool   `json:"guarded"`

	Exposure Exposure `json:"exposure"`
	Limits   Exposure `json:"limits"`
	// ClockFrom is set while the wall clock gauge runs: Exposure was true at
	// that moment, and clients add the rest instead of being told each second.
	ClockFrom time.Time `json:"clock_from,omitzero"`

	// Summary is the state and its reason in plain words.
	Summary string `json:"summary"`
	// Evidence says, a sentence each, what the state rests on.
	Evidence []string `json:"evidence"`
	// ReviewID is the event of the review that is pending, if any.
	ReviewID int64 `json:"review_id,omitempty"`
	// Changes lists the files changed since the last review, and MoreChanges
	// how many did not fit in the list.
	Changes     []Change `json:"changes,omitempty"`
	MoreChanges int      `json:"more_changes,omitempty"`
	// Warnings say where the watch on this session falls short.
	Warnings []string `json:"warnings,omitempty"`

	Tokens    Tokens    `json:"tokens"`
	Command   []string  `json:"command,omitempty"`
	ExitCode  *int      `json:"exit_code,omitempty"`
	StartedAt time.Time `json:"started_at"`
	UpdatedAt time.Time `json:"updated_at"`
}

// Running reports whether the session has a program that has not ended.
func (s Session) Running() bool { return s.PID != nil }

// At returns the session with its wall clock gauge advanced to now.
func (s Session) At(now time.Time) Session {
	if s.ClockFrom.IsZero() {
		return s
	}
	passed := max(now.Sub(s.ClockFrom).Truncate(time.Second), 0)
	s.Exposure.WallClockSec += int64(passed / time.Second)
	s.ClockFrom = s.ClockFrom.Add(passed)
	return s
}

// CompareUrgency orders sessions so that those that need a person come first,
// then those at work, and the newest first within each group.
func CompareUrgency(a, b Session) int {
	if order := a.urgency() - b.urgency(); order != 0 {
		return order
	}
	// Not by update time: rows would trade places as they work.
	return b.StartedAt.Compare(a.StartedAt)
}

func (s Session) urgency() int {
	switch {
	case s.ReviewID != 0:
		return 0
	case s.State == Waiting, s.State == Stalled, s.State == Interrupted, s.State == Paused:
		return 1
	case s.State == Working, s.Running():
		return 2
	}
	return 3
}

// Recent is how long a session stays listed after its last activity.
const Recent = 24 * time.Hour

// Names lists sessions' ids for a message, the first few if they are many.
func Names(sessions []Session) string {
	const most = 5
	var ids []string
	for _, s := range sessions[:min(len(sessions), most)] {
		ids = append(ids, Plain(s.ID))
	}
	if len(sessions) > most {
		ids = append(ids, fmt.Sprintf("and %d more", len(sessions)-most))
	}
	return strings.Join(ids, ", ")
}

// Earliest returns the earliest of the times, where zero is never.
func Earliest(times ...time.Time) (first time.Time) {
	for _, t := range times {
		if !t.IsZero() && (first.IsZero() || t.Before(first)) {
			first = t
		}
	}
	return first
}
