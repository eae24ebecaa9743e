// Package workspace watches a project's folder and counts the changes to its files.
package workspace

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/fsnotify/fsnotify"

	"dogwatch/backend/session"
)

const (
	// moveWait is how long the first half of a rename waits for the second. Only
	// a file that was moved out of sight waits it out.
	moveWait = 50 * time.Millisecond
	// pollEvery is the pace for folders that could not be given a watch.
	pollEvery = 2 * time.Second
)

// Edit is one thing that happened to one file, by its path from the root.
type Edit struct {
	Kind       session.ChangeKind
	Path, From string
	// Replaced is set when a file was at Path before.
	Replaced bool
	At       time.Time
}

// Options says what to watch.
type Options struct {
	Root string
	// Skip are folders to leave out, such as Dogwatch's own.
	Skip []string
	// MissedSince, if set, has files that were written after it reported at the start.
	MissedSince time.Time
	// Report is called for each edit, and Warn when the watch falls short or, with
	// an empty text, recovers. They are called from one goroutine at a time.
	Report func(Edit)
	Warn   func(string)
}

// Watcher reports every edit below a folder that is not ignored.
type Watcher struct {
	root   string
	skip   []string
	report func(Edit)
	warn   func(string)

	events  *fsnotify.Watcher // nil if the OS has none to give
	folders map[string]*folder
	polled  map[string]bool
	spent   int
	moving  *move

	rulesChanged atomic.Bool
	reload       chan chan struct{}
	stop, done   chan struct{}
}

// move is the first half of a rename: a path that has gone, and the files that went with it.
type move struct {
	path    string
	files   map[string]bool
	expired <-chan time.Time
}

// claim returns where a file below the move's new path came from, if it came with the move.
func (m *move) claim(newPath, file string) (old string, moved bool) {
	if m == nil {
		return "", false
	}
	old = m.path + strings.TrimPrefix(file, newPath)
	moved = m.files[old]
	delete(m.files, old)
	return old, moved
}

// Watch returns once no later edit can be missed.
func Watch(options Options) (*Watcher, error) {
	if _, err := os.ReadDir(options.Root); err != nil {
		return nil, fmt.Errorf("cannot watch the folder: %w", err)
	}
	w := &Watcher{
		root: options.Root, skip: options.Skip, report: options.Report, warn: options.Warn,
		folders: map[string]*folder{}, polled: map[string]bool{},
		reload: make(chan chan struct{}), stop: make(chan struct{}), done: make(chan struct{}),
	}
	w.events, _ = fsnotify.NewWatcher() // without one every folder is polled, and Warn says so
	w.add(w.root, rootRules(w.root), true, func(path string, entry fs.DirEntry) {
		if options.MissedSince.IsZero() {
			return
		}
		if info, err := entry.Info(); err == nil && info.ModTime().After(options.MissedSince) && info.ModTime().Before(time.Now()) {
			w.emit(Edit{Kind: session.Modified, Path: path, Replaced: true, At: info.ModTime()})
		}
	})
	go w.run()
	return w, nil
}

// Close ends the watch. It may not be called from Report or Warn.
func (w *Watcher) Close() {
	close(w.stop)
	<-w.done
}

// ReloadRules puts changed ignore files into force. Until then the old ones
// hold, so that an agent cannot hide its work by ignoring it.
func (w *Watcher) ReloadRules() {
	if !w.rulesChanged.Swap(false) {
		return
	}
	reloaded := make(chan struct{})
	select {
	case w.reload <- reloaded:
		<-reloaded
	case <-w.done:
	}
}

