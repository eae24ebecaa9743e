package daemon

import (
	"context"
	"encoding/json"
	"log/slog"
	"slices"
	"time"

	"dogwatch/backend/guard"
	"dogwatch/backend/session"
	"dogwatch/backend/terminal"
)

const relinkAfter = 100 * time.Millisecond

// linkHost keeps the hosted sessions in step with the terminal host. It calls
// adopted once those that were there before us are guarded again, or known to be lost.
func (d *daemon) linkHost(ctx context.Context, adopted func()) {
	defer adopted()
	for ctx.Err() == nil {
		expected := d.runningEntries()
		_ = d.host.Watch(ctx, func(all []terminal.Held) { // why it ended is found out below
			for _, held := range all {
				d.follow(ctx, held)
				expected = slices.DeleteFunc(expected, func(e *entry) bool { return e.Launch.Key == held.Key })
			}
			d.lose(expected)
			expected = nil
			adopted()
		})
		var retry <-chan time.Time
		if running := d.runningEntries(); d.host.Running(ctx) {
			retry = time.After(relinkAfter)
		} else if ctx.Err() == nil {
			d.lose(running)
		}
		adopted()
		select {
		case <-retry:
		case <-d.hostStarted:
		case <-ctx.Done():
		}
	}
}

func (d *daemon) runningEntries() (running []*entry) {
	d.mu.Lock()
	defer d.mu.Unlock()
	for _, e := range d.entries {
		if e.running() {
			running = append(running, e)
		}
	}
	return running
}

// follow takes the host's report of one program.
func (d *daemon) follow(ctx context.Context, held terminal.Held) {
	if held.Exit != nil {
		d.catchUp(ctx) // an agent's last rows say more than its exit status
	}
	d.mu.Lock()
	e := d.entryOf(held)
	var resume func()
	if e != nil && (e.starting() || e.running() && (*e.Program != held.Program || e.tree.Load() == nil)) {
		e.setProgram(held.Program)
		if e.running() && e.Guarded && e.guard == nil {
			ledger, activity := *e.Ledger, d.activityOf(e)
			resume = func() { d.resumeGuard(e, ledger, activity, held.Program) }
		}
		d.settle()
	}
	stored := d.problems.store == nil
	d.mu.Unlock()

	if resume != nil {
		resume()
	}
	if held.Exit != nil && stored {
		_ = d.host.Program(held.Key).Collect() // if this fails, the next report brings it again
	}
}

// entryOf finds a program's entry, or makes it anew from the host's copy if the store has none.
func (d *daemon) entryOf(held terminal.Held) *entry {
	for _, e := range d.entries {
		if e.Launch != nil && e.Launch.Key == held.Key {
			return e
		}
	}
	var l launch
	err := json.Unmarshal(held.Label, &l)
	e := hostedEntry(l)
	if err == nil {
		e.Ledger.AsOf, e.Ledger.Ticking = held.StartedAt, true
		err = d.enrol(e)
	}
	if err != nil {
		slog.Error("cannot take up a hosted program", "pid", held.PID, "error", err)
		return nil
	}
	return e
}

// resumeGuard guards a program that an earlier daemon guarded. It is called without the lock.
func (d *daemon) resumeGuard(e *entry, ledger guard.Ledger, activity guard.Activity, program session.Program) {
	g, _ := d.startGuard(e, ledger, activity) // with its folder gone, the guard warns and the other gauges hold
	g.Arm(program.Frozen)
	d.change(func() {
		e.guard = g
		e.stale.Store(true)
	})
	d.probe(e, program)
}

// lose records that the host has gone, and ends what its programs left behind,
// which may be frozen. It goes by their mark alone: after a reboot, a pid and
// start time could be another process's.
func (d *daemon) lose(lost []*entry) {
	for _, e := range lost {
		if err := terminal.Tree(session.Program{Key: e.Launch.Key}).End(0); err != nil {
			slog.Error("a lost program has left processes behind", "error", err)
		}
		d.change(func() {
			program := *e.Program
			program.Exit = &session.Exit{At: time.Now().UTC(), Lost: true}
			e.setProgram(program)
		})
	}
}
