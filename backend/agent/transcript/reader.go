// Package transcript reads the stores that are folders of JSON lines. It does
// the finding, tailing and deduplicating; a Format says what the lines mean.
package transcript

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"dogwatch/backend/agent"
	"dogwatch/backend/session"
)

// Format is what is particular to one agent's transcripts.
type Format struct {
	Agent string
	// Holds reports whether a path from the store's top, split at its slashes,
	// is a transcript, or a folder that may have some.
	Holds func(path []string, isDir bool) bool
	// Parser returns the function that takes each record of a file, as valid JSON.
	Parser func(path string, log *Log) func(line string)
	// NeedsWholeStrings is set if the parser reads more than the start of a long string.
	NeedsWholeStrings bool
	// Beside names a file or folder beside the store, if there is one, that
	// Notes reads to say more of each session, by id.
	Beside string
	Notes  func(path string) map[string]Note
}

// Open is an agent.Agent's Open.
func (format *Format) Open(dir string, since time.Time) agent.Reader {
	return &reader{
		Format: format, dir: dir, since: since,
		files: map[string]*file{}, dormant: map[string]bool{}, claims: map[uint64]claim{}, reported: map[string]bool{}, failures: map[string]error{},
	}
}

type reader struct {
	*Format
	dir   string
	since time.Time
	watch *watch // nil in a scan

	files map[string]*file
	// dormant are the transcripts that are too old to be read unless they or their relatives change.
	dormant      map[string]bool
	claims       map[uint64]claim
	notes        map[string]Note
	reported     map[string]bool
	failures     map[string]error
	unrecognised error

	walkedAt time.Time
	// bytesRead lets tests count work instead of time.
	bytesRead int64
}

// claim is the file that a deed is counted for.
type claim struct {
	owner  *file
	tokens session.Tokens
}

func (r *reader) Close() error { return r.watch.close() }

func (r *reader) Read(ctx context.Context) (agent.Delta, error) {
	changed := map[string]bool{} // by session id
	paths, everything := r.watch.take()
	if r.walkedAt.IsZero() || everything {
		r.walkedAt, paths = time.Now(), []string{r.dir}
		r.readNotes(changed)
	}
	if paths = slices.AppendSeq(paths, maps.Keys(r.failures)); len(paths) == 0 {
		return agent.Delta{}, r.problem()
	}
	clear(r.failures)
	due := map[string]bool{}
	for _, path := range paths {
		switch {
		case agent.Within(path, r.dir):
			r.find(path, due)
		case r.Beside != "" && agent.Within(path, r.beside()):
			r.readNotes(changed)
		}
	}
	for len(due) > 0 {
		due = r.relatives(r.load(ctx, due, changed))
	}
	delta := r.report(changed)
	r.forget()
	return delta, r.problem()
}

func (r *reader) beside() string { return filepath.Join(filepath.Dir(r.dir), r.Beside) }

// find adds the transcripts at or below a path that have changed or gone.
func (r *reader) find(top string, due map[string]bool) {
	if r.files[top] != nil {
		due[top] = true
		return
	}
	for path := range r.files {
		if agent.Within(path, top) {
			due[path] = true
		}
	}
	_ = filepath.WalkDir(top, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			r.fail(path, err)
			return nil
		}
		relative, _ := filepath.Rel(r.dir, path)
		holds := path == r.dir || r.Holds(strings.Split(filepath.ToSlash(relative), "/"), entry.IsDir())
		switch {
		case entry.IsDir() && !holds:
			return filepath.SkipDir
		case entry.IsDir():
			r.watch.add(path) // before it is listed, so that no file falls between
		case holds && filepath.Ext(path) == ".jsonl":
			if info, err := entry.Info(); err == nil && info.ModTime().Before(r.since) {
				r.dormant[path] = true
			} else {
				due[path] = true
			}
		}
		return nil
	})
}

func (r *reader) fail(path string, err error) {
	if !errors.Is(err, fs.ErrNotExist) {
		r.failures[path] = err
	}
}

