package api

import (
	"cmp"
	"slices"

	"dogwatch/backend/session"
)

// RecentAlerts is how many settled alarms and notices a State keeps.
const RecentAlerts = 100

// State is what a subscriber knows. It is never changed in place, so it can be
// handed between goroutines.
type State struct {
	// Connected is false while the daemon is unreachable; the rest is then empty.
	Connected bool   `json:"connected"`
	Status    Status `json:"status"`
	// Sessions are the live and recent ones, the most urgent first.
	Sessions []session.Session `json:"sessions"`
	// Alerts are all open alarms and notices and the latest settled ones, newest first.
	Alerts []session.Event `json:"alerts"`
}

// Apply returns the state after an update.
func (s State) Apply(u Update) State {
	if u.Whole {
		s = State{Connected: true}
	}
	if u.Status != nil {
		s.Status = *u.Status
	}
	s.Sessions = merge(s.Sessions, u.Sessions, func(s session.Session) string { return s.ID }, u.Removed...)
	slices.SortStableFunc(s.Sessions, session.CompareUrgency)

	s.Alerts = merge(s.Alerts, u.Events, func(e session.Event) int64 { return e.ID })
	slices.SortFunc(s.Alerts, func(a, b session.Event) int { return cmp.Compare(b.ID, a.ID) })
	settled := 0
	s.Alerts = slices.DeleteFunc(s.Alerts, func(e session.Event) bool {
		if e.Severity == session.Log || e.Open() {
			return e.Severity == session.Log
		}
		settled++
		return settled > RecentAlerts
	})
	return s
}

// merge returns a new list of the old items that were neither changed nor
// removed, and the changed ones.
func merge[Item any, ID comparable](old, changed []Item, id func(Item) ID, removed ...ID) []Item {
	replaced := make(map[ID]bool, len(changed)+len(removed))
	for _, item := range changed {
		replaced[id(item)] = true
	}
	for _, gone := range removed {
		replaced[gone] = true
	}
	merged := make([]Item, 0, len(old)+len(changed))
	for _, item := range old {
		if !replaced[id(item)] {
			merged = append(merged, item)
		}
	}
	return append(merged, changed...)
}

// Open returns the open events of one severity, newest first.
func (s State) Open(severity session.Severity) []session.Event {
	var open []session.Event
	for _, event := range s.Alerts {
		if event.Open() && event.Severity == severity {
			open = append(open, event)
		}
	}
	return open
}

// Alert returns the alarm or notice with that id.
func (s State) Alert(id int64) (session.Event, bool) {
	return first(s.Alerts, func(e session.Event) bool { return e.ID == id })
}

// Session returns the session with that id.
func (s State) Session(id string) (session.Session, bool) {
	return first(s.Sessions, func(s session.Session) bool { return s.ID == id })
}

func first[Item any](items []Item, match func(Item) bool) (item Item, found bool) {
	if index := slices.IndexFunc(items, match); index >= 0 {
		return items[index], true
	}
	return item, false
}
