package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/fsnotify/fsnotify"
)

// Follower finds stores, also those that appear later, and reports what
// changes in them. Each store is read on its own, so none holds up another.
type Follower struct {
	agents Set
	since  time.Time
	report func(Delta)
	// requests carries work to Serve, which owns the fields down to mu.
	requests  chan func(context.Context)
	locations []Location
	tails     map[string]*tail
	watcher   *fsnotify.Watcher

	mu      sync.Mutex
	sources map[string]Source
	deaf    error // why file events are not to be had
}

// NewFollower returns a follower of the sessions active since the given time.
// It calls report, from any goroutine, when they or its Sources change.
func NewFollower(agents Set, since time.Time, report func(Delta)) *Follower {
	return &Follower{
		agents: agents, since: since, report: report,
		requests: make(chan func(context.Context)), tails: map[string]*tail{}, sources: map[string]Source{},
	}
}

// Sources returns the stores that were found, and why they are polled, if they are.
func (f *Follower) Sources() (sources []Source, polled error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	sources = slices.AppendSeq([]Source{}, maps.Values(f.sources))
	slices.SortFunc(sources, func(a, b Source) int { return cmp.Compare(a.Path, b.Path) })
	return sources, f.deaf
}

// CatchUp follows any further locations, and returns once all that the stores
// hold now has been reported, or the context has ended.
func (f *Follower) CatchUp(ctx context.Context, further ...Location) {
	found := make(chan []*tail, 1)
	request := func(serving context.Context) {
		for _, location := range further {
			if !slices.Contains(f.locations, location) {
				f.locations = append(f.locations, location)
			}
		}
		f.discover(serving, false)
		found <- slices.Collect(maps.Values(f.tails))
	}
	select {
	case f.requests <- request:
		for _, t := range <-found {
			t.catchUp(ctx)
		}
	case <-ctx.Done():
	}
}

// Serve follows the stores until the context ends.
func (f *Follower) Serve(ctx context.Context) error {
	for {
		var events <-chan fsnotify.Event
		var lost <-chan error
		var poll <-chan time.Time
		if f.watcher != nil {
			events, lost = f.watcher.Events, f.watcher.Errors
		}
		if _, polled := f.Sources(); polled != nil {
			poll = time.After(retryEvery)
		}
		select {
		case request := <-f.requests:
			request(ctx)
		case event := <-events:
			f.handle(ctx, event)
		case <-lost: //nolint:errcheck // whatever the error, events may have been missed
			f.lookEverywhere(ctx)
		case <-poll:
			f.lookEverywhere(ctx)
		case <-ctx.Done():
			for _, t := range f.tails {
				<-t.done
			}
			if f.watcher == nil {
				return nil
			}
			return f.watcher.Close()
		}
	}
}

func (f *Follower) handle(ctx context.Context, event fsnotify.Event) {
	// Our own reading touches the -shm file, which must not wake us again.
	if strings.HasSuffix(event.Name, "-shm") {
		return
	}
	if event.Has(fsnotify.Create | fsnotify.Remove | fsnotify.Rename) {
		f.discover(ctx, true)
	}
	if t := f.tails[strings.TrimSuffix(event.Name, "-wal")]; t != nil {
		t.poke()
	}
}

func (f *Follower) lookEverywhere(ctx context.Context) {
	f.discover(ctx, true)
	for _, t := range f.tails {
		t.poke()
	}
}

// discover brings the watches and the tails into line with the disk.
func (f *Follower) discover(ctx context.Context, justAppeared bool) {
	var deaf error
	if f.watcher == nil {
		f.watcher, deaf = fsnotify.NewWatcher()
	}
	watched, found := map[string]bool{}, map[string]Source{}
	for _, location := range f.locations {
		deaf = cmp.Or(deaf, f.watchToward(location.Dir, watched))
		paths, err := location.stores()
		if err != nil {
			found[location.Dir] = Source{location.Agent, location.Dir, err.Error()}
		}
		for _, path := range paths {
			deaf = cmp.Or(deaf, f.watchToward(filepath.Dir(path), watched))
			found[path] = Source{Agent: location.Agent, Path: path}
		}
	}
	if f.watcher != nil {
		for _, dir := range f.watcher.WatchList() {
			if !watched[dir] {
				_ = f.watcher.Remove(dir) // it fails only for a folder that has gone
			}
		}
	}
	for path, t := range f.tails {
		if _, present := found[path]; !present {
			t.stop()
			<-t.done
			delete(f.tails, path)
		}
	}

	f.mu.Lock()
	for path, source := range found {
		if f.tails[path] != nil {
			found[path] = f.sources[path]
		} else if a, known := f.agents.Named(source.Agent); known && source.Problem == "" {
			f.tails[path] = startTail(ctx, a.Open(path, f.since), justAppeared, f.reporter(source))
		}
	}
	changed := !maps.Equal(found, f.sources) || (deaf == nil) != (f.deaf == nil)
	f.sources, f.deaf = found, deaf
	f.mu.Unlock()
	if changed {
		f.report(Delta{})
	}
}

func (f *Follower) reporter(source Source) func(Delta, string) {
	return func(delta Delta, problem string) {
		f.mu.Lock()
		source.Problem = problem
		f.sources[source.Path] = source
		f.mu.Unlock()
		f.report(delta)
	}
}

// watchToward watches dir, or while it does not exist, its nearest ancestor that does.
func (f *Follower) watchToward(dir string, watched map[string]bool) error {
	if f.watcher == nil {
		return nil
	}
	resolved, err := filepath.EvalSymlinks(dir)
	if errors.Is(err, fs.ErrNotExist) && dir != filepath.Dir(dir) {
		if err := f.watchToward(filepath.Dir(dir), watched); err != nil {
			return err
		}
		// It may have been made just before the watch on its parent was.
		resolved, err = filepath.EvalSymlinks(dir)
	}
	if err == nil && !watched[resolved] {
		watched[resolved], err = true, f.watcher.Add(resolved)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("cannot watch %s: %w", dir, err)
	}
	return nil
}