// load reads files on all cores, and returns those that it read for the first time.
func (r *reader) load(ctx context.Context, due, changed map[string]bool) (fresh []*file) {
	type job struct {
		old, file *file
		read      int64
		err       error
	}
	var jobs []*job
	var readers errgroup.Group
	readers.SetLimit(runtime.GOMAXPROCS(0))
	for path := range due {
		j := &job{old: r.files[path], file: r.files[path]}
		jobs = append(jobs, j)
		readers.Go(func() error {
			defer func() {
				if failure := recover(); failure != nil {
					j.err = fmt.Errorf("%s: the reader failed: %v", filepath.Base(path), failure)
				}
			}()
			if j.file != nil {
				j.read, j.err = j.file.catchUp()
			}
			if j.file == nil || errors.Is(j.err, errRewritten) {
				j.file = r.newFile(path)
				if j.err = ctx.Err(); j.err == nil {
					j.read, j.err = j.file.catchUp()
				}
			}
			return nil
		})
	}
	_ = readers.Wait() // each job keeps its own error

	// Oldest first, so that what a fork copied is claimed by the original.
	slices.SortFunc(jobs, func(a, b *job) int { return a.file.log.updated.Compare(b.file.log.updated) })
	for _, j := range jobs {
		r.bytesRead += j.read
		delete(r.dormant, j.file.path)
		if j.old != nil && (j.file != j.old || j.err != nil) {
			changed[j.old.root()] = true
			r.drop(j.old)
		}
		if j.err != nil {
			r.fail(j.file.path, j.err)
			continue
		}
		if r.files[j.file.path] = j.file; j.file != j.old {
			fresh = append(fresh, j.file)
		}
		if r.claim(j.file); j.read > 0 {
			changed[j.file.root()] = true
		}
	}
	return fresh
}

func (r *reader) newFile(path string) *file {
	log := &Log{Unconfirmed: map[string]string{}}
	return &file{path: path, log: log, parse: r.Parser(path, log), whole: r.NeedsWholeStrings, changed: map[string]bool{}}
}

func (r *reader) claim(f *file) {
	for _, d := range f.log.unclaimed {
		old, claimed := r.claims[d.key]
		if claimed && (old.owner != f || d.tokens.Counted() <= old.tokens.Counted()) {
			continue
		}
		r.claims[d.key] = claim{f, d.tokens}
		f.tokens = f.tokens.Plus(d.tokens).Minus(old.tokens)
		if d.file != "" {
			f.changed[d.file] = true
		}
	}
	f.log.unclaimed = nil
}

func (r *reader) drop(files ...*file) {
	for _, f := range files {
		delete(r.files, f.path)
	}
	maps.DeleteFunc(r.claims, func(_ uint64, c claim) bool { return r.files[c.owner.path] != c.owner })
}

// relatives returns the dormant files of sessions that have woken. Each
// agent's paths hold at least the start of the session's id.
func (r *reader) relatives(woken []*file) map[string]bool {
	const idStart = 8
	due := map[string]bool{}
	for _, f := range woken {
		if id := f.root(); len(id) >= idStart && (f.log.Parent != "" || f.log.created.Before(r.since)) {
			for path := range r.dormant {
				if strings.Contains(path[len(r.dir):], id[:idStart]) {
					due[path] = true
				}
			}
		}
	}
	return due
}

// forget makes dormant, once in a while, the sessions that are no longer recent.
func (r *reader) forget() {
	if r.watch == nil || time.Since(r.walkedAt) < time.Hour {
		return
	}
	r.walkedAt, r.since = time.Now(), time.Now().Add(-session.Recent)
	recent := map[string]bool{}
	for _, f := range r.files {
		recent[f.root()] = recent[f.root()] || !f.info.ModTime().Before(r.since)
	}
	var old []*file
	for path, f := range r.files {
		if !recent[f.root()] {
			old, r.dormant[path] = append(old, f), true
			delete(r.reported, f.root())
		}
	}
	r.drop(old...)
}

func (r *reader) problem() error {
	if len(r.failures) > 0 {
		return r.failures[slices.Min(slices.Collect(maps.Keys(r.failures)))]
	}
	return cmp.Or(r.watch.problem(), r.unrecognised)
}
