package opencode

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"dogwatch/backend/agent"
	"dogwatch/backend/agent/opencode/opencodetest"
	"dogwatch/backend/session"
)

type fields = opencodetest.Fields

// follower keeps what a reader has reported.
type follower struct {
	*reader
	t     *testing.T
	known map[string]session.Conversation
}

func follow(t *testing.T, path string) follower {
	f := follower{newReader(path, time.Time{}), t, map[string]session.Conversation{}}
	t.Cleanup(func() { must(t, f.Close()) })
	return f
}

func (f follower) read() []session.Conversation {
	f.t.Helper()
	delta, err := f.Read(f.t.Context())
	must(f.t, err)
	for _, c := range delta.Changed {
		f.known[c.ID] = c
	}
	for _, id := range delta.Deleted {
		delete(f.known, id)
	}
	return slices.Collect(maps.Values(f.known))
}

func newStore(t *testing.T) (*opencodetest.Store, follower) {
	path := filepath.Join(t.TempDir(), "a #1 100%.db")
	return opencodetest.Open(t, path), follow(t, path)
}

func TestOutcomes(t *testing.T) {
	cut := func(c opencodetest.Session, times int) {
		for range times {
			c.Step().Text("The total").Finish("unknown", 0)
		}
	}
	done := fields{"status": "completed"}
	for name, c := range map[string]struct {
		write func(opencodetest.Session)
		want  string
		grace time.Duration
	}{
		"one cut waits for a retry": {func(c opencodetest.Session) { cut(c, 1) }, "interrupted/truncated", 2 * time.Second},
		"two cuts and a retry":      {func(c opencodetest.Session) { cut(c, 2); c.Step() }, "open", 0},
		"the third cut":             {func(c opencodetest.Session) { cut(c, 3) }, "interrupted/truncated", 0},
		"a retry after three":       {func(c opencodetest.Session) { cut(c, 3); c.Step() }, "interrupted/truncated", 0},
		"a tool call after three":   {func(c opencodetest.Session) { cut(c, 3); c.Step().Tool("read", fields{"status": "running"}) }, "open", 0},
		"cuts that are not in a row": {func(c opencodetest.Session) {
			cut(c, 2)
			c.Step().Tool("read", done).Finish("tool-calls", 1)
			cut(c, 2)
			c.Step()
		}, "open", 0},
		"unknown with a tool is a step": {func(c opencodetest.Session) { c.Step().Tool("read", done).Finish("unknown", 1) }, "open", 0},
		"the user's own command":        {func(c opencodetest.Session) { c.Step().Tool("bash", done).End(fields{}) }, "completed", 2 * time.Second},
		"a plugin's note": {func(c opencodetest.Session) {
			c.Step().Text("Done").Finish("stop", 1)
			c.Note()
		}, "completed", 0},
		"rate limit":               {func(c opencodetest.Session) { c.Step().Fail(429) }, "interrupted/rate_limit", 0},
		"a finish from the future": {func(c opencodetest.Session) { c.Step().Text("Hi").Finish("handed-over", 1) }, "unknown", 0},
		"a refusal with feedback goes on": {func(c opencodetest.Session) {
			text := "The user rejected permission to use this specific tool call with the following feedback: use rg"
			c.Step().Tool("bash", fields{"status": "error", "error": text}).Finish("tool-calls", 1)
		}, "open", 0},
		"a failure with a prompt queued behind it": {func(c opencodetest.Session) {
			step := c.Step()
			c.Prompt()
			time.Sleep(2 * time.Millisecond)
			step.Fail(500)
		}, "interrupted/upstream_error", 2 * time.Second},
		"a sub-agent's failure is its parent's business": {func(c opencodetest.Session) { c.Step(); c.Child("child").Prompt().Step().Fail(500) }, "open", 0},
		"unless it is cut off for ever":                  {func(c opencodetest.Session) { c.Step(); cut(c.Child("child").Prompt(), 3) }, "interrupted/truncated", 0},
	} {
		t.Run(name, func(t *testing.T) {
			store, live := newStore(t)
			c.write(store.Session("ses", "Shop", "/shop").Prompt())
			if got := live.read(); len(got) != 1 || turnOf(got[0]) != c.want || got[0].Grace != c.grace {
				t.Errorf("got %+v, want %s with a grace of %s", got, c.want, c.grace)
			}
		})
	}
}

func TestARunOfCutsIsOneIncident(t *testing.T) {
	store, live := newStore(t)
	c := store.Session("ses", "Shop", "/shop").Prompt()
	records := map[string]bool{}
	for range 5 {
		c.Step().Finish("unknown", 0)
		records[live.read()[0].Record] = true
	}
	c.Step().Fail(500)
	if records[live.read()[0].Record] = true; len(records) != 1 {
		t.Errorf("got the incidents %v, want one", records)
	}
}

func TestATurnAfterAKilledOneStartsAnew(t *testing.T) {
	store, live := newStore(t)
	store.Ago = time.Hour
	c := store.Session("ses", "Shop", "/shop").Prompt()
	c.Step()
	store.Ago = 0
	c.Prompt().Step().Text("Done").Finish("stop", 1)
	if got := live.read()[0]; got.UpdatedAt.Sub(got.PromptedAt) > 30*time.Minute {
		t.Errorf("the turn is said to have begun at %s", got.PromptedAt)
	}
}

