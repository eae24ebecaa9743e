package terminal

import (
	"context"
	"errors"
	"iter"
	"log/slog"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"dogwatch/backend/ipc"
)

const (
	// arrival is how long the host waits for the daemon that started it, and
	// for the terminal that is to attach to a program.
	arrival = 30 * time.Second
	// The gap between restarts of a daemon that keeps dying doubles between these.
	leastGap, mostGap = 10 * time.Millisecond, 2 * time.Second
)

// host holds the programs. It lives while it has any, or a daemon.
type host struct {
	outputDir string
	revive    func(context.Context) error

	mu       sync.Mutex
	programs map[string]*hosted
	changed  broadcast
	daemon   *daemonLink
	farewell bool // the last daemon left on purpose
}

type daemonLink struct{ pid int }

// hosted is a program, and who has yet to hear how it ended.
type hosted struct {
	*program
	collected bool
	// owner is set until the terminal that the program ends with has come and gone.
	owner *time.Timer
}

// Serve runs the host until it has nothing left to hold, or the context ends,
// which ends its programs too. It calls revive when a daemon dies.
func Serve(ctx context.Context, stateDir string, revive func(context.Context) error) error {
	listener, release, err := Service(stateDir).Listen()
	if err != nil {
		return err
	}
	defer release()
	h := &host{outputDir: filepath.Join(stateDir, "output"), revive: revive, programs: map[string]*hosted{}}
	if err := os.MkdirAll(h.outputDir, 0o700); err != nil {
		return err
	}
	pruneOutput(h.outputDir)

	serving, stop := context.WithCancel(context.WithoutCancel(ctx))
	go func() {
		defer stop()
		h.keepDaemon(ctx)
		h.endAll()
	}()
	return ipc.Serve(serving, listener, h.routes())
}

// keepDaemon restarts a daemon that died, and returns when the host is no longer needed.
func (h *host) keepDaemon(ctx context.Context) {
	nextTry := time.Now().Add(arrival)
	gap := leastGap
	for hadDaemon := false; ctx.Err() == nil; {
		h.mu.Lock()
		away, farewell, empty, changed := h.daemon == nil, h.farewell, len(h.programs) == 0, h.changed.next()
		h.mu.Unlock()

		var retry <-chan time.Time
		switch {
		case !away:
			if !hadDaemon {
				hadDaemon, nextTry = true, time.Time{}
			}
		case farewell && empty:
			return
		case farewell:
		case time.Now().Before(nextTry):
			retry = time.After(time.Until(nextTry))
		case !hadDaemon && empty:
			return
		default:
			if gap = min(2*gap, mostGap); time.Since(nextTry) > mostGap {
				gap = leastGap
			}
			nextTry = time.Now().Add(gap)
			if err := h.revive(ctx); err != nil {
				if slog.Error("cannot restart the daemon", "error", err); empty {
					return
				}
			}
			continue
		}
		select {
		case <-changed:
		case <-retry:
		case <-ctx.Done():
		}
	}
}

func (h *host) endAll() {
	h.mu.Lock()
	programs := slices.Collect(maps.Values(h.programs))
	h.mu.Unlock()
	var ending sync.WaitGroup
	for _, p := range programs {
		if p.snapshot().Exit == nil {
			ending.Go(func() { p.endAndLog(false) })
		}
	}
	ending.Wait()
}

func (p *program) endAndLog(byUser bool) {
	if err := p.end(byUser); err != nil {
		slog.Error("cannot end a program", "error", err)
	}
}

// update changes the host, and drops the programs that nobody needs any more.
func (h *host) update(change func()) {
	h.mu.Lock()
	defer h.mu.Unlock()
	change()
	maps.DeleteFunc(h.programs, func(_ string, p *hosted) bool { return p.collected && p.owner == nil })
	h.changed.fire()
}

// spare keeps the daemon out of a session whose own command started it.
func (h *host) spare() []int {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.daemon == nil {
		return nil
	}
	return []int{h.daemon.pid}
}

func (h *host) spawn(spawn Spawn) (Held, error) {
	if spawn.Key == "" || filepath.Base(spawn.Key) != spawn.Key {
		return Held{}, errors.New("a program needs a key that can name a file")
	}
	started, err := startProgram(spawn, h.outputDir, h.spare, func() { h.update(func() {}) })
	if err != nil {
		return Held{}, err
	}
	p := &hosted{program: started}
	h.update(func() {
		h.programs[spawn.Key] = p
		if spawn.Attached {
			p.owner = time.AfterFunc(arrival, func() { h.ownerLeft(p) })
		}
	})
	state := p.snapshot()
	go p.serve()
	return state, nil
}

func (h *host) find(key string) (*hosted, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if p := h.programs[key]; p != nil {
		return p, nil
	}
	return nil, errEnded
}

// attach shows a program to a terminal, and ends it if its owner's closes.
func (h *host) attach(ctx context.Context, w http.ResponseWriter, p *hosted) {
	h.mu.Lock()
	owns := p.owner != nil && p.owner.Stop()
	h.mu.Unlock()
	ipc.Stream(w, func(yield func(frame) bool) {
		if yield(frame{}) { // so that the caller need not wait for output to know that it is attached
			p.frames(ctx)(yield)
		}
	})
	if owns {
		h.ownerLeft(p)
	}
}

func (h *host) ownerLeft(p *hosted) {
	if p.snapshot().Exit == nil {
		p.endAndLog(true)
	}
	h.update(func() { p.owner = nil })
}

// watch yields all that the host holds, at once and after each change, to the one daemon.
func (h *host) watch(ctx context.Context, pid int) iter.Seq[[]Held] {
	return func(yield func([]Held) bool) {
		link := &daemonLink{pid}
		h.update(func() { h.daemon, h.farewell = link, false })
		defer h.update(func() {
			if h.daemon == link {
				h.daemon = nil
			}
		})
		for {
			h.mu.Lock()
			all := make([]Held, 0, len(h.programs))
			for _, p := range h.programs {
				if !p.collected {
					all = append(all, p.snapshot())
				}
			}
			changed := h.changed.next()
			h.mu.Unlock()
			if !yield(all) {
				return
			}
			select {
			case <-changed:
			case <-ctx.Done():
				return
			}
		}
	}
}
