package transcript

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"sync"

	"github.com/fsnotify/fsnotify"

	"dogwatch/backend/agent"
)

// watch gathers the paths that have changed. A nil one, as in a scan, has none.
type watch struct {
	events *fsnotify.Watcher

	mu      sync.Mutex
	changed map[string]bool
	lost    bool
	// failure is why some changes would go untold. While there is one, everything is looked at.
	failure error
}

// Watch implements agent.Watcher.
func (r *reader) Watch(wake func()) {
	w := &watch{changed: map[string]bool{}}
	r.watch = w
	if w.events, w.failure = fsnotify.NewWatcher(); w.failure != nil {
		return
	}
	w.add(filepath.Dir(r.dir))
	dir, beside := r.dir, r.beside()
	go func() { // it ends when the watcher is closed
		for {
			select {
			case event, open := <-w.events.Events:
				if !open {
					return
				}
				if event.Op == fsnotify.Chmod || !agent.Within(event.Name, dir) && (r.Beside == "" || !agent.Within(event.Name, beside)) {
					continue
				}
				w.note(func() { w.changed[event.Name] = true })
			case _, open := <-w.events.Errors:
				w.note(func() { w.lost = w.lost || open })
			}
			wake()
		}
	}()
}

func (w *watch) note(change func()) {
	w.mu.Lock()
	defer w.mu.Unlock()
	change()
}

func (w *watch) add(dir string) {
	if w == nil || w.events == nil {
		return
	}
	if err := w.events.Add(dir); err != nil && !errors.Is(err, fs.ErrNotExist) {
		w.failure = err
	}
}

func (w *watch) take() (paths []string, everything bool) {
	if w == nil {
		return nil, false
	}
	w.note(func() {
		paths, everything = slices.Collect(maps.Keys(w.changed)), w.lost || w.failure != nil
		w.changed, w.lost = map[string]bool{}, false
	})
	if w.events != nil {
		w.failure = nil // looking at everything tries each watch again
	}
	return paths, everything
}

func (w *watch) problem() error {
	if w == nil || w.failure == nil {
		return nil
	}
	return fmt.Errorf("it is checked only every few seconds, for want of a file watch: %w", w.failure)
}

func (w *watch) close() error {
	if w == nil || w.events == nil {
		return nil
	}
	return w.events.Close()
}
