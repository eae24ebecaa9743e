// Package api is the one way into the daemon: its types, its HTTP routes and
// the client that the command line and the app share.
package api

import (
	"time"

	"dogwatch/backend/agent"
	"dogwatch/backend/config"
	"dogwatch/backend/session"
	"dogwatch/backend/terminal"
)

// Hello tells the daemon what only a client can know, so that nothing depends
// on which client started it.
type Hello struct {
	Locations []agent.Location `json:"locations"`
	// Settings override the config file until the daemon stops.
	Settings []config.Value `json:"settings"`
}

// Status is the state of the watch itself.
type Status struct {
	PID   int  `json:"pid"`
	Muted bool `json:"muted"`
	// MutedUntil is absent while muted with no end.
	MutedUntil time.Time      `json:"muted_until,omitzero"`
	Sources    []agent.Source `json:"sources"`
	// Problems are the ways in which the watch is degraded, each in a sentence.
	// While there are any, no client may show that all is well.
	Problems []string `json:"problems"`
	// Overrides are the settings that clients gave in place of the file's.
	Overrides []config.Value `json:"overrides"`
}

// Run asks for a program to be hosted and guarded.
type Run struct {
	terminal.Command
	Name   string           `json:"name"`
	Title  string           `json:"title"`
	Limits session.Exposure `json:"limits"`
}

// Started is the answer to Run.
type Started struct {
	session.Session
	// Terminal is the key to attach with.
	Terminal string `json:"terminal"`
}

// Review approves all that a session has done.
type Review struct {
	// ReviewID must be the session's pending review, or 0 if it has none.
	ReviewID int64 `json:"review_id"`
	// Limits, if given, replace the session's.
	Limits *session.Exposure `json:"limits,omitempty"`
}

// Kill ends a session's whole process tree.
type Kill struct {
	// ReviewID is given when this answers a review, and must be the pending one.
	ReviewID int64 `json:"review_id,omitempty"`
}

// Ack acknowledges the events named, or all that are open.
type Ack struct {
	IDs []int64 `json:"ids"`
	All bool    `json:"all"`
}

// Mute silences announcements for a time, or with 0 until further notice.
type Mute struct {
	Seconds float64 `json:"seconds"`
}

// Stop says what becomes of hosted programs when the daemon stops.
type Stop struct {
	All     bool `json:"all"`     // end them
	Unguard bool `json:"unguard"` // thaw them and let them go on
}

// Update is one message of a subscription.
type Update struct {
	// Whole is set when this is the whole state, as the first message is.
	Whole    bool              `json:"whole,omitempty"`
	Status   *Status           `json:"status,omitempty"`
	Sessions []session.Session `json:"sessions,omitempty"`
	Removed  []string          `json:"removed,omitempty"`
	Events   []session.Event   `json:"events,omitempty"`
	// Announce lists the events to bring to the user's notice now, for the
	// first time or as a reminder.
	Announce []int64 `json:"announce,omitempty"`
}
