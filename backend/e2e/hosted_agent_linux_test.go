package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"dogwatch/backend/agent/opencode/opencodetest"
	"dogwatch/backend/api"
	"dogwatch/backend/e2e/rig"
	"dogwatch/backend/session"
)

// pretendAgent returns a program that Dogwatch takes for the agent; the test writes its store.
func pretendAgent(t *testing.T, user *rig.User, name string) string {
	path := filepath.Join(user.Home, name)
	must(t, os.Symlink("/bin/cat", path))
	return path
}

func TestHostedAgentAndItsStoreAreOneSession(t *testing.T) {
	user := newUser(t)
	store := opencodetest.Open(t, opencodetest.Path(user.Home))
	store.Ago = time.Hour
	resumed := store.Session("resumed", "Old work", user.Project).Prompt()
	resumed.Step().Text("Done").Finish("stop", 5000)
	store.Ago = 0
	user.Run("run", "-d", "--name", "job", "--max-tokens", "1k", "--", pretendAgent(t, user, "opencode"))

	resumed.Prompt().Step().Text("Done").Finish("stop", 400)
	store.Session("elsewhere", "Other work", user.Home).Prompt().Step().Text("Done").Finish("stop", 9000)
	user.AwaitState("job", session.Completed)
	fresh := store.Session("fresh", "New work", user.Project).Prompt()
	fresh.Step()
	fresh.Child("child").Prompt().Step().Text("Done").Finish("stop", 600)
	s := user.AwaitState("job", session.Paused)
	state := user.Await("two rows", func(state api.State) bool { return len(state.Sessions) == 2 })
	if _, found := state.Session("elsewhere"); !found || s.Exposure.Tokens != 1000 || s.Title != "New work" || s.Agent != "opencode" {
		t.Errorf("got %+v", state.Sessions)
	}

	user.Run("review", "fresh")
	must(t, syscall.Kill(*s.PID, syscall.SIGKILL))
	if s := user.AwaitState("job", session.Interrupted); s.Cause != session.CauseDied {
		t.Errorf("got %+v", s)
	}
}

func TestTwoAgentsInOneFolderAreToldApartByWhoWasPrompted(t *testing.T) {
	user := newUser(t)
	store := opencodetest.Open(t, opencodetest.Path(user.Home))
	agent := pretendAgent(t, user, "opencode")
	user.Run("run", "-d", "--name", "first", "--", agent)
	store.Session("one", "One", user.Project).Prompt().Step().Text("Done").Finish("stop", 1)
	user.AwaitState("first", session.Completed)

	term := user.OpenTerminal()
	term.Enter("dogwatch run --name second -- " + agent)
	term.Await("Guarding second")
	term.Enter("a prompt")
	term.Await("a prompt\na prompt")
	store.Session("two", "Two", user.Project).Prompt().Step().Fail(500)
	if s := user.AwaitState("second", session.Interrupted); s.Title != "Two" {
		t.Errorf("got %+v", s)
	}
}

func TestSharedServiceIsNeverCalledPausedAndConcernsOnlyItsOwnAgent(t *testing.T) {
	user := newUser(t)
	store := opencodetest.Open(t, opencodetest.Path(user.Home))
	startAs(t, user, "opencode", `exec 3<"$1"; touch serving`, "--service", opencodetest.Path(user.Home))
	rig.Eventually(t, "the service", func() bool { return len(user.Files("serving")) == 1 })

	user.Run("run", "-d", "--name", "client", "--max-tokens", "10", "--", pretendAgent(t, user, "opencode"))
	user.Run("run", "-d", "--name", "other", "--max-tokens", "10", "--", pretendAgent(t, user, "claude"))
	store.Session("ses", "Shop", user.Project).Prompt().Step().Tool("read", nil).Finish("tool-calls", 10)
	other := claude{t, user, "conversation"}
	other.record("user", `{"content":"Fix the cart"}`)
	other.record("assistant", `{"id":"msg","stop_reason":"tool_use","usage":{"output_tokens":10}}`)

	user.AwaitState("other", session.Paused)
	user.Await("a review that says that it is not paused", func(state api.State) bool {
		s, _ := state.Session("client")
		return s.ReviewID != 0 && s.State == session.Working && strings.Contains(s.Summary, "not paused")
	})
}
