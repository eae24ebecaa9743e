package desktop

import (
	"slices"

	"dogwatch/backend/api"
)

// Snapshot is all that the page shows.
type Snapshot struct {
	// Serial rises with each change, so that the page can drop one that arrives late.
	Serial int `json:"serial"`
	// State is the daemon's, with the app's own problem among its problems.
	State        api.State `json:"state"`
	Starting     bool      `json:"starting"`
	StartFailure string    `json:"start_failure"`
	Visit        Visit     `json:"visit"`

	received   api.State
	appProblem string
}

// Visit is why the window was last raised. It is state rather than a message,
// so that a page that is still loading does not miss it.
type Visit struct {
	Serial   int    `json:"serial"`
	ReviewID int64  `json:"review_id"`
	Refusal  string `json:"refusal"`
}

func (s *Snapshot) receive(state api.State) {
	if s.received.Connected && !state.Connected {
		s.StartFailure = "" // it has run since, so that is not why it is away
	}
	s.received = state
}

// Snapshot returns the latest one.
func (d *Desktop) Snapshot() Snapshot {
	snapshot, _ := d.snapshot.Get()
	return snapshot
}

func (d *Desktop) change(edit func(*Snapshot)) {
	d.snapshot.Update(func(s *Snapshot) {
		edit(s)
		s.Serial++
		s.State = s.received
		if s.appProblem != "" {
			s.State.Status.Problems = slices.Concat(s.received.Status.Problems, []string{s.appProblem})
		}
		d.state.Set(s.State)
	})
}

// notified counts the watch as degraded while its alarms cannot be heard.
func (d *Desktop) notified(err error) {
	var problem string
	if err != nil {
		problem = "Notifications cannot be shown: " + err.Error()
	}
	if problem != d.Snapshot().appProblem {
		d.change(func(s *Snapshot) { s.appProblem = problem })
	}
}
