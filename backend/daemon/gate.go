package daemon

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"sync/atomic"

	"dogwatch/backend/api"
	"dogwatch/backend/guard"
	"dogwatch/backend/ipc"
	"dogwatch/backend/session"
	"dogwatch/backend/terminal"
)

var errRemote = errors.New("its work runs in a shared service; start it as `dogwatch run -- AGENT`, with no script between")

// subject is a hosted program as its guard sees it. It takes none of the daemon's locks.
type subject struct {
	terminal.Handle
	id        string
	remote    *atomic.Bool
	runsTools func() bool
}

func (s subject) Freeze(reason string) error {
	if s.remote.Load() {
		return errRemote
	}
	return s.Handle.Freeze(fmt.Sprintf("Dogwatch has paused this: %s. Approve with `dogwatch review %s` or end it with `dogwatch kill %[2]s`.", reason, s.id))
}

func (s subject) RunsTools() bool { return s.runsTools() }

// startGuard reads the whole folder, and so is called without the lock.
func (d *daemon) startGuard(e *entry, ledger guard.Ledger, activity guard.Activity) (*guard.Guard, error) {
	// An agent that works in the home folder would count its store, and ours.
	skip := []string{d.Paths.State}
	for _, location := range d.locations() {
		skip = append(skip, location.Dir)
	}
	for i, dir := range skip {
		if resolved, err := filepath.EvalSymlinks(dir); err == nil {
			skip[i] = resolved
		}
	}
	runsTools := func() bool {
		tree := e.tree.Load()
		return tree == nil || d.Agents.Inspect(*tree, nil).RunsTools
	}
	return guard.Start(ledger, activity, e.Launch.Dir, skip, subject{d.host.Program(e.Launch.Key), e.Launch.ID, &e.remote, runsTools}, func() {
		e.stale.Store(true)
		d.wake.send()
	})
}

func (e *entry) setProgram(program session.Program) {
	e.Program = &program
	e.tree.Store(new(terminal.Tree(program)))
	e.stale.Store(true)
	if program.Exit != nil {
		e.closeGuard()
		e.Ledger.Ticking = false
	}
}

func (e *entry) closeGuard() {
	if e.guard != nil {
		e.Ledger, e.guard = new(e.guard.Close()), nil
		e.stale.Store(true)
	}
}

// hosted finds a session that Dogwatch started. Its entry is nil if it is no longer recent.
func (d *daemon) hosted(id string) (*entry, session.Session, error) {
	view, err := d.find(id)
	if err == nil && view.Origin != session.Hosted {
		err = ipc.Refuse(http.StatusConflict, "%s was not started by `dogwatch run`, so Dogwatch only watches it", view.ID)
	}
	return d.entries[view.ID], view, err
}

func stale(view session.Session, reviewID int64) error {
	if reviewID == 0 {
		return ipc.Refuse(http.StatusConflict, "%s has reached a limit meanwhile; look at it again", view.ID)
	}
	return ipc.Refuse(http.StatusConflict, "review %d of %s is no longer pending", reviewID, view.ID)
}

func (d *daemon) Review(id string, review api.Review) (view session.Session, err error) {
	if review.Limits != nil {
		if err := checkLimits(*review.Limits); err != nil {
			return view, err
		}
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	d.settle() // so that the pending review and the guard's trip are the same one
	e, view, err := d.hosted(id)
	switch {
	case err != nil:
		return view, err
	case review.ReviewID != view.ReviewID:
		return view, stale(view, review.ReviewID)
	case !view.Running():
		return view, ipc.Refuse(http.StatusConflict, "%s has ended, so there is nothing to approve", view.ID)
	case e.guard == nil:
		return view, ipc.Refuse(http.StatusConflict, "%s is no longer guarded", view.ID)
	}
	if err = e.guard.Approve(e.Ledger.Trip, review.Limits); errors.Is(err, guard.ErrStale) {
		err = stale(view, review.ReviewID)
	}
	d.settle()
	return e.view, err
}

func (d *daemon) Kill(ctx context.Context, id string, kill api.Kill) (session.Session, error) {
	d.mu.Lock()
	e, view, err := d.hosted(id)
	d.mu.Unlock()
	switch {
	case err != nil:
		return view, err
	case kill.ReviewID != 0 && kill.ReviewID != view.ReviewID:
		return view, stale(view, kill.ReviewID)
	case !view.Running():
		return view, nil
	}
	if err := d.end(ctx, e); err != nil {
		return view, err
	}
	return d.Session(view.ID)
}

// end returns once a program has ended and the host has reported it.
func (d *daemon) end(ctx context.Context, e *entry) error {
	if err := d.host.Program(e.Launch.Key).End(); err != nil && !errors.Is(err, os.ErrProcessDone) {
		return err
	}
	return d.await(ctx, func() bool { return !e.running() })
}
