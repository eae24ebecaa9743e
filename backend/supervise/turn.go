// Package supervise notices what an agent's store cannot tell: that the process
// behind an open turn has gone, or that the turn has stopped making progress.
package supervise

import (
	"context"
	"slices"
	"time"

	"dogwatch/backend/process"
)

const (
	// looksPerTimeout is how often the tools' work is measured while the store is quiet.
	looksPerTimeout = 10
	// firstLook is the least time over which it is measured before a stall is declared.
	firstLook = 5 * time.Second
	// Below idleShare of a core, a tool is only ticking over, as an idle server does.
	idleShare = 0.001
)

// Finding is news about a turn.
type Finding int

// The findings.
const (
	Gone    Finding = iota // all its workers have ended
	Stalled                // no progress for the timeout
	Moving                 // its tools are at work again after a stall
)

// Turn watches one open turn. All its times are on the monotonic clock, which
// stands still while the machine sleeps.
type Turn struct {
	progress chan struct{}
	// Stop ends the watch. A report that is under way may still arrive.
	Stop context.CancelFunc
}

// Watch begins on a turn that has been quiet for some time already. A timeout
// of 0 is none, and with no workers the turn is never found Gone.
func Watch(workers []process.ID, quietFor, timeout time.Duration, report func(Finding)) *Turn {
	ctx, stop := context.WithCancel(context.Background())
	t := &Turn{make(chan struct{}, 1), stop}
	if len(workers) > 0 {
		go func() {
			for _, worker := range workers {
				worker.AwaitEnd(ctx)
			}
			if ctx.Err() == nil {
				report(Gone)
			}
		}()
	}
	if timeout > 0 {
		go t.time(ctx, quietFor, timeout, func() time.Duration { return toolWork(workers) }, report)
	}
	return t
}

// Progress says that the turn's store has grown.
func (t *Turn) Progress() {
	select {
	case t.progress <- struct{}{}:
	default:
	}
}

func (t *Turn) time(ctx context.Context, quietFor, timeout time.Duration, work func() time.Duration, report func(Finding)) {
	every := timeout / looksPerTimeout
	progressAt, wait := time.Now().Add(-quietFor), max(every-quietFor, 0)
	var used time.Duration
	var measuredAt time.Time
	for stalled := false; ; {
		select {
		case <-t.progress:
			progressAt, wait, measuredAt, stalled = time.Now(), every, time.Time{}, false
			continue
		case <-time.After(wait):
		case <-ctx.Done():
			return
		}
		before, since := used, measuredAt
		used, measuredAt = work(), time.Now()
		left := timeout - time.Since(progressAt)
		switch {
		case since.IsZero():
			left = max(left, min(firstLook, every))
		case (used - before).Abs().Seconds() > idleShare*time.Since(since).Seconds():
			if progressAt, left = time.Now(), timeout; stalled {
				stalled = false
				report(Moving)
			}
		case left <= 0 && !stalled:
			stalled = true
			report(Stalled)
		}
		if wait = every; left > 0 {
			wait = min(every, left)
		}
	}
}

// toolWork adds up the processor time of the workers' tools, which run in
// terminal sessions of their own. The agent's own is left out: that is its spinner.
func toolWork(workers []process.ID) (used time.Duration) {
	if len(workers) == 0 {
		return 0
	}
	table, _ := process.Table() // without one, no work is seen
	tools := map[int]bool{}
	for _, worker := range workers {
		members := slices.Concat(process.Tree{Root: worker}.LevelsIn(table)...)
		own := slices.IndexFunc(members, func(p process.Info) bool { return p.ID == worker })
		for _, p := range members {
			if own >= 0 && p.ID != worker && (p.Session != members[own].Session || p.Session == 0) {
				tools[p.PID] = true
			}
		}
	}
	for pid := range tools {
		used += process.CPUTime(pid)
	}
	return used
}
