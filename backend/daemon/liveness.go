package daemon

import (
	"context"
	"slices"
	"time"

	"dogwatch/backend/process"
	"dogwatch/backend/session"
	"dogwatch/backend/supervise"
	"dogwatch/backend/terminal"
)

const (
	// seekAgainAfter bounds how often a turn with no known process is looked for.
	seekAgainAfter = 10 * time.Second
	// hostReports is the time that the host has to report an exit, which says more than a death.
	hostReports = 500 * time.Millisecond
)

// life is what is known of the processes behind a session's open turn. It is part of the store's format.
type life struct {
	// Turn is the prompt that Workers were found for, and Seen the latest record since.
	Turn    time.Time         `json:"turn"`
	Seen    time.Time         `json:"seen"`
	Workers []session.Process `json:"workers,omitempty"`
	session.Liveness
}

// supervise keeps a watch on the entry's turn for as long as one is open and free to run.
func (d *daemon) supervise(e *entry) {
	c, _ := session.Current(e.Conversations)
	if !c.InTurn() || d.leaving || e.Launch != nil && (!e.running() || e.Ledger.Trip != nil) {
		if e.stopWatch(); !c.InTurn() {
			e.Life = nil
		}
		return
	}
	grew := e.Life == nil || !e.Life.Seen.Equal(c.UpdatedAt)
	isNew := e.Life == nil || !e.Life.Turn.Equal(c.PromptedAt) ||
		c.Process.PID != 0 && !slices.Equal(e.Life.Workers, []session.Process{c.Process}) && process.ID(c.Process).Alive()
	// A store that grows after its workers have gone has another.
	if isNew || grew && (!e.Life.GoneAt.IsZero() || len(e.Life.Workers) == 0 && time.Since(e.soughtAt) > seekAgainAfter) {
		e.stopWatch()
		e.Life, e.soughtAt = &life{Turn: c.PromptedAt}, time.Now()
		for _, worker := range d.Agents.Workers(c) {
			e.Life.Workers = append(e.Life.Workers, session.Process(worker))
		}
	}
	if grew {
		e.Life.Seen, e.Life.StalledAt = c.UpdatedAt, time.Time{}
	}
	switch {
	case e.watch != nil && e.watchedFor == d.config.Timing.Stall:
		if grew {
			e.watch.Progress()
		}
	case e.Life.GoneAt.IsZero():
		e.stopWatch()
		d.startWatch(e, c)
	}
}

func (e *entry) stopWatch() {
	if e.watch != nil {
		e.watch.Stop()
		e.watch = nil
	}
}

func (d *daemon) startWatch(e *entry, c session.Conversation) {
	quietSince, timeout := c.UpdatedAt, d.config.Timing.Stall
	if e.Ledger != nil && e.Ledger.Approval != nil && e.Ledger.Approval.At.After(quietSince) {
		quietSince = e.Ledger.Approval.At
	}
	var workers []process.ID
	for _, worker := range e.Life.Workers {
		workers = append(workers, process.ID(worker))
	}
	// What was over before we came to look is dated by its records, and so may be history.
	quietFor, wasAlive := max(time.Since(quietSince), 0), len(workers) == 1 && workers[0].Alive()

	var watch *supervise.Turn
	watch = supervise.Watch(workers, quietFor, timeout, func(finding supervise.Finding) {
		<-d.adopted
		if finding == supervise.Gone {
			if e.Launch != nil {
				time.Sleep(hostReports)
			}
			// Its last records, perhaps written in our absence, may say that it ended well.
			ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
			defer cancel()
			d.follower.CatchUp(ctx, d.locations()...)
		}
		d.change(func() {
			if e.watch != watch {
				return
			}
			e.stale.Store(true)
			switch now := time.Now().UTC(); {
			case finding == supervise.Moving:
				e.Life.StalledAt = time.Time{}
			case finding == supervise.Stalled && quietFor > timeout && e.Life.Seen.Equal(c.UpdatedAt):
				e.Life.StalledAt = quietSince.Add(timeout)
			case finding == supervise.Stalled:
				e.Life.StalledAt = now
			case e.Launch != nil && !terminal.Tree(*e.Program).Root.Alive():
				// The report is on its way.
			case wasAlive || e.Life.Seen.After(c.UpdatedAt) || e.Life.Seen.After(d.watch.FirstRun):
				e.Life.GoneAt = now
				e.stopWatch()
			default:
				e.Life.GoneAt = e.Life.Seen
				e.stopWatch()
			}
		})
	})
	e.watch, e.watchedFor = watch, timeout
}
