package store

import (
	"database/sql"
	"encoding/json"
	"time"

	"dogwatch/backend/session"
)

// Record is a session, and the daemon's own account of the evidence behind it.
type Record struct {
	View     session.Session
	Evidence json.RawMessage
}

func putSession(tx *sql.Tx, record Record) error {
	view, err := json.Marshal(record.View)
	if err == nil {
		_, err = tx.Exec(`REPLACE INTO sessions VALUES (?, ?, ?, ?, ?)`,
			record.View.ID, toMicros(record.View.UpdatedAt), record.View.Running(), string(view), string(record.Evidence))
	}
	return err
}

func (s *Store) records(where string, args ...any) ([]Record, error) {
	return collect(s, func(rows *sql.Rows) (record Record, err error) {
		var view, evidence []byte
		if err := rows.Scan(&view, &evidence); err != nil {
			return record, err
		}
		record.Evidence = evidence
		return record, json.Unmarshal(view, &record.View)
	}, `SELECT view, evidence FROM sessions WHERE `+where, args...)
}

// Current returns the sessions that are running, have an open event or were active since the given time.
func (s *Store) Current(since time.Time) ([]Record, error) {
	return s.records(`running OR updated_at >= ? OR id IN (SELECT session_id FROM events WHERE open)`, toMicros(since))
}

// WithPrefix returns the sessions whose ids start with prefix.
func (s *Store) WithPrefix(prefix string) ([]Record, error) {
	return s.records(`id >= ?1 AND substr(id, 1, length(?1)) = ?1`, prefix)
}

// Rename gives a session, and its events, another id.
func (s *Store) Rename(id, to string) error {
	return s.transact(func(tx *sql.Tx) error {
		if _, err := tx.Exec(`UPDATE sessions SET id = ?2, view = json_set(view, '$.id', ?2) WHERE id = ?1`, id, to); err != nil {
			return err
		}
		_, err := tx.Exec(`UPDATE events SET session_id = ?2 WHERE session_id = ?1`, id, to)
		return err
	})
}
