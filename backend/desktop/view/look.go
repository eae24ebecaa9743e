package view

import (
	"fmt"
	"strings"

	"github.com/dustin/go-humanize/english"

	"dogwatch/backend/api"
	"dogwatch/backend/session"
)

// Face is the main shape and colour of the tray's icon.
type Face int

// The faces, each of which gives way to those before it.
const (
	Unreachable Face = iota
	Alarmed
	Degraded
	Noticed
	Muted
	Calm
)

// Look is all that the tray's icon shows.
type Look struct {
	Face  Face
	Count int
	// The badges keep in sight what a more urgent face would hide.
	DegradedBadge, MutedBadge bool
}

// LookOf returns the icon for a state. A degraded watch outranks green, which
// would read as all being well.
func LookOf(state api.State) Look {
	alarms, notices := len(state.Open(session.Alarm)), len(state.Open(session.Notice))
	degraded, muted := len(state.Status.Problems) > 0, state.Status.Muted
	switch {
	case !state.Connected:
		return Look{Face: Unreachable}
	case alarms > 0:
		return Look{Face: Alarmed, Count: alarms, DegradedBadge: degraded, MutedBadge: muted}
	case degraded:
		return Look{Face: Degraded, MutedBadge: muted}
	case notices > 0:
		return Look{Face: Noticed, Count: notices, MutedBadge: muted}
	case muted:
		return Look{Face: Muted}
	}
	return Look{Face: Calm}
}

// Headline is the state in a few words, none of them an agent's.
func Headline(state api.State) string {
	if !state.Connected {
		return "Not watching: the daemon is not running"
	}
	var parts []string
	count := func(n int, one, many string) {
		if n > 0 {
			parts = append(parts, english.Plural(n, one, many))
		}
	}
	count(len(state.Open(session.Alarm)), "alarm", "alarms")
	count(len(state.Open(session.Notice)), "completed", "completed")
	count(len(state.Status.Problems), "problem", "problems")
	if parts == nil {
		parts = []string{"All quiet"}
	}
	if state.Status.Muted {
		parts = append(parts, "muted")
	}
	return strings.Join(parts, ", ")
}

// WindowTitle carries the tray's count.
func WindowTitle(state api.State) string {
	if count := LookOf(state).Count; count > 0 {
		return fmt.Sprintf("(%d) Dogwatch", count)
	}
	return "Dogwatch"
}
