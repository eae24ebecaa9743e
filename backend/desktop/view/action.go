// Package view decides what the tray, the notifications and the review dialog
// show, as pure functions of the daemon's state.
package view

import "dogwatch/backend/session"

// Verb is something that a person can ask for.
type Verb string

// The verbs.
const (
	Open       Verb = "open"
	OpenReview Verb = "open_review"
	Ack        Verb = "ack"
	AckAll     Verb = "ack_all"
	Approve    Verb = "approve"
	StopAgent  Verb = "stop_agent"
	Mute       Verb = "mute"
	Unmute     Verb = "unmute"
	Start      Verb = "start"
	Quit       Verb = "quit"
)

// Decides reports whether the verb settles a review, and so must never be
// reached by accident.
func (v Verb) Decides() bool { return v == Approve || v == StopAgent }

// Action is a verb and what it applies to. It names the event that was on
// screen, so that the daemon can refuse an answer that has gone stale.
type Action struct {
	Verb      Verb   `json:"verb"`
	EventID   int64  `json:"event_id,omitempty"`
	SessionID string `json:"session_id,omitempty"`
	// Seconds is the length of a mute; 0 has no end.
	Seconds float64 `json:"seconds,omitempty"`
}

// Button is an action and its label.
type Button struct {
	Label  string
	Action Action
}

var labels = map[Verb]string{Ack: "Acknowledge", Approve: "Approve", OpenReview: "Open review", StopAgent: "Stop agent"}

func buttons(event session.Event, verbs ...Verb) []Button {
	offered := make([]Button, len(verbs))
	for i, verb := range verbs {
		offered[i] = Button{labels[verb], Action{Verb: verb, EventID: event.ID, SessionID: event.SessionID}}
	}
	return offered
}

// name is what to call an event's session, in at most that many characters.
func name(event session.Event, most int) string {
	if title := session.Brief(event.Title, most); title != "" {
		return title
	}
	return session.Brief(event.SessionID, most)
}
