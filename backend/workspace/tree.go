package workspace

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"dogwatch/backend/session"
)

// folder is what is known of one folder that is not ignored.
type folder struct {
	rules rules
	// files holds, by name, when each was last accounted for, in Unix nanoseconds.
	files   map[string]int64
	folders map[string]bool
	cost    int // of its watch; 0 if it has none, and is polled
}

// visit is called for each file of a folder that is taken in.
type visit func(path string, entry fs.DirEntry)

// add takes in a folder and all below it. The watch comes before the listing,
// so that a file that is made meanwhile is in one or the other.
func (w *Watcher) add(dir string, r rules, fresh bool, found visit) {
	f := &folder{rules: r, files: map[string]int64{}, folders: map[string]bool{}}
	w.folders[dir] = f
	if parent := w.folders[filepath.Dir(dir)]; parent != nil && dir != w.root {
		parent.folders[filepath.Base(dir)] = true
	}
	refused := errOverBudget
	if w.events != nil && w.spent < watchBudget {
		refused = w.events.Add(dir)
	}
	entries, unreadable := os.ReadDir(dir)
	if refused == nil {
		f.cost = watchCost(len(entries))
		w.spent += f.cost
	} else if unreadable == nil {
		w.polled[dir] = true
	}
	now := time.Now().UnixNano()
	for _, entry := range entries {
		switch path := filepath.Join(dir, entry.Name()); {
		case w.ignores(f, path, entry.IsDir()):
		case entry.IsDir():
			w.add(path, r.within(path, fresh), fresh, found)
		default:
			f.files[entry.Name()] = now
			found(path, entry)
		}
	}
}

var errOverBudget = errors.New("no watch to spare")

func (w *Watcher) ignores(parent *folder, path string, isDir bool) bool {
	return slices.Contains(w.skip, path) || parent.rules.ignores(path, isDir)
}

// drop forgets a file, or a folder and all below it, and returns the files that were known.
func (w *Watcher) drop(path string) (files []string) {
	if parent := w.folders[filepath.Dir(path)]; parent != nil {
		name := filepath.Base(path)
		if _, isFile := parent.files[name]; isFile {
			files = append(files, path)
		}
		delete(parent.files, name)
		delete(parent.folders, name)
	}
	f := w.folders[path]
	if f == nil {
		return files
	}
	for name := range f.files {
		files = append(files, filepath.Join(path, name))
	}
	for name := range f.folders {
		files = append(files, w.drop(filepath.Join(path, name))...)
	}
	if f.cost > 0 {
		_ = w.events.Remove(path) // a deleted folder has lost its watch already
	}
	w.spent -= f.cost
	delete(w.folders, path)
	delete(w.polled, path)
	slices.Sort(files)
	return files
}

// rescan finds what has changed in one folder without an event to say so.
func (w *Watcher) rescan(dir string) {
	f := w.folders[dir]
	entries, err := os.ReadDir(dir)
	if f == nil || err != nil {
		return
	}
	present := map[string]bool{}
	for _, entry := range entries {
		name := entry.Name()
		present[name] = true
		seen, isKnown := f.files[name]
		if info, err := entry.Info(); err == nil && !f.folders[name] && (!isKnown || info.ModTime().UnixNano() > seen) {
			w.touched(filepath.Join(dir, name), nil)
			if _, counted := f.files[name]; counted {
				f.files[name] = max(f.files[name], info.ModTime().UnixNano()) // it may lie in the future
			}
		}
	}
	for name := range f.files {
		if !present[name] {
			w.deleted(w.drop(filepath.Join(dir, name)))
		}
	}
	for name := range f.folders {
		if !present[name] {
			w.deleted(w.drop(filepath.Join(dir, name)))
		}
	}
}

// touched accounts for a path that was made or written, perhaps as the end of a move.
func (w *Watcher) touched(path string, from *move) {
	parent := w.folders[filepath.Dir(path)]
	if parent == nil || w.folders[path] != nil {
		return
	}
	info, err := os.Lstat(path)
	isDir := err == nil && info.IsDir()
	// Of something that has gone again, it is too late to learn whether it was a folder.
	if w.ignores(parent, path, isDir) || err != nil && w.ignores(parent, path, true) {
		return
	}
	arrived := func(file string, replaced bool) {
		edit := Edit{Kind: session.Created, Path: file, Replaced: replaced}
		if old, moved := from.claim(path, file); moved {
			edit.Kind, edit.From = session.Renamed, old
		} else if replaced {
			edit.Kind = session.Modified
		}
		w.emit(edit)
	}
	if isDir {
		w.add(path, parent.rules.within(path, false), false, func(file string, _ fs.DirEntry) { arrived(file, false) })
		return
	}
	_, replaced := parent.files[filepath.Base(path)]
	parent.files[filepath.Base(path)] = time.Now().UnixNano()
	arrived(path, replaced)
}

func (w *Watcher) deleted(files []string) {
	for _, file := range files {
		w.emit(Edit{Kind: session.Deleted, Path: file})
	}
}
