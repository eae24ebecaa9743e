package opencode

import (
	"database/sql"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"time"
)

// layout is one version's tables.
type layout struct {
	sessions, messages string
	// header selects a session's row, and the time of its latest message.
	header string
	// stamp selects three numbers that change with any record from a position on.
	stamp   string
	records func(db *database, id string, from position) ([]record, error)
}

// header is a session's own row.
type header struct {
	layout                      *layout
	parent, dir, title, version string
	created                     time.Time
	busy                        bool
}

// marksShellStart reports whether a running command is known to look different
// from one that awaits permission. In 1.2 it is not.
func (h header) marksShellStart() bool {
	var major, minor int
	_, _ = fmt.Sscanf(h.version, "%d.%d", &major, &minor)
	return major != 1 || minor > 2
}

// readHeader finds a session. One that was migrated is in both versions'
// tables, and either version may have gone on with it: the later one counts,
// and of equals the original, since the copy loses details of errors.
func readHeader(db *database, id string) (best header, err error) {
	latest := int64(-1)
	for _, l := range db.layouts {
		var parent, title sql.NullString
		var created int64
		var last sql.NullInt64
		h := header{layout: l}
		err := db.one(l.header, []any{id}, &parent, &h.dir, &title, &h.version, &created, &h.busy, &last)
		if errors.Is(err, sql.ErrNoRows) {
			continue
		} else if err != nil {
			return best, err
		}
		h.parent, h.title, h.created = parent.String, title.String, time.UnixMilli(created).UTC()
		if last.Int64 > latest {
			best, latest = h, last.Int64
		}
	}
	return best, nil
}

// thread is one session, an agent's or a sub-agent's, as far as it has been read.
type thread struct {
	header
	id string
	// Only the latest reply is still updated in place. So all before it is
	// folded into final once, and reading resumes at from.
	final tally
	from  position
	stamp [3]float64

	now       tally
	files     map[string]bool
	changedAt time.Time
}

// refresh reads what has changed, and reports whether anything had.
func (t *thread) refresh(db *database, h header) (bool, error) {
	changed := h != t.header
	if h.layout != t.layout {
		*t = thread{id: t.id, files: map[string]bool{}}
	}
	t.header = h
	if t.from.id != "" { // else it is to be read whole in any case
		if stamp, err := t.readStamp(db); err != nil || stamp == t.stamp {
			return changed, err
		}
	}
	records, err := h.layout.records(db, t.id, t.from)
	if err != nil {
		return false, err
	}
	if t.from.id != "" && (len(records) == 0 || records[0].position != t.from) {
		t.layout = nil // an undo has removed records, so start again
		return t.refresh(db, h)
	}

	lastReply := 0
	for i, r := range slices.Backward(records) {
		if r.role == reply {
			lastReply = i
			break
		}
	}
	t.now = t.final
	for i, r := range records {
		if i == lastReply {
			t.final, t.from = t.now, r.position
		}
		t.now.add(r, h)
		t.addFiles(r)
	}
	t.stamp, err = t.readStamp(db)
	return true, err
}

func (t *thread) readStamp(db *database) (stamp [3]float64, err error) {
	err = db.one(t.layout.stamp, []any{t.id, t.from.order}, &stamp[0], &stamp[1], &stamp[2])
	return stamp, err
}

func (t *thread) addFiles(r record) {
	if r.created.Before(t.created) {
		return // changed by the session that this one was forked from
	}
	for _, file := range r.files {
		if !filepath.IsAbs(file) && !path.IsAbs(file) {
			file = filepath.Join(t.dir, file)
		}
		t.files[filepath.Clean(file)] = true
	}
}
