// Package store keeps sessions and events in SQLite.
package store

import (
	"database/sql"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"time"

	"dogwatch/backend/agent"
	"dogwatch/backend/session"
	"dogwatch/backend/sqlitefile"
)

// A migration that has been released is never edited; a change is a new file.
//
//go:embed migrations/*.sql
var migrations embed.FS

// Store is the daemon's database. Only the daemon opens it.
type Store struct{ db *sql.DB }

// Open opens or creates the store, and brings it up to this version's format.
func Open(path string) (*Store, error) {
	// With WAL, NORMAL survives any crash of ours without an fsync on the way to each alarm.
	db, err := sql.Open("sqlite", sqlitefile.URI(path,
		"_pragma=busy_timeout(1000)&_pragma=journal_mode(wal)&_pragma=synchronous(normal)&_txlock=immediate"))
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(1)
	s := &Store{db}
	if err := s.migrate(migrations); err != nil {
		return nil, errors.Join(fmt.Errorf("cannot open %s: %w", path, err), db.Close())
	}
	return s, nil
}

// Close closes the store.
func (s *Store) Close() error { return s.db.Close() }

// migrate applies each missing migration, and its version number, in one transaction.
func (s *Store) migrate(files fs.FS) error {
	names, err := fs.Glob(files, "migrations/*.sql")
	if err != nil {
		return err
	}
	var version int
	if err := s.db.QueryRow("PRAGMA user_version").Scan(&version); err != nil {
		return err
	}
	if version > len(names) {
		return fmt.Errorf("a newer Dogwatch wrote it (format %d; this one reads up to %d)", version, len(names))
	}
	for ; version < len(names); version++ {
		script, err := fs.ReadFile(files, names[version])
		if err == nil {
			err = s.transact(func(tx *sql.Tx) error {
				_, err := tx.Exec(fmt.Sprintf("%s\nPRAGMA user_version = %d", script, version+1))
				return err
			})
		}
		if err != nil {
			return fmt.Errorf("%s: %w", names[version], err)
		}
	}
	return nil
}

func (s *Store) transact(write func(*sql.Tx) error) error {
	tx, err := s.db.Begin()
	if err != nil {
		return err
	}
	defer tx.Rollback() //nolint:errcheck // it does nothing after a commit
	if err := write(tx); err != nil {
		return err
	}
	return tx.Commit()
}

// Batch is changes that are committed together or not at all.
type Batch struct {
	Sessions []Record
	Removed  []string
	// Events without an id are given one.
	Events []session.Event
	Watch  *Watch
}

// Commit writes a batch.
func (s *Store) Commit(batch Batch) error {
	return s.transact(func(tx *sql.Tx) error {
		for _, id := range batch.Removed {
			if _, err := tx.Exec(`DELETE FROM sessions WHERE id = ?`, id); err != nil {
				return err
			}
		}
		for _, record := range batch.Sessions {
			if err := putSession(tx, record); err != nil {
				return err
			}
		}
		for i := range batch.Events {
			if err := putEvent(tx, &batch.Events[i]); err != nil {
				return err
			}
		}
		if batch.Watch == nil {
			return nil
		}
		state, err := json.Marshal(batch.Watch)
		if err == nil {
			_, err = tx.Exec(`REPLACE INTO watch VALUES (1, ?)`, string(state))
		}
		return err
	})
}

// Watch is what the daemon remembers of the watch itself.
type Watch struct {
	FirstRun time.Time `json:"first_run"`
	// AliveAt is a moment at which the daemon was known to be watching.
	AliveAt    time.Time  `json:"alive_at"`
	Muted      bool       `json:"muted"`
	MutedUntil time.Time  `json:"muted_until,omitzero"`
	Locations  []Location `json:"locations"`
}

// Location is a place for agents' stores that a client has named.
type Location struct {
	agent.Location
	NamedAt time.Time `json:"named_at"`
}

// Watch returns the last one committed, or the zero value.
func (s *Store) Watch() (watch Watch, err error) {
	var state []byte
	if err := s.db.QueryRow(`SELECT state FROM watch`).Scan(&state); errors.Is(err, sql.ErrNoRows) {
		return watch, nil
	} else if err != nil {
		return watch, err
	}
	return watch, json.Unmarshal(state, &watch)
}

// collect returns every row of a query, and never a nil list.
func collect[Row any](s *Store, scan func(*sql.Rows) (Row, error), query string, args ...any) ([]Row, error) {
	rows, err := s.db.Query(query, args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	all := []Row{}
	for rows.Next() {
		row, err := scan(rows)
		if err != nil {
			return nil, err
		}
		all = append(all, row)
	}
	return all, rows.Err()
}

func toMicros(t time.Time) int64 {
	if t.IsZero() {
		return 0
	}
	return t.UnixMicro()
}

func fromMicros(micros int64) time.Time {
	if micros == 0 {
		return time.Time{}
	}
	return time.UnixMicro(micros).UTC()
}
