package e2e

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"dogwatch/backend/agent/opencode/opencodetest"
	"dogwatch/backend/api"
	"dogwatch/backend/e2e/rig"
	"dogwatch/backend/process"
	"dogwatch/backend/session"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newUser(t *testing.T) *rig.User {
	t.Parallel()
	return rig.NewUser(t)
}

func daemonPID(t *testing.T, user *rig.User) int {
	var status api.Status
	must(t, json.Unmarshal([]byte(user.Run("start", "--json")), &status))
	return status.PID
}

// crash kills the user's daemon, and returns once it has gone.
func crash(t *testing.T, user *rig.User) {
	id, err := process.Identify(daemonPID(t, user))
	must(t, err)
	must(t, syscall.Kill(id.PID, syscall.SIGKILL))
	rig.Eventually(t, "the daemon to die", func() bool { return !id.Alive() })
}

func TestTenClientsStartOneDaemon(t *testing.T) {
	user := newUser(t)
	for range 3 { // first from nothing, then from what a crash leaves
		outputs := make([][]byte, 10)
		var clients sync.WaitGroup
		for i := range outputs {
			clients.Go(func() { outputs[i], _ = user.Command(rig.Binary("dogwatch"), "start").CombinedOutput() })
		}
		clients.Wait()
		for _, output := range outputs {
			if want := fmt.Sprintf("Dogwatch is watching (pid %d).\n", daemonPID(t, user)); string(output) != want {
				t.Fatalf("got %q, want %q", output, want)
			}
		}
		crash(t, user)
	}
}

func TestStateIsPrivateEvenInADeepFolder(t *testing.T) {
	user := newUser(t)
	user.State = filepath.Join(user.Home, strings.Repeat("deep", 40))
	user.Env = append(user.Env, "DOGWATCH_HOME="+user.State, "API_KEY=hunter2")
	user.Run("run", "-d", "-c", "echo hello; sleep 600")
	must(t, filepath.Walk(user.State, func(path string, info fs.FileInfo, err error) error {
		if err == nil && info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s has the mode %s", path, info.Mode())
		}
		return err
	}))
	if env, err := os.ReadFile(fmt.Sprintf("/proc/%d/environ", daemonPID(t, user))); err != nil || strings.Contains(string(env), "hunter2") {
		t.Errorf("the daemon has the environment %q, %v", env, err)
	}
}

func TestUnusableStoreFailsTheStartWithItsReason(t *testing.T) {
	user := newUser(t)
	must(t, os.MkdirAll(user.State, 0o700))
	must(t, os.WriteFile(filepath.Join(user.State, "dogwatch.db"), []byte(strings.Repeat("junk", 100)), 0o600))
	out, err := user.Command(rig.Binary("dogwatch"), "start").CombinedOutput()
	if err == nil || !strings.Contains(string(out), "dogwatch.db: file is not a database") {
		t.Errorf("got %v: %s", err, out)
	}
}

func TestEventsAndAcknowledgementsSurviveACrash(t *testing.T) {
	user := newUser(t)
	store := opencodetest.Open(t, opencodetest.Path(user.Home))
	store.Ago = time.Hour
	store.Session("history", "Before Dogwatch", user.Project).Prompt().Step().Fail(500)
	store.Ago = 0
	user.Run("start")
	follow := user.Command(rig.Binary("dogwatch"), "events", "--follow", "--json")
	stream, _ := follow.StdoutPipe()
	must(t, follow.Start())
	defer func() { _, _ = follow.Process.Kill(), follow.Wait() }()
	followed := bufio.NewScanner(stream)
	expectFollowed := func(id string) {
		t.Helper()
		if !followed.Scan() || !strings.Contains(followed.Text(), `"session_id":"`+id+`"`) {
			t.Fatalf("followed %q, want an event of %s", followed.Text(), id)
		}
	}

	store.Session("acked", "Seen", user.Project).Prompt().Step().Fail(500)
	expectFollowed("acked")
	user.Run("ack")
	store.Session("open", "Unseen", user.Project).Prompt().Step().Fail(401)
	expectFollowed("open")
	before := user.Alerts()
	crash(t, user)
	store.Session("meanwhile", "In its absence", user.Project).Prompt().Step().Fail(429)
	user.Run("start")
	expectFollowed("meanwhile")

	after := user.Alerts()
	if len(after) != 3 || !slices.Equal(after[:2], before) || !after[0].Acked || !after[1].Open() || after[2].Cause != session.CauseRateLimit {
		t.Errorf("had %+v, and now have %+v", before, after)
	}
	user.AwaitState("history", session.Interrupted)
}