func (w *Watcher) run() {
	defer close(w.done)
	var events <-chan fsnotify.Event
	var lost <-chan error
	if w.events != nil {
		defer w.events.Close()
		events, lost = w.events.Events, w.events.Errors
	}
	var poll <-chan time.Time
	for warned := ""; ; {
		if warning := w.warning(); warning != warned {
			warned = warning
			w.warn(warning)
		}
		if poll == nil && warned != "" {
			poll = time.After(pollEvery)
		}
		var moveExpired <-chan time.Time
		if w.moving != nil {
			moveExpired = w.moving.expired
		}
		select {
		case event := <-events:
			w.handle(event)
		case <-moveExpired:
			w.drain(events) // on a busy machine the second half may be waiting all the same
		case <-lost: //nolint:errcheck // whatever the error, events may have been missed
			w.rescanAll(slices.Collect(maps.Keys(w.folders)))
		case <-poll:
			poll = nil
			w.rescanAll(slices.Collect(maps.Keys(w.polled)))
		case reloaded := <-w.reload:
			w.drop(w.root)
			w.add(w.root, rootRules(w.root), true, func(string, fs.DirEntry) {})
			close(reloaded)
		case <-w.stop:
			w.drain(events) // so that a program's last changes are counted
			return
		}
	}
}

// drain takes the events that are on their way, and ends a move that none of them ends.
func (w *Watcher) drain(events <-chan fsnotify.Event) {
	for deadline := time.Now().Add(moveWait); time.Now().Before(deadline); {
		select {
		case event := <-events:
			w.handle(event)
		case <-time.After(2 * time.Millisecond):
			w.endMove()
			return
		}
	}
	if w.moving != nil { // it may have only just begun
		w.moving.expired = time.After(moveWait)
	}
}

func (w *Watcher) warning() string {
	switch {
	case w.folders[w.root] == nil:
		return "Its folder has gone, so no file changes are being counted"
	case len(w.polled) > 0:
		return fmt.Sprintf("The system has too few file watches, so some folders are checked only every %s", pollEvery)
	}
	return ""
}

func (w *Watcher) rescanAll(dirs []string) {
	if _, err := os.Stat(w.root); err == nil && w.folders[w.root] == nil {
		w.add(w.root, rootRules(w.root), true, func(path string, _ fs.DirEntry) { w.emit(Edit{Kind: session.Created, Path: path}) })
	}
	for _, dir := range dirs {
		w.rescan(dir)
	}
}

func (w *Watcher) handle(event fsnotify.Event) {
	switch {
	case event.Has(fsnotify.Rename):
		if files := w.drop(event.Name); len(files) > 0 {
			w.endMove()
			w.moving = &move{event.Name, map[string]bool{}, time.After(moveWait)}
			for _, file := range files {
				w.moving.files[file] = true
			}
		}
	case event.Has(fsnotify.Remove):
		w.deleted(w.drop(event.Name))
	case event.Has(fsnotify.Create) && w.moving != nil && mayEndRename(event):
		w.touched(event.Name, w.moving)
		w.endMove()
	case event.Has(fsnotify.Create):
		w.touched(event.Name, nil)
	case event.Has(fsnotify.Write):
		// A file that was deleted while open can still be written; that changes nothing.
		if parent := w.folders[filepath.Dir(event.Name)]; parent != nil && parent.files[filepath.Base(event.Name)] != 0 {
			parent.files[filepath.Base(event.Name)] = time.Now().UnixNano()
			w.emit(Edit{Kind: session.Modified, Path: event.Name, Replaced: true})
		}
	}
}

// endMove counts as deleted what left and did not arrive anywhere in sight.
func (w *Watcher) endMove() {
	if w.moving != nil {
		w.deleted(slices.Sorted(maps.Keys(w.moving.files)))
		w.moving = nil
	}
}

func (w *Watcher) emit(edit Edit) {
	if filepath.Base(edit.Path) == ignoreFile {
		w.rulesChanged.Store(true)
	}
	if edit.At.IsZero() {
		edit.At = time.Now()
	}
	edit.Path = w.relative(edit.Path)
	if edit.From != "" {
		edit.From = w.relative(edit.From)
	}
	w.report(edit)
}

func (w *Watcher) relative(path string) string {
	return strings.TrimPrefix(filepath.ToSlash(path[len(w.root):]), "/")
}
