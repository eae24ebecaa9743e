package view

import "dogwatch/backend/session"

// Note is a notification.
type Note struct {
	// EventID is 0 for a note about the app itself.
	EventID     int64
	Title, Body string
	Look        Look
	Buttons     []Button
}

// Urgent reports whether the note should stay until it is dealt with.
func (n Note) Urgent() bool { return n.Look.Face == Alarmed }

// NoteOf returns the notification for an event.
func NoteOf(event session.Event) Note {
	note := Note{
		EventID: event.ID,
		Title:   name(event, 80),
		Body:    session.Brief(event.Message, 300),
		Look:    Look{Face: Noticed},
		Buttons: buttons(event, Ack),
	}
	if event.Severity == session.Alarm {
		note.Look.Face = Alarmed
	}
	if event.Kind == session.KindReview {
		note.Buttons = buttons(event, OpenReview, Approve)
	}
	return note
}

// Farewell is shown when the app quits while the daemon runs.
func Farewell() Note {
	return Note{
		Title: "The watch goes on",
		Body:  "Limits still freeze guarded agents, and alarms wait for you. To end the watch, run: dogwatch stop",
		Look:  Look{Face: Calm},
	}
}
