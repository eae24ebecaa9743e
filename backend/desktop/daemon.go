package desktop

import (
	"cmp"
	"context"
	"errors"
	"os/exec"
	"strings"
	"time"

	"dogwatch/backend/ipc"
	"dogwatch/backend/process"
)

// connectGrace is how long after a start the subscription may take to find the daemon.
const connectGrace = 2 * time.Second

// startDaemon runs at launch and when asked, never on a reconnect: stop means stop.
func (d *Desktop) startDaemon() {
	d.change(func(s *Snapshot) { s.Starting, s.StartFailure = true, "" })
	err := runStart(d.life)
	if err == nil {
		d.awaitConnection()
	}
	d.change(func(s *Snapshot) {
		if s.Starting = false; err != nil {
			s.StartFailure = err.Error()
		}
	})
	if err != nil && d.life.Err() == nil {
		d.raise(Visit{})
	}
}

func (d *Desktop) awaitConnection() {
	ctx, cancel := context.WithTimeout(d.life, connectGrace)
	defer cancel()
	for state := range d.state.Follow(ctx) {
		if state.Connected {
			return
		}
	}
}

// runStart leaves it to the command line, which also checks the config and
// tells the daemon where this environment keeps its agents' stores.
func runStart(ctx context.Context) error {
	program, err := ipc.Beside("dogwatch")
	if err != nil {
		return err
	}
	var complaint strings.Builder
	cmd := exec.CommandContext(ctx, program, "start")
	cmd.Stderr, cmd.SysProcAttr = &complaint, process.Detached() // no console window
	if err := cmd.Run(); err != nil {
		return errors.New(cmp.Or(strings.TrimPrefix(strings.TrimSpace(complaint.String()), "dogwatch: "), err.Error()))
	}
	return nil
}
