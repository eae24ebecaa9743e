package opencode

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"time"

	"dogwatch/backend/agent"
	"dogwatch/backend/session"
)

const (
	// A session whose turn is over can still be deleted or get its title, which
	// comes from a slower request of its own. One that ended well is looked at
	// for lateTitle; one with an alarm, for as long as it is followed.
	lateTitle = 2 * time.Minute
	// When more than fewToSweep are, they are looked at only every sweepEvery,
	// so that they do not delay the news of those at work.
	fewToSweep = 16
	sweepEvery = time.Second
)

// reader finds new records by rowid, and records that are updated in place by
// looking again at the sessions that are not at rest. No column that says when
// a row changed has an index, so nothing here grows with the size of the store.
type reader struct {
	path  string
	since time.Time
	db    *database

	dataVersion, schemaVersion int64
	// newest is the last row seen in each layout's table of messages.
	newest    map[*layout]position
	family    family
	sweptAt   time.Time
	sweepOwed bool
	rowsRead  int
}

func newReader(path string, since time.Time) *reader {
	return &reader{path: path, since: since, family: family{}}
}

func (r *reader) Close() error {
	if r.db == nil {
		return nil
	}
	db := r.db
	r.db = nil
	return db.close()
}

func (r *reader) Read(ctx context.Context) (delta agent.Delta, err error) {
	if err = r.connect(ctx); err == nil {
		err = r.db.snapshot(func() (err error) {
			delta, err = r.readChanges(ctx)
			return err
		})
	}
	if err != nil {
		r.newest = nil // a read that broke off may have skipped something
		return agent.Delta{}, errors.Join(explain(err), r.Close())
	}
	for i := range delta.Changed {
		delta.Changed[i].Store = r.path
	}
	return delta, r.family.damage()
}

// connect opens the store anew whenever its main file has changed. An open
// connection would go on reading a replaced file, and pages cached from a ruined one.
func (r *reader) connect(ctx context.Context) error {
	file, err := os.Stat(r.path)
	if err != nil {
		return err
	}
	if r.db != nil {
		old := r.db.file
		if os.SameFile(file, old) && file.Size() == old.Size() && file.ModTime().Equal(old.ModTime()) {
			return nil
		}
		if err := r.Close(); err != nil {
			return err
		}
	}
	if isBeingCreated(r.path, file) {
		return errUnrecognised
	}
	r.db, err = openDatabase(ctx, r.path, file, &r.rowsRead)
	return err
}

// isBeingCreated reports whether a store has no tables yet, in its file or its
// log. It must then not be opened at all: its maker has yet to turn it to WAL,
// which fails if a reader holds it, and OpenCode 2 exits on that.
func isBeingCreated(path string, file os.FileInfo) bool {
	const onePage = 4096
	log, err := os.Stat(path + "-wal")
	return (file.Size() == 0 || file.Size() == onePage) && (err != nil || log.Size() == 0)
}

func (r *reader) readChanges(ctx context.Context) (agent.Delta, error) {
	var dataVersion, schemaVersion int64
	if err := r.db.one("PRAGMA data_version", nil, &dataVersion); err != nil {
		return agent.Delta{}, err
	}
	if r.db.layouts != nil && dataVersion == r.dataVersion && (!r.sweepOwed || time.Since(r.sweptAt) < sweepEvery) {
		return agent.Delta{}, nil
	}
	if err := r.db.one("PRAGMA schema_version", nil, &schemaVersion); err != nil {
		return agent.Delta{}, err
	}
	if schemaVersion != r.schemaVersion {
		r.newest = nil
	}
	if r.newest == nil || r.db.layouts == nil {
		if err := r.db.detectLayouts(); err != nil {
			return agent.Delta{}, err
		}
	}
	r.dataVersion, r.schemaVersion = dataVersion, schemaVersion

	if !r.since.IsZero() && r.newest != nil {
		r.since = later(r.since, time.Now().Add(-session.Recent))
		r.family.forget(r.since)
	}
	ids, complete, err := r.withNewRecords()
	if err == nil && !complete {
		ids, err = r.startOver()
	}
	if err != nil {
		return agent.Delta{}, err
	}
	return r.family.refresh(ctx, r.db, append(ids, r.unsettled()...), complete)
}

// unsettled returns the sessions whose rows may have been updated in place.
func (r *reader) unsettled() []string {
	var atWork, over []string
	for id, t := range r.family {
		switch outcome := t.now.standing(t.header); {
		case outcome.Grace > 0, t.now.inFlight, outcome.Turn == session.TurnOpen:
			atWork = append(atWork, id)
		case outcome.Turn != session.TurnCompleted && outcome.Turn != session.TurnAborted, time.Since(t.changedAt) < lateTitle:
			over = append(over, id)
		}
	}
	if r.sweepOwed = len(over) > fewToSweep && time.Since(r.sweptAt) < sweepEvery; r.sweepOwed {
		return atWork
	}
	r.sweptAt = time.Now()
	return append(atWork, over...)
}

// withNewRecords returns the sessions that have gained rows. The answer is not
// complete if the last row seen has gone, as SQLite then uses its rowid again.
func (r *reader) withNewRecords() (ids []string, complete bool, err error) {
	if r.newest == nil {
		return nil, false, nil
	}
	for _, l := range r.db.layouts {
		seen := r.newest[l]
		intact := seen == position{}
		query := fmt.Sprintf(`SELECT rowid, id, session_id FROM %s WHERE rowid >= ? ORDER BY rowid`, l.messages)
		err := r.db.each(query, []any{seen.order}, func(rows *sql.Rows) error {
			var row position
			var id string
			err := rows.Scan(&row.order, &row.id, &id)
			if row == seen {
				intact = true
			} else {
				ids, r.newest[l] = append(ids, id), row
			}
			return err
		})
		if err != nil || !intact {
			return nil, false, err
		}
	}
	return ids, true, nil
}

// startOver returns every session that is recent or was being followed, and has them read whole.
func (r *reader) startOver() ([]string, error) {
	ids := slices.Collect(maps.Keys(r.family))
	for _, t := range r.family {
		t.layout = nil
	}
	r.newest = map[*layout]position{}
	for _, l := range r.db.layouts {
		var row position
		err := r.db.one(fmt.Sprintf(`SELECT rowid, id FROM %s ORDER BY rowid DESC LIMIT 1`, l.messages), nil, &row.order, &row.id)
		if err != nil && !errors.Is(err, sql.ErrNoRows) {
			return nil, err
		}
		r.newest[l] = row
		recent, err := r.db.ids(fmt.Sprintf(`
			SELECT id FROM %s AS s
			WHERE time_updated >= ?1 OR EXISTS (SELECT 1 FROM %s WHERE session_id = s.id AND time_created >= ?1)`,
			l.sessions, l.messages), r.since.UnixMilli())
		if err != nil {
			return nil, err
		}
		ids = append(ids, recent...)
	}
	return ids, nil
}
