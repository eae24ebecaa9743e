// Package guard is the gate: it measures a session, freezes it at a limit and
// lets it go on after a review. A guard has its own lock and never touches the
// store, so a freeze does not wait for the disk or for the rest of the daemon.
package guard

import (
	"errors"
	"os"
	"slices"
	"sync"
	"time"

	"dogwatch/backend/session"
	"dogwatch/backend/workspace"
)

const (
	// inFlight is how long after a freeze, or the end of a turn, an edit that
	// is reported may still be the agent's.
	inFlight = 500 * time.Millisecond
	// storeLag is how late we may learn that a turn has begun.
	storeLag = 10 * time.Second
	// fileTimeLag is how far before the last ledger a missed file's time may lie:
	// file times are coarse, and its event may have been on the way.
	fileTimeLag = 100 * time.Millisecond
	// reportEvery bounds the wall clock time that a crash can misjudge.
	reportEvery = time.Minute
)

// ErrStale is returned for an answer to a review that is not the pending one.
var ErrStale = errors.New("that review is no longer pending")

// Subject is the guarded process tree.
type Subject interface {
	// Freeze returns nil once the whole tree is verified to be stopped, and
	// os.ErrProcessDone if it has ended.
	Freeze(reason string) error
	Thaw() error
	// RunsTools reports whether an agent has a tool's process running.
	RunsTools() bool
}

// Guard guards one session.
type Guard struct {
	subject Subject
	changed func()
	watcher *workspace.Watcher

	mu       sync.Mutex
	ledger   Ledger
	activity Activity
	armed    bool
	closed   bool
	timer    *time.Timer
	// outside are the latest edits that were taken for the user's own.
	outside []workspace.Edit

	verifiedAt time.Time
	toolsAt    time.Time
	hadTools   bool
}

// Start begins to count changes below dir, going on from the ledger. Nothing is
// frozen until Arm. Changed is called when the ledger changes, and may not block.
func Start(ledger Ledger, activity Activity, dir string, skip []string, subject Subject, changed func()) (*Guard, error) {
	g := newGuard(ledger, subject, changed)
	g.activity = activity
	options := workspace.Options{Root: dir, Skip: skip, Report: g.edit, Warn: g.warn}
	if !ledger.AsOf.IsZero() {
		options.MissedSince = ledger.AsOf.Add(-fileTimeLag)
		options.Report = func(edit workspace.Edit) {
			if edit.At.After(ledger.AsOf) || !ledger.Files.Lists(edit.Path) {
				g.edit(edit)
			}
		}
	}
	var err error
	if g.watcher, err = workspace.Watch(options); err != nil {
		g.warn("File changes are not being counted: " + err.Error())
	}
	return g, err
}

func newGuard(ledger Ledger, subject Subject, changed func()) *Guard {
	g := &Guard{subject: subject, changed: changed, ledger: ledger.clone()}
	if g.ledger.Totals == nil {
		g.ledger.Totals = map[string]int64{}
	}
	return g
}

// Arm enforces the limits, once the program runs. If that is frozen already,
// by a daemon that crashed before it could store why, it gets its review now.
func (g *Guard) Arm(frozen bool) {
	g.update(func(now time.Time) bool {
		if g.armed = !g.closed; g.closed {
			return false // the program was quicker to end than its start was to be reported
		}
		if trip := g.ledger.Trip; trip != nil {
			g.freeze(*trip)
		} else if frozen && g.ledger.reached() == "" {
			g.freeze(session.Trip{At: now.UTC(), Reached: "a limit was reached just before Dogwatch restarted"})
		}
		return true
	})
}

// Close stops measuring, leaves any freeze as it is, and returns the last ledger.
func (g *Guard) Close() Ledger {
	g.update(func(time.Time) bool {
		g.armed, g.closed = false, true
		return false
	})
	if g.watcher != nil {
		g.watcher.Close()
	}
	return g.Ledger()
}

// Ledger returns a copy of the ledger as of now.
func (g *Guard) Ledger() Ledger {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.ledger.advance(time.Now())
	return g.ledger.clone()
}

