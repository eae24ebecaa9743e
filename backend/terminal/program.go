package terminal

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"log/slog"
	"net/http"
	"os/exec"
	"path/filepath"
	"sync"
	"time"

	"dogwatch/backend/ipc"
	"dogwatch/backend/process"
	"dogwatch/backend/session"
)

const (
	endGrace = 2 * time.Second
	// drainFor bounds the wait for a program's last output: a child that it
	// left behind may hold the terminal open.
	drainFor = 250 * time.Millisecond
	// An exit this soon after Ctrl+C is the user's wish, whatever its status.
	afterInterrupt = 3 * time.Second
	ctrlC          = 0x03
	// interruptedCode is what a shell reports for SIGINT.
	interruptedCode = 130
)

// kittyEnter is Enter in a terminal that reports every key as an escape code.
var kittyEnter = []byte("\x1b[13u")

var errEnded = ipc.Refuse(http.StatusGone, "the program has ended")

// program is one hosted program and its terminal.
type program struct {
	console  console
	cmd      *exec.Cmd
	spare    func() []int
	onChange func()
	ended    chan struct{}

	// control orders freezing, thawing and ending, which are too slow for mu.
	control sync.Mutex
	held    []process.ID

	mu          sync.Mutex
	state       Held
	output      output
	notice      string
	changed     broadcast
	interruptAt time.Time
	userEnded   bool
}

func startProgram(spawn Spawn, outputDir string, spare func() []int, onChange func()) (*program, error) {
	p := &program{
		cmd:   &exec.Cmd{Path: spawn.Path, Args: spawn.Args, Dir: spawn.Dir},
		spare: spare, onChange: onChange, ended: make(chan struct{}),
		output: output{prefix: filepath.Join(outputDir, spawn.Key), segmentSize: segmentBytes},
		state:  Held{session.Program{Key: spawn.Key, StartedAt: time.Now().UTC()}, spawn.Label},
	}
	p.cmd.Env = append(spawn.Env, Tree(p.state.Program).Mark) //nolint:gocritic // spawn is our own copy
	var err error
	process.WithUmask(spawn.Umask, func() { p.console, err = startOnConsole(p.cmd, spawn.Size.orDefault()) })
	if err != nil {
		return nil, fmt.Errorf("cannot start %s: %w", spawn.Path, cmp.Or(errors.Unwrap(err), err))
	}
	p.cmd.Env = nil // it holds keys, and has served its purpose
	// It cannot be reaped before serve, so it is there to be identified.
	id, _ := process.Identify(p.cmd.Process.Pid)
	p.state.PID, p.state.Born = p.cmd.Process.Pid, id.Born
	return p, nil
}

func (s Size) orDefault() Size {
	if s.Cols <= 0 || s.Rows <= 0 {
		return Size{Cols: 120, Rows: 40}
	}
	return s
}

// serve keeps the program's output, and reaps it.
func (p *program) serve() {
	drained := make(chan struct{})
	go func() {
		defer close(drained)
		for buffer := make([]byte, 16<<10); ; {
			n, err := p.console.Read(buffer)
			p.update(func() { p.output.append(buffer[:n]) })
			if err != nil {
				return
			}
		}
	}()
	exit := session.Exit{Lost: true}
	if state, err := p.cmd.Process.Wait(); err == nil {
		exit.Lost = false
		exit.Code, exit.Signal = process.ExitStatus(state)
	}
	exit.At = time.Now().UTC()

	// Nothing may be left frozen with no session to thaw it, nor go on unreviewed.
	p.control.Lock()
	if p.snapshot().Frozen {
		if err := p.tree().End(0); err != nil {
			slog.Error("a frozen program has left processes behind", "error", err)
		}
	}
	p.control.Unlock()
	select {
	case <-drained:
	case <-time.After(drainFor):
	}
	_ = p.console.Close()
	<-drained

	p.update(func() {
		p.output.close()
		interrupted := exit.Code != 0 && exit.At.Sub(p.interruptAt) < afterInterrupt
		exit.ByUser = p.userEnded || interrupted || exit.Code == interruptedCode
		p.state.Exit, p.state.Frozen, p.notice = &exit, false, ""
	})
	close(p.ended)
	p.onChange()
}

func (p *program) update(change func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	change()
	p.changed.fire()
}

func (p *program) snapshot() Held {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.state
}

func (p *program) tree() process.Tree {
	tree := Tree(p.snapshot().Program)
	tree.Spare = p.spare()
	return tree
}

// freeze returns nil only when the whole tree has been seen to be stopped.
func (p *program) freeze(notice string) (err error) {
	p.control.Lock()
	defer p.control.Unlock()
	tree := p.tree()
	if !tree.Root.Alive() {
		return errEnded
	}
	p.held, err = tree.Freeze(p.held)
	p.update(func() { p.state.Frozen, p.notice = true, notice })
	p.onChange()
	return err
}

func (p *program) thaw() error {
	p.control.Lock()
	defer p.control.Unlock()
	p.update(func() { p.state.Frozen, p.notice = false, "" })
	err := process.Thaw(p.held)
	p.held = nil
	p.onChange()
	return err
}

// end ends the tree. A frozen one gets no grace: it may change nothing more.
func (p *program) end(byUser bool) error {
	p.control.Lock()
	grace := endGrace
	if p.snapshot().Frozen {
		grace = 0
	}
	p.update(func() { p.userEnded = p.userEnded || byUser })
	err := p.tree().End(grace)
	p.control.Unlock()
	if err == nil {
		<-p.ended
	}
	return err
}

// write types into the program. Keys pressed while it is frozen are dropped:
// kept, they would answer whatever it asks first when it goes on.
func (p *program) write(input []byte) error {
	if p.snapshot().Frozen {
		return nil
	}
	if bytes.IndexByte(input, ctrlC) >= 0 {
		p.update(func() { p.interruptAt = time.Now() })
	}
	if bytes.IndexByte(input, '\r') >= 0 || bytes.Contains(input, kittyEnter) {
		p.update(func() { p.state.SubmittedAt = time.Now().UTC() })
		p.onChange()
	}
	_, err := p.console.Write(input)
	return err
}

// frames yields all the program's output, and last its exit.
func (p *program) frames(ctx context.Context) iter.Seq[frame] {
	return func(yield func(frame) bool) {
		var offset int64
		for shown := ""; ; {
			var f frame
			p.mu.Lock()
			from := offset
			f.Output, offset = p.output.read(from)
			f.Skipped = offset - from - int64(len(f.Output))
			if f.Notice = shown; offset == p.output.end {
				f.Notice, f.Exit = p.notice, p.state.Exit
			}
			changed := p.changed.next()
			p.mu.Unlock()

			if len(f.Output) > 0 || f.Notice != shown || f.Exit != nil {
				if shown = f.Notice; !yield(f) || f.Exit != nil {
					return
				}
				continue
			}
			select {
			case <-changed:
			case <-ctx.Done():
				return
			}
		}
	}
}

// broadcast wakes all who wait for a change. Its owner's lock guards it.
type broadcast struct{ waiting chan struct{} }

func (b *broadcast) next() <-chan struct{} {
	if b.waiting == nil {
		b.waiting = make(chan struct{})
	}
	return b.waiting
}

func (b *broadcast) fire() {
	if b.waiting != nil {
		close(b.waiting)
		b.waiting = nil
	}
}
