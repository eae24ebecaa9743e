// Package opencodetest writes OpenCode stores, row by row as OpenCode 1 does,
// for tests and the benchmark.
package opencodetest

import (
	"database/sql"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"sync/atomic"
	"time"

	_ "modernc.org/sqlite" // the driver
)

// T is the part of testing.T that a store needs.
type T interface {
	Helper()
	Fatalf(format string, args ...any)
	Cleanup(func())
}

// Fields is a JSON object.
type Fields = map[string]any

const schema = `
CREATE TABLE IF NOT EXISTS session (id text PRIMARY KEY, parent_id text, directory text NOT NULL, title text NOT NULL,
	version text NOT NULL, time_created integer NOT NULL, time_updated integer NOT NULL);
CREATE TABLE IF NOT EXISTS message (id text PRIMARY KEY, session_id text NOT NULL,
	time_created integer NOT NULL, time_updated integer NOT NULL, data text NOT NULL);
CREATE TABLE IF NOT EXISTS part (id text PRIMARY KEY, message_id text NOT NULL, session_id text NOT NULL,
	time_created integer NOT NULL, time_updated integer NOT NULL, data text NOT NULL);
CREATE INDEX IF NOT EXISTS message_session_time_created_id_idx ON message (session_id, time_created, id);
CREATE INDEX IF NOT EXISTS part_message_id_id_idx ON part (message_id, id);
CREATE INDEX IF NOT EXISTS session_parent_idx ON session (parent_id);`

// Store is a real SQLite database in WAL mode.
type Store struct {
	t  T
	DB *sql.DB
	// Ago backdates the rows written from now on.
	Ago time.Duration
}

// Path is where OpenCode keeps its store under a home folder.
func Path(home string) string {
	return filepath.Join(home, ".local", "share", "opencode", "opencode.db")
}

// Open opens or creates the store at path.
func Open(t T, path string) *Store {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatalf("%v", err)
	}
	db, err := sql.Open("sqlite", path+"?_pragma=busy_timeout(5000)&_pragma=journal_mode(wal)&_pragma=synchronous(normal)")
	if err != nil {
		t.Fatalf("%v", err)
	}
	db.SetMaxOpenConns(1)
	t.Cleanup(func() { _ = db.Close() })
	s := &Store{t: t, DB: db}
	s.Exec("BEGIN;" + schema + "COMMIT")
	return s
}

// Exec runs a statement that must succeed.
func (s *Store) Exec(query string, args ...any) {
	s.t.Helper()
	if _, err := s.DB.Exec(query, args...); err != nil {
		s.t.Fatalf("%s: %v", query, err)
	}
}

func (s *Store) now() int64 { return time.Now().Add(-s.Ago).UnixMilli() }

var serial atomic.Int64

// newID rises with time, as OpenCode's ids do.
func newID(prefix string) string {
	return fmt.Sprintf("%s_%012x%08x", prefix, time.Now().UnixMilli(), serial.Add(1))
}

func (s *Store) encode(fields Fields) string {
	encoded, err := json.Marshal(fields)
	if err != nil {
		s.t.Fatalf("%v", err)
	}
	return string(encoded)
}

// Session is one conversation in a store.
type Session struct {
	store *Store
	ID    string
}

// Session starts a conversation.
func (s *Store) Session(id, title, dir string) Session {
	s.Exec(`INSERT INTO session VALUES (?1, NULL, ?2, ?3, '1.19.5', ?4, ?4)`, id, dir, title, s.now())
	return Session{s, id}
}

// Child starts a sub-agent's conversation.
func (c Session) Child(id string) Session {
	c.store.Exec(`INSERT INTO session SELECT ?1, id, directory, 'Sub-agent', version, ?2, ?2 FROM session WHERE id = ?3`, id, c.store.now(), c.ID)
	return Session{c.store, id}
}

// Step is one request to the model.
type Step struct {
	Session
	id      string
	created int64
}

func (c Session) message(role string) Step {
	step := Step{c, newID("msg"), c.store.now()}
	data := c.store.encode(Fields{"role": role, "time": Fields{"created": step.created}})
	c.store.Exec(`INSERT INTO message VALUES (?1, ?2, ?3, ?3, ?4)`, step.id, c.ID, step.created, data)
	return step
}

// Prompt adds the user's message.
func (c Session) Prompt() Session {
	c.message("user").Text("Fix the cart total")
	return c
}

// Note adds a message that a plugin shows to the user and keeps from the model.
func (c Session) Note() {
	c.message("user").Part(Fields{"type": "text", "text": "Pruned", "ignored": true})
}

// Step adds an assistant's message that is still in flight.
func (c Session) Step() Step { return c.message("assistant") }

// Part adds a part to the step.
func (s Step) Part(part Fields) Step {
	s.store.Exec(`INSERT INTO part VALUES (?1, ?2, ?3, ?4, ?4, ?5)`, newID("prt"), s.id, s.ID, s.store.now(), s.store.encode(part))
	return s
}

// Text adds what the model said.
func (s Step) Text(text string) Step { return s.Part(Fields{"type": "text", "text": text}) }

// Tool adds a tool call in the given state.
func (s Step) Tool(name string, state Fields) Step {
	return s.Part(Fields{"type": "tool", "tool": name, "state": state})
}

// End completes the step with the given fields.
func (s Step) End(fields Fields) {
	fields["role"], fields["modelID"] = "assistant", "mock-1"
	fields["time"] = Fields{"created": s.created, "completed": s.store.now()}
	s.store.Exec(`UPDATE message SET data = ?, time_updated = ? WHERE id = ?`, s.store.encode(fields), s.store.now(), s.id)
}

// Finish completes the step for a reason, having used that many input tokens.
func (s Step) Finish(reason string, tokens int) {
	s.End(Fields{"finish": reason, "tokens": Fields{"input": tokens}})
}

// Fail completes the step with an HTTP error from the provider.
func (s Step) Fail(status int) {
	s.End(Fields{"error": Fields{"name": "APIError", "data": Fields{"statusCode": status, "message": "The server had an error"}}})
}
