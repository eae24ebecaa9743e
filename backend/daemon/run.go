package daemon

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"net/http"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"time"

	"dogwatch/backend/api"
	"dogwatch/backend/guard"
	"dogwatch/backend/ipc"
	"dogwatch/backend/session"
	"dogwatch/backend/terminal"
)

var notInName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[^\pL\pN]+|[^\pL\pN_.-]+`) })

const maxName = 64

func (d *daemon) Run(ctx context.Context, run api.Run) (started api.Started, err error) {
	l, err := d.describe(run)
	if err != nil {
		return started, err
	}
	e := hostedEntry(l)
	d.change(func() { err = d.enrol(e) })
	if err != nil {
		return started, err
	}
	if err = d.launch(ctx, e, run.Command); err != nil {
		d.change(func() {
			if e.starting() {
				e.closeGuard()
				delete(d.entries, e.id)
			}
		})
		return started, err
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	// From the evidence, so that the program can be attached even if the store is failing.
	return api.Started{Session: d.judge(e, time.Now()).view, Terminal: l.Key}, nil
}

func (d *daemon) describe(run api.Run) (launch, error) {
	dir, err := filepath.EvalSymlinks(run.Dir)
	switch {
	case len(run.Args) == 0 || !filepath.IsAbs(run.Path) || !filepath.IsAbs(run.Dir):
		return launch{}, ipc.Refuse(http.StatusBadRequest, "a program needs arguments, and absolute paths for itself and its folder")
	case err != nil:
		return launch{}, ipc.Refuse(http.StatusBadRequest, "cannot use the folder: %v", err)
	case len(run.Name) > maxName || notInName().MatchString(run.Name):
		return launch{}, ipc.Refuse(http.StatusBadRequest,
			"bad name %q: use up to %d letters, digits, dots, dashes and underscores, starting with a letter or digit", session.Brief(run.Name, maxName), maxName)
	}
	a, _ := d.Agents.Running(run.Args)
	l := launch{
		Key: strings.ToLower(rand.Text()), ID: run.Name, Title: session.Brief(run.Title, session.MaxTitle),
		Agent: a.Name, Dir: dir, Command: run.Args, Limits: run.Limits,
	}
	if l.ID == "" {
		l.ID = strings.TrimPrefix(notInName().ReplaceAllString(filepath.Base(run.Args[0]), "")+"-"+l.Key[:5], "-")
	}
	return l, checkLimits(run.Limits)
}

func checkLimits(limits session.Exposure) error {
	if min(limits.WallClockSec, limits.Mutations, limits.Tokens) < 0 {
		return ipc.Refuse(http.StatusBadRequest, "a limit must not be negative")
	}
	return nil
}

// enrol takes the entry's id, and archives an ended session that had it.
func (d *daemon) enrol(e *entry) error {
	old := d.entries[e.id]
	switch {
	case d.stopping:
		return ipc.Refuse(http.StatusConflict, "the daemon is stopping; try again")
	case old != nil && (old.running() || old.starting() || old.Launch == nil):
		return ipc.Refuse(http.StatusConflict, "the name %s is in use; choose another, or end that session with `dogwatch kill %[1]s`", e.id)
	}
	archived := e.id + "-" + time.Now().Format("20060102-150405.000")
	if err := d.store.Rename(e.id, archived); err != nil {
		return err
	}
	if old != nil {
		old.id, d.entries[archived] = archived, old
		old.stale.Store(true)
		renamed, err := d.store.Events(session.Filter{SessionID: archived})
		if err != nil {
			return err
		}
		old.events = nil
		d.publish(api.Update{Removed: []string{e.id}, Events: renamed})
	}
	d.entries[e.id] = e
	return nil
}

// launch starts the guard and then the program, so that no change is missed.
func (d *daemon) launch(ctx context.Context, e *entry, command terminal.Command) error {
	g, err := d.startGuard(e, guard.Ledger{Limits: e.Launch.Limits}, guard.Activity{})
	d.change(func() { e.guard = g })
	if err != nil {
		return err
	}
	if err := d.host.Start(ctx, d.Program); err != nil {
		return err
	}
	d.hostStarted.send()
	label, err := json.Marshal(e.Launch)
	if err != nil {
		return err
	}
	held, err := d.host.Spawn(terminal.Spawn{Command: command, Key: e.Launch.Key, Label: label})
	if err != nil {
		return err
	}
	g.Arm(false)
	d.change(func() {
		if e.starting() { // else the host's own report came first
			e.setProgram(held.Program)
		}
	})
	time.AfterFunc(firstProbe, func() { d.probe(e, held.Program) })
	return nil
}