func TestStoreThatAppearsLaterIsFollowedWithNoCommand(t *testing.T) {
	user := newUser(t)
	path := filepath.Join(user.Home, "not", "yet", "there.db")
	user.Env = append(user.Env, "OPENCODE_DB="+path)
	user.Run("start")
	conversation := opencodetest.Open(t, path).Session("ses", "Shop", user.Project).Prompt()

	conversation.Step().Text("The total").Finish("unknown", 0)
	cutAt := time.Now()
	if s := user.AwaitState("ses", session.Interrupted); s.Cause != session.CauseTruncated || time.Since(cutAt) < 1900*time.Millisecond {
		t.Errorf("after %s got %+v", time.Since(cutAt), s)
	}
	conversation.Prompt()
	user.AwaitState("ses", session.Working)
	if alerts := user.Alerts(); len(alerts) != 1 || !alerts[0].Resolved {
		t.Errorf("want the alarm resolved by the next prompt, got %+v", alerts)
	}
}

func TestLockedStoreIsAProblemUntilItIsFreed(t *testing.T) {
	user := newUser(t)
	store := opencodetest.Open(t, opencodetest.Path(user.Home))
	store.Session("ses", "Shop", user.Project).Prompt()
	store.Exec("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE")
	user.Run("start")
	user.Await("the problem", func(s api.State) bool {
		return len(s.Status.Problems) == 1 && strings.Contains(s.Status.Problems[0], "locked")
	})
	must(t, store.DB.Close())
	user.Await("its end", func(s api.State) bool { return len(s.Status.Problems) == 0 && len(s.Sessions) == 1 })
}

// announcements listens as the app does, until the events announced satisfy enough.
func announcements(t *testing.T, user *rig.User, enough func(map[session.Severity]int) bool) map[session.Severity]int {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), rig.Patience)
	defer cancel()
	counts := map[session.Severity]int{}
	err := user.Client.Subscribe(ctx, true, func(state api.State, update api.Update) error {
		for _, id := range update.Announce {
			event, _ := state.Alert(id)
			counts[event.Severity]++
		}
		if enough(counts) {
			return io.EOF
		}
		return nil
	})
	if !errors.Is(err, io.EOF) {
		t.Fatalf("gave up at %v", counts)
	}
	return counts
}

func TestAlarmsRepeatAndNoticesDoNot(t *testing.T) {
	user := newUser(t)
	user.Env = append(user.Env, "DOGWATCH_REPEAT=1s")
	user.Run("start")
	store := opencodetest.Open(t, opencodetest.Path(user.Home))
	store.Ago = 61 * time.Second
	long := store.Session("long", "Long", user.Project).Prompt()
	store.Ago = 0
	long.Step().Text("Done").Finish("stop", 1)
	store.Session("bad", "Bad", user.Project).Prompt().Step().Fail(500)

	thrice := func(counts map[session.Severity]int) bool { return counts[session.Alarm] == 3 }
	if counts := announcements(t, user, thrice); counts[session.Notice] != 1 {
		t.Errorf("got %v", counts)
	}
	crash(t, user)
	user.Run("start")
	if counts := announcements(t, user, thrice); counts[session.Notice] != 0 {
		t.Errorf("after a restart, got %v", counts)
	}
}
