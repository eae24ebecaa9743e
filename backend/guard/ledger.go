package guard

import (
	"fmt"
	"maps"
	"strings"
	"time"

	"dogwatch/backend/session"
	"dogwatch/backend/workspace"
)

// Ledger is all that a guard must remember across a restart of the daemon.
type Ledger struct {
	Limits session.Exposure `json:"limits"`
	// Worked was the wall clock gauge at AsOf, and has grown since if Ticking.
	Worked  time.Duration `json:"worked"`
	AsOf    time.Time     `json:"as_of"`
	Ticking bool          `json:"ticking"`

	Files  workspace.Counter `json:"files"`
	Tokens int64             `json:"tokens"`
	// Totals holds each conversation's tokens when they were last counted.
	Totals map[string]int64 `json:"totals,omitempty"`

	Trip     *session.Trip     `json:"trip,omitempty"`
	Approval *session.Approval `json:"approval,omitempty"`
	Warning  string            `json:"-"`
}

// Exposure returns the gauges as of AsOf.
func (l *Ledger) Exposure() session.Exposure {
	return session.Exposure{WallClockSec: int64(l.Worked / time.Second), Mutations: l.Files.Count, Tokens: l.Tokens}
}

// ClockFrom returns when the wall clock gauge reached its reading, or zero if it is not running.
func (l *Ledger) ClockFrom() time.Time {
	if !l.Ticking {
		return time.Time{}
	}
	return l.AsOf.Add(-l.Worked % time.Second).Round(time.Millisecond).UTC()
}

// advance brings the wall clock up to now. Between two readings of one process
// this goes by the monotonic clock, which stands still while the machine sleeps.
func (l *Ledger) advance(now time.Time) {
	if l.Ticking {
		l.Worked += max(now.Sub(l.AsOf), 0)
	}
	l.AsOf = now
}

// reached names the gauges that are at their limits, or is empty.
func (l *Ledger) reached() string {
	var gauges []string
	for _, gauge := range session.Gauges(l.Exposure(), l.Limits) {
		if gauge.Tripped() {
			gauges = append(gauges, fmt.Sprintf("%s at %s", strings.ToLower(gauge.Label), gauge.Reading()))
		}
	}
	return strings.Join(gauges, ", ")
}

func (l *Ledger) clone() Ledger {
	clone := *l
	clone.Files, clone.Totals = l.Files.Clone(), maps.Clone(l.Totals)
	return clone
}
