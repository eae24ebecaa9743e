package session

import (
	"cmp"
	"time"
)

// Severity says how loudly an event is told.
type Severity string

// The severities.
const (
	Alarm  Severity = "alarm"  // red; repeated until acknowledged
	Notice Severity = "notice" // green; announced once
	Log    Severity = "log"    // in the timeline only
)

// Kind says what an event is about.
type Kind string

// The kinds.
const (
	KindInterrupted Kind = "interrupted"
	KindWaiting     Kind = "waiting"
	KindStalled     Kind = "stalled"
	KindCompleted   Kind = "completed"
	KindReview      Kind = "review"
	KindApproved    Kind = "approved"
	KindSpawn       Kind = "process_spawn"
	KindExit        Kind = "process_exit"
	KindCrash       Kind = "process_crash"
)

// policies says how each kind is told. A kind that is absent is only logged.
var policies = map[Kind]struct {
	severity Severity
	delay    time.Duration // before the first announcement
	repeat   time.Duration // 0 for the configured interval
}{
	KindInterrupted: {severity: Alarm},
	KindStalled:     {severity: Alarm},
	KindReview:      {severity: Alarm},
	KindWaiting:     {severity: Alarm, delay: 10 * time.Second, repeat: 5 * time.Minute},
	KindCompleted:   {severity: Notice},
}

// Incident is something that calls for an event. However often it is seen, its
// key stays the same, and so it stays one event.
type Incident struct {
	Key     string
	Kind    Kind
	Cause   Cause
	Message string
	At      time.Time
}

func incidentKey(kind Kind, source string) string { return string(kind) + ":" + source }

// Event is an entry in the timeline.
type Event struct {
	ID        int64     `json:"id"`
	SessionID string    `json:"session_id"`
	Time      time.Time `json:"time"`
	Kind      Kind      `json:"kind"`
	Severity  Severity  `json:"severity"`
	Cause     Cause     `json:"cause"`
	Message   string    `json:"message"`
	Acked     bool      `json:"acked"`
	Resolved  bool      `json:"resolved"`
	// Title and Dir are the session's, so that an event can be shown alone.
	Title string `json:"title"`
	Dir   string `json:"dir"`

	Key         string    `json:"-"`
	SeenAt      time.Time `json:"-"` // the time of the latest evidence for it
	AnnouncedAt time.Time `json:"-"`
}

// Open reports whether the event counts in the tray. Acknowledging a review
// only silences it: it counts until it is decided.
func (e Event) Open() bool {
	return (e.Severity == Alarm || e.Severity == Notice) && !e.Resolved && (!e.Acked || e.Kind == KindReview)
}

// Unacked reports whether the event still asks to be acknowledged.
func (e Event) Unacked() bool { return e.Open() && !e.Acked }

// Due returns when the event is next to be announced, if it ever is.
func (e Event) Due(timing Timing) (time.Time, bool) {
	policy := policies[e.Kind]
	switch {
	case !e.Unacked():
		return time.Time{}, false
	case e.AnnouncedAt.IsZero() && policy.delay == 0:
		return time.Time{}, true // at once, even if the agent's clock runs ahead
	case e.AnnouncedAt.IsZero():
		return e.Time.Add(policy.delay), true
	}
	return e.AnnouncedAt.Add(cmp.Or(policy.repeat, timing.Repeat)), e.Severity == Alarm
}

// Reconcile returns the events that must be written for a session's events to
// match its incidents: new ones, changed ones and those that have resolved.
// Known holds, by key, its unresolved events and any that an incident names.
// Incidents from before firstRun are history, and raise nothing.
func Reconcile(s Session, incidents []Incident, known map[string]Event, firstRun time.Time) []Event {
	var changed []Event
	current := map[string]bool{}
	for _, incident := range incidents {
		current[incident.Key] = true
		old, seen := known[incident.Key]
		event := old
		switch {
		case !seen && incident.At.Before(firstRun):
			continue
		case !seen:
			severity := cmp.Or(policies[incident.Kind].severity, Log)
			event = Event{Key: incident.Key, Time: incident.At.Truncate(time.Microsecond), Kind: incident.Kind, Severity: severity}
		case old.Resolved && incident.At.Sub(old.SeenAt) < time.Microsecond:
			// Old evidence that is on top again, as after an undo.
			continue
		case old.Resolved:
			event.Resolved = false
		}
		event.SeenAt = incident.At.Truncate(time.Microsecond).UTC() // as it is stored
		event.SessionID, event.Title, event.Dir = s.ID, s.Title, s.Dir
		event.Cause, event.Message = incident.Cause, incident.Message
		if event != old {
			changed = append(changed, event)
		}
	}
	for key, event := range known {
		if !current[key] && event.Severity != Log && !event.Resolved {
			event.Resolved = true
			changed = append(changed, event)
		}
	}
	return changed
}

// Filter narrows the timeline. Its zero value passes every event.
type Filter struct {
	SessionID    string
	Since, Until time.Time
	AfterID      int64
	Unacked      bool
	Last         int
}
