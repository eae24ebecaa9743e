package daemon

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"dogwatch/backend/api"
	"dogwatch/backend/ipc"
	"dogwatch/backend/session"
)

func (d *daemon) Stop(ctx context.Context, stop api.Stop) (err error) {
	d.change(func() {
		guarded := slices.DeleteFunc(d.views(), func(s session.Session) bool { return !s.Guarded })
		if len(guarded) > 0 && !stop.All && !stop.Unguard {
			err = ipc.Refuse(http.StatusConflict,
				"still guarding %s; end them with `dogwatch stop --all`, or let them go on with `dogwatch stop --unguard`", session.Names(guarded))
		}
		d.stopping = err == nil
	})
	if err != nil {
		return err
	}
	// A program that is just starting is dealt with like the rest.
	err = d.await(ctx, func() bool { return !d.any((*entry).starting) })
	var each errgroup.Group
	for _, e := range d.runningEntries() {
		each.Go(func() error {
			if stop.All {
				return d.end(ctx, e)
			}
			return d.unguard(e)
		})
	}
	if err = errors.Join(err, each.Wait()); err != nil {
		d.change(func() { d.stopping = false })
		return err
	}
	d.stop()
	return nil
}

func (d *daemon) any(is func(*entry) bool) bool {
	for _, e := range d.entries {
		if is(e) {
			return true
		}
	}
	return false
}

func (d *daemon) unguard(e *entry) (err error) {
	d.change(func() {
		e.closeGuard()
		if err = d.host.Program(e.Launch.Key).Thaw(); err == nil {
			e.Guarded, e.Ledger.Trip = false, nil
		}
	})
	return err
}

// leave stores the last state and parts from the host. A daemon that was
// merely signalled while it guards something says no farewell, so the host
// starts another and the limits go on holding.
func (d *daemon) leave(unlink func()) {
	var guarding, hosting bool
	d.change(func() {
		d.stopping, d.leaving, d.watchDirty = true, true, true
		hosting, guarding = d.any((*entry).running), d.any(func(e *entry) bool { return e.running() && e.Guarded })
		for _, e := range d.entries {
			e.stopWatch()
			e.stale.Store(e.stale.Load() || e.guard != nil)
		}
	})
	saidFarewell := !guarding && d.host.Farewell() == nil
	unlink()
	if saidFarewell && !hosting {
		ctx, cancel := context.WithTimeout(context.Background(), 2*time.Second)
		defer cancel()
		_ = d.host.AwaitExit(ctx) // it stays only while a terminal is still reading
	}
}
