package opencode

import (
	"database/sql"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"dogwatch/backend/agent"
	"dogwatch/backend/session"
)

type expected struct {
	Sessions     int
	Accept       []string
	Tokens       session.Tokens
	FilesChanged int `json:"files_changed"`
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// eachRecording loads a recording into a scratch home, and passes its open database.
func eachRecording(t *testing.T, test func(t *testing.T, home string, db *sql.DB, want expected)) {
	dumps, _ := filepath.Glob("testdata/*/home/.local/share/opencode/*.sql")
	if len(dumps) == 0 {
		t.Fatal("no recordings")
	}
	for _, dump := range dumps {
		name := strings.Split(filepath.ToSlash(dump), "/")[1]
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var want expected
			labels, err := os.ReadFile(filepath.Join("testdata", name, "expected.json"))
			must(t, err)
			must(t, json.Unmarshal(labels, &want))
			script, err := os.ReadFile(dump)
			must(t, err)

			home := t.TempDir()
			dir := filepath.Join(home, ".local", "share", "opencode")
			must(t, os.MkdirAll(dir, 0o755))
			db, err := sql.Open("sqlite", filepath.Join(dir, strings.TrimSuffix(filepath.Base(dump), ".sql"))+"?_pragma=journal_mode(wal)&_pragma=synchronous(off)")
			must(t, err)
			db.SetMaxOpenConns(1)
			t.Cleanup(func() { must(t, db.Close()) })
			_, err = db.Exec(string(script))
			must(t, err)
			test(t, home, db, want)
		})
	}
}

func noEnv(string) string { return "" }

func turnOf(c session.Conversation) string {
	return strings.TrimSuffix(string(c.Turn)+"/"+string(c.Cause), "/")
}

func (want expected) check(t *testing.T, conversations []session.Conversation) {
	t.Helper()
	if len(conversations) != want.Sessions {
		t.Fatalf("got %d sessions, want %d", len(conversations), want.Sessions)
	}
	var tokens session.Tokens
	files := 0
	for _, c := range conversations {
		tokens, files = tokens.Plus(c.Tokens), files+c.FilesChanged
	}
	latest := slices.MaxFunc(conversations, func(a, b session.Conversation) int { return a.UpdatedAt.Compare(b.UpdatedAt) })
	if !slices.Contains(want.Accept, turnOf(latest)) || tokens != want.Tokens || files != want.FilesChanged {
		t.Errorf("got %s, %+v and %d files; want %+v", turnOf(latest), tokens, files, want)
	}
}

func TestRecordings(t *testing.T) {
	eachRecording(t, func(t *testing.T, home string, db *sql.DB, want expected) {
		conversations, sources := agent.Set{Agent}.Scan(t.Context(), locate(noEnv, home), time.Time{})
		if broken := agent.Broken(sources); len(broken) > 0 {
			t.Fatal(broken)
		}
		want.check(t, conversations)
		t.Run("replayed", func(t *testing.T) { replay(t, db, want) })
	})
}

// replay writes a recording's messages again one at a time, each first in
// flight and then final, under a reader that keeps up. That reader must end
// where a fresh one does, and believe no failure in a recording that has none.
func replay(t *testing.T, db *sql.DB, want expected) {
	exec := func(format string, args ...any) {
		t.Helper()
		_, err := db.Exec(fmt.Sprintf(format, args...))
		must(t, err)
	}
	var path string
	must(t, db.QueryRow(`SELECT file FROM pragma_database_list`).Scan(&path))
	counts := map[string]int{}
	tables := []string{"message", "session_message"}
	for _, table := range tables {
		var n int
		if db.QueryRow(`SELECT count(*) FROM `+table).Scan(&n) == nil {
			counts[table] = n
			exec(`CREATE TEMP TABLE all_%s AS SELECT * FROM %[1]s ORDER BY rowid; DELETE FROM %[1]s`, table)
		}
	}
	live := follow(t, path)
	for _, table := range tables {
		for row := 1; row <= counts[table]; row++ {
			exec(`INSERT INTO %s SELECT * FROM all_%[1]s WHERE rowid = %d`, table, row)
			exec(`UPDATE %s SET data = json_remove(data, '$.time.completed', '$.finish', '$.error', '$.tokens') WHERE rowid = %d AND data ->> 'outcome' IS NULL`, table, row)
			live.read()
			exec(`UPDATE %s SET data = (SELECT data FROM all_%[1]s WHERE rowid = %d) WHERE rowid = %[2]d`, table, row)
			for _, c := range live.read() {
				everFails := want.Accept[0] != "completed" || strings.Contains(t.Name(), "fail_then")
				if c.Turn == session.TurnInterrupted && c.Grace == 0 && !everFails {
					t.Errorf("a false alarm at row %d: %+v", row, c.Outcome)
				}
			}
		}
	}
	want.check(t, live.read())
}