func TestWorkDoesNotGrowWithTheStore(t *testing.T) {
	rowsFor := func(size int) (atRest, afterFailure int) {
		store, live := newStore(t)
		store.Ago = time.Hour
		store.Exec("BEGIN")
		long := store.Session("long", "Long", "/shop").Prompt()
		for i := range size {
			store.Session(fmt.Sprint("old", i), "Old", "/shop").Prompt().Step().Text("Done").Finish("stop", 1)
			long.Step().Tool("read", fields{"status": "completed"}).Finish("tool-calls", 1)
		}
		store.Exec("COMMIT")
		store.Ago = 0
		step := long.Step()
		live.read()

		before := live.rowsRead
		live.read()
		atRest = live.rowsRead - before
		step.Fail(500)
		before = live.rowsRead
		if live.read(); live.known["long"].Turn != session.TurnInterrupted || live.known["long"].Tokens.Input != int64(size) {
			t.Fatalf("got %+v", live.known["long"])
		}
		return atRest, live.rowsRead - before
	}
	smallRest, small := rowsFor(2)
	largeRest, large := rowsFor(100)
	if smallRest != 1 || largeRest != 1 || large != small {
		t.Errorf("at rest it read %d and %d rows, want only the data version; for a change %d and %d, want the same", smallRest, largeRest, small, large)
	}
}

func TestUndoThenFailureIsSeenThoughRowidsAreReused(t *testing.T) {
	store, live := newStore(t)
	store.Ago = time.Hour
	c := store.Session("ses", "Shop", "/shop").Prompt()
	c.Step().Text("Done").Finish("stop", 7)
	live.read()
	store.Ago = 0
	store.Exec("DELETE FROM message")
	c.Prompt().Step().Fail(500)
	if got := live.read()[0]; got.Turn != session.TurnInterrupted || got.Tokens.Input != 0 {
		t.Errorf("got %+v", got)
	}
}

func TestLateTitleAndDeletion(t *testing.T) {
	store, live := newStore(t)
	store.Session("ses", "New session", "/shop").Prompt().Step().Fail(401)
	live.read()
	store.Exec("UPDATE session SET title = ?", "Shop\x1b]0;owned\a \u202etask\n")
	if got := live.read()[0].Title; got != "Shop task" {
		t.Errorf("got the title %q", got)
	}
	store.Exec("DELETE FROM session")
	if got := live.read(); len(got) != 0 {
		t.Errorf("got %+v", got)
	}
}

func TestBadStoresAreErrorsThatNameTheCause(t *testing.T) {
	rewrite := func(change func([]byte) []byte) func(*opencodetest.Store, string) {
		return func(store *opencodetest.Store, path string) {
			store.Exec("PRAGMA wal_checkpoint(TRUNCATE)")
			must(t, store.DB.Close())
			content, err := os.ReadFile(path)
			must(t, err)
			must(t, os.WriteFile(path, change(content), 0o644))
		}
	}
	statement := func(query string) func(*opencodetest.Store, string) {
		return func(store *opencodetest.Store, _ string) { store.Exec(query) }
	}
	for want, ruin := range map[string]func(*opencodetest.Store, string){
		"not an SQLite database":       rewrite(func(b []byte) []byte { return []byte(strings.Repeat("junk", len(b))) }),
		"corrupt or only half written": rewrite(func(b []byte) []byte { return b[:len(b)/2] }),
		"no table of sessions":         statement("DROP TABLE session"),
		"tables are not those":         statement("ALTER TABLE message RENAME COLUMN data TO body"),
		"newer OpenCode":               statement("CREATE TABLE session_v3 (id)"),
		"damaged or half-written":      statement(`UPDATE message SET data = '{"role":"assistant","finish":"st' WHERE rowid = 2`),
	} {
		t.Run(want, func(t *testing.T) {
			store, live := newStore(t)
			store.Session("ses", "Shop", "/shop").Prompt().Step()
			live.read()
			ruin(store, live.path)
			for range 2 { // and it stays one
				delta, err := live.Read(t.Context())
				if err == nil || !strings.Contains(err.Error(), want) {
					t.Fatalf("got the error %v", err)
				}
				if len(delta.Changed) > 0 && delta.Changed[0].Turn != session.TurnUnknown {
					t.Errorf("got %+v", delta.Changed)
				}
			}
		})
	}
}

func TestLockedStoreLosesNothing(t *testing.T) {
	store, live := newStore(t)
	store.Session("ses", "Shop", "/shop").Prompt().Step().Fail(500)
	store.Exec("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE")
	if _, err := live.Read(t.Context()); !errors.Is(err, agent.ErrLocked) {
		t.Fatalf("got the error %v", err)
	}
	must(t, store.DB.Close())
	if got := live.read(); len(got) != 1 || got[0].Turn != session.TurnInterrupted {
		t.Errorf("got %+v", got)
	}
}

// OpenCode 2 turns a new store to WAL before it sets a busy timeout, and exits if a reader holds it then.
func TestCreatingAStoreIsNeverBlocked(t *testing.T) {
	for range 30 {
		live := follow(t, filepath.Join(t.TempDir(), "opencode.db"))
		ctx, stop := context.WithCancel(t.Context())
		var reading sync.WaitGroup
		reading.Go(func() {
			for ctx.Err() == nil {
				_, _ = live.Read(ctx)
			}
		})
		db, err := sql.Open("sqlite", live.path)
		must(t, err)
		must(t, db.Ping())
		time.Sleep(time.Millisecond)
		_, err = db.Exec("PRAGMA journal_mode = WAL; CREATE TABLE first (id)")
		stop()
		reading.Wait()
		must(t, errors.Join(err, db.Close()))
	}
}
