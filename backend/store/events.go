package store

import (
	"database/sql"
	"slices"
	"strings"

	"dogwatch/backend/session"
)

const eventColumns = `id, key, session_id, time, kind, severity, cause, message, title, dir, acked, resolved, seen_at, announced_at`

func putEvent(tx *sql.Tx, e *session.Event) error {
	return tx.QueryRow(`REPLACE INTO events (`+eventColumns+`, open)
		VALUES (coalesce(nullif(?1, 0), (SELECT id FROM events WHERE key = ?2)), ?2, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING id`,
		e.ID, e.Key, e.SessionID, toMicros(e.Time), e.Kind, e.Severity, e.Cause, e.Message, e.Title, e.Dir,
		e.Acked, e.Resolved, toMicros(e.SeenAt), toMicros(e.AnnouncedAt), e.Open(),
	).Scan(&e.ID)
}

// events returns those that match, oldest first; with last above 0, only that many of the newest.
func (s *Store) events(last int, where string, args ...any) ([]session.Event, error) {
	if last <= 0 {
		last = -1
	}
	events, err := collect(s, func(rows *sql.Rows) (e session.Event, err error) {
		var at, seenAt, announcedAt int64
		err = rows.Scan(&e.ID, &e.Key, &e.SessionID, &at, &e.Kind, &e.Severity, &e.Cause, &e.Message, &e.Title, &e.Dir,
			&e.Acked, &e.Resolved, &seenAt, &announcedAt)
		e.Time, e.SeenAt, e.AnnouncedAt = fromMicros(at), fromMicros(seenAt), fromMicros(announcedAt)
		return e, err
	}, `SELECT `+eventColumns+` FROM events WHERE `+where+` ORDER BY id DESC LIMIT ?`, append(args, last)...)
	slices.Reverse(events)
	return events, err
}

// Events returns the timeline.
func (s *Store) Events(f session.Filter) ([]session.Event, error) {
	where, args := []string{"id > ?"}, []any{f.AfterID}
	narrow := func(applies bool, condition string, arg any) {
		if applies {
			where, args = append(where, condition), append(args, arg)
		}
	}
	narrow(f.SessionID != "", "session_id = ?", f.SessionID)
	narrow(!f.Since.IsZero(), "time >= ?", toMicros(f.Since))
	narrow(!f.Until.IsZero(), "time <= ?", toMicros(f.Until))
	narrow(f.Unacked, "open AND acked = ?", false)
	return s.events(f.Last, strings.Join(where, " AND "), args...)
}

// EventByID returns a list of the one event, or an empty one.
func (s *Store) EventByID(id int64) ([]session.Event, error) { return s.events(1, "id = ?", id) }

// EventByKey returns a list of the one event, or an empty one.
func (s *Store) EventByKey(key string) ([]session.Event, error) { return s.events(1, "key = ?", key) }

// Unresolved returns a session's alarms and notices whose condition has not passed.
func (s *Store) Unresolved(sessionID string) ([]session.Event, error) {
	return s.events(0, "session_id = ? AND severity != ? AND NOT resolved", sessionID, session.Log)
}

// Alerts returns all open alarms and notices, and that many of the latest settled ones.
func (s *Store) Alerts(settled int) ([]session.Event, error) {
	return s.events(0, `id IN (
		SELECT id FROM events WHERE open UNION ALL
		SELECT * FROM (SELECT id FROM events WHERE NOT open AND severity != ? ORDER BY id DESC LIMIT ?))`, session.Log, settled)
}