// update makes a change, then freezes if a gauge has tripped and sets the clock to suit.
func (g *Guard) update(change func(now time.Time) (changed bool)) {
	g.mu.Lock()
	defer g.mu.Unlock()
	now, l := time.Now(), &g.ledger
	l.advance(now)
	changed := change(now)
	if reached := l.reached(); g.armed && l.Trip == nil && reached != "" {
		g.freeze(session.Trip{At: now.UTC(), Reached: reached})
		changed = true
	}
	ticking := g.armed && !g.activity.Resting && (l.Trip == nil || l.Trip.NotPaused != "")
	changed, l.Ticking = changed || ticking != l.Ticking, ticking

	if g.timer != nil {
		g.timer.Stop()
	}
	if ticking {
		wait := reportEvery - time.Duration(now.UnixNano())%reportEvery // on the minute, so that all guards share one commit
		if l.Limits.WallClockSec > 0 && l.Trip == nil {
			wait = min(wait, time.Duration(l.Limits.WallClockSec)*time.Second-l.Worked)
		}
		g.timer = time.AfterFunc(wait, func() { g.update(func(time.Time) bool { return true }) })
	}
	if changed {
		g.changed()
	}
}

func (g *Guard) freeze(trip session.Trip) {
	trip.NotPaused = ""
	if err := g.subject.Freeze(trip.Reached); errors.Is(err, os.ErrProcessDone) {
		g.armed = false // it has ended by itself, so there is nothing to hold or to approve
		return
	} else if err != nil {
		trip.NotPaused = err.Error()
	}
	g.ledger.Trip = &trip
}

func (g *Guard) warn(warning string) {
	g.update(func(time.Time) bool {
		g.ledger.Warning = warning
		return true
	})
}

func (g *Guard) edit(edit workspace.Edit) {
	g.update(func(now time.Time) bool {
		trip, idleSince := g.ledger.Trip, g.activity.IdleSince
		switch {
		case trip != nil && trip.NotPaused == "" && edit.At.Sub(trip.At) > inFlight:
			g.ledger.Files.AddOutside(edit)
			if g.armed && now.Sub(g.verifiedAt) > inFlight {
				g.verifiedAt = now
				g.freeze(*trip) // in case it is the tree's own, continued behind our back
			}
		case !idleSince.IsZero() && edit.At.Sub(idleSince) > inFlight && !g.runsTools(now):
			g.ledger.Files.AddOutside(edit)
			for len(g.outside) > 0 && now.Sub(g.outside[0].At) > storeLag {
				g.outside = g.outside[1:]
			}
			g.outside = append(g.outside, edit)
		default:
			g.ledger.Files.Add(edit)
		}
		return true
	})
}

// runsTools asks only now and then: a git pull is thousands of edits.
func (g *Guard) runsTools(now time.Time) bool {
	if now.Sub(g.toolsAt) > inFlight {
		g.toolsAt, g.hadTools = now, g.subject.RunsTools()
	}
	return g.hadTools
}

// Observe takes what the agent's store says that it is doing.
func (g *Guard) Observe(activity Activity) {
	g.update(func(time.Time) bool {
		g.activity = activity
		// Edits that outran the news of their turn are the agent's after all.
		before := len(g.outside)
		g.outside = slices.DeleteFunc(g.outside, func(edit workspace.Edit) bool {
			inTurn := !edit.At.Before(activity.TurnFrom) && (activity.IdleSince.IsZero() || edit.At.Sub(activity.IdleSince) <= inFlight)
			if inTurn {
				g.ledger.Files.Add(edit)
			}
			return inTurn
		})
		return len(g.outside) != before
	})
}

// Spend counts a conversation's tokens. Of one that is new to this guard, the
// first baseline were spent before it came here.
func (g *Guard) Spend(conversation string, total, baseline int64) {
	g.update(func(time.Time) bool {
		counted, known := g.ledger.Totals[conversation]
		if !known {
			counted = baseline
		}
		g.ledger.Totals[conversation] = total
		g.ledger.Tokens += max(total-counted, 0) // an undo lowers the total, and refunds nothing
		return total > counted
	})
}

// Approve resets the gauges and thaws. Seen is the trip that the person saw, or
// nil if they saw none; limits, if given, replace the old ones.
func (g *Guard) Approve(seen *session.Trip, limits *session.Exposure) (err error) {
	if g.watcher != nil {
		g.watcher.ReloadRules()
	}
	g.update(func(now time.Time) bool {
		l := &g.ledger
		if (seen == nil) != (l.Trip == nil) || seen != nil && !seen.At.Equal(l.Trip.At) {
			err = ErrStale
			return false
		}
		var paused time.Duration
		if l.Trip != nil {
			if err = g.subject.Thaw(); err != nil {
				return false
			}
			paused = now.Sub(l.Trip.At)
		}
		if limits != nil {
			l.Limits = *limits
		}
		l.Approval = &session.Approval{At: now.UTC(), Exposure: l.Exposure()}
		l.Trip, l.Worked, l.Tokens, g.outside = nil, 0, 0, nil
		l.Files.Reset(paused)
		return true
	})
	return err
}
