package store

import (
	"io/fs"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"dogwatch/backend/session"
)

func open(t *testing.T, path string) *Store {
	t.Helper()
	s, err := Open(path)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = s.Close() })
	return s
}

func alarm(key string) session.Event {
	at := time.Date(2027, 1, 2, 12, 0, 0, 1000, time.UTC)
	return session.Event{
		Key: key, SessionID: "it's 100%", Time: at, SeenAt: at, Kind: session.KindInterrupted, Severity: session.Alarm,
		Cause: session.CauseAuth, Message: "'; DROP TABLE events; --", Title: "修复", Dir: "/shop",
	}
}

func commit(t *testing.T, s *Store, events ...session.Event) []session.Event {
	t.Helper()
	if err := s.Commit(Batch{Events: events}); err != nil {
		t.Fatal(err)
	}
	return events
}

func TestEventsKeepEveryFieldAndOneIDForEachKey(t *testing.T) {
	path := filepath.Join(t.TempDir(), "odd ?#% name.db")
	first := commit(t, open(t, path), alarm("a"), alarm("b"))
	s := open(t, path)
	again := commit(t, s, alarm("a"))
	got, err := s.Events(session.Filter{SessionID: "it's 100%"})
	if err != nil || len(got) != 2 || got[0] != first[0] || got[1] != first[1] || again[0].ID != first[0].ID {
		t.Errorf("got %+v, %v; want %+v", got, err, first)
	}
}

func TestOldOpenAlarmIsNeverCrowdedOut(t *testing.T) {
	s := open(t, filepath.Join(t.TempDir(), "db"))
	events := []session.Event{alarm("open"), alarm("b"), alarm("c"), alarm("d")}
	events[1].Acked, events[2].Acked, events[3].Resolved = true, true, true
	commit(t, s, events...)
	if got, err := s.Alerts(1); err != nil || len(got) != 2 || got[0].Key != "open" || got[1].Key != "d" {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestMigrations(t *testing.T) {
	path := filepath.Join(t.TempDir(), "db")
	s := open(t, path)
	commit(t, s, alarm("kept"))
	future := fstest.MapFS{}
	names, _ := fs.Glob(migrations, "migrations/*.sql")
	for _, name := range names {
		future[name] = &fstest.MapFile{Data: []byte("applied already, so never run")}
	}

	future["migrations/999_next.sql"] = &fstest.MapFile{Data: []byte("DELETE FROM events; SELECT * FROM nowhere;")}
	if err := s.migrate(future); err == nil {
		t.Fatal("a broken migration passed")
	}
	future["migrations/999_next.sql"].Data = []byte("ALTER TABLE events ADD COLUMN host TEXT;")
	if err := s.migrate(future); err != nil {
		t.Fatal(err)
	}
	if got, err := s.EventByKey("kept"); err != nil || len(got) != 1 {
		t.Errorf("got %+v, %v", got, err)
	}
	if _, err := Open(path); err == nil || !strings.Contains(err.Error(), "a newer Dogwatch wrote it") {
		t.Errorf("opening a newer format gave %v", err)
	}
}
