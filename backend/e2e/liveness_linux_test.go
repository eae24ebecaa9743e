package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"dogwatch/backend/agent/opencode/opencodetest"
	"dogwatch/backend/api"
	"dogwatch/backend/e2e/rig"
	"dogwatch/backend/process"
	"dogwatch/backend/session"
)

// startAs runs a shell script, in the project, as a process with an agent's name. It ends with the test.
func startAs(t *testing.T, user *rig.User, name, script string, args ...string) (id process.ID, kill func()) {
	cmd := user.Command("sh", append([]string{"-c", script + "\nread never"}, args...)...)
	cmd.Args[0], cmd.SysProcAttr = name, process.Detached()
	_, err := cmd.StdinPipe()
	must(t, err)
	must(t, cmd.Start())
	id, err = process.Identify(cmd.Process.Pid)
	must(t, err)
	kill = func() {
		must(t, process.Tree{Root: id}.End(0))
		_ = cmd.Wait()
	}
	t.Cleanup(kill)
	return id, kill
}

func awaitEvidence(user *rig.User, id, words string) {
	user.Await(id+" to say "+words, func(state api.State) bool {
		s, _ := state.Session(id)
		return strings.Contains(strings.Join(s.Evidence, "\n"), words)
	})
}

func TestTurnDiesOnlyWithTheLastProcessThatCouldBeRunningIt(t *testing.T) {
	user := newUser(t)
	user.Run("start")
	store := opencodetest.Open(t, opencodetest.Path(user.Home))
	_, killOne := startAs(t, user, "opencode", "")
	_, killOther := startAs(t, user, "opencode", "")
	startAs(t, user, "opencode", "", "--service") // of some other store
	store.Session("open", "Open", user.Project).Prompt().Step()
	endsUnseen := store.Session("done", "Done", user.Project).Prompt().Step()
	store.Session("untied", "In a container", "/elsewhere").Prompt().Step()
	awaitEvidence(user, "open", "Any of 2 processes")
	awaitEvidence(user, "untied", "No process was found")

	killOne()
	crash(t, user)
	if out := user.Run("status", "open"); !strings.Contains(out, "working") {
		t.Fatalf("with one process left:\n%s", out)
	}
	user.Run("stop")
	endsUnseen.Text("Done").Finish("stop", 1)
	killOther()
	user.Run("start")
	user.AwaitState("open", session.Interrupted)
	user.AwaitState("done", session.Completed)
	if alerts := user.Alerts(); len(alerts) != 1 || alerts[0].Cause != session.CauseDied {
		t.Errorf("got %+v", alerts)
	}
}

func TestSpinnerIsNoProgressAndAToolsWorkIs(t *testing.T) {
	user := newUser(t)
	user.Env = append(user.Env, "DOGWATCH_HARD_TIMEOUT=3s")
	user.Run("start")
	store := opencodetest.Open(t, opencodetest.Path(user.Home))
	const spin = `i=0; while :; do i=$((i+1)); [ $((i%5000)) = 0 ] && sleep 0.05; done`
	startAs(t, user, "opencode", "setsid sh -c '"+spin+"'")
	store.Session("compiling", "Compiling", user.Project).Prompt().Step()
	user.Project = user.Home
	startAs(t, user, "opencode", spin)
	hung := store.Session("hung", "Hung", user.Project).Prompt().Step().Tool("read", opencodetest.Fields{"status": "running"})

	if s := user.AwaitState("hung", session.Stalled); s.Summary != "No progress for 3s; it may be waiting for you" {
		t.Errorf("got %+v", s)
	}
	time.Sleep(time.Second)
	hung.Finish("tool-calls", 1)
	hung.Step().Text("Done").Finish("stop", 1)
	user.AwaitState("hung", session.Completed)
	if alerts := user.Alerts(); len(alerts) != 1 || alerts[0].SessionID != "hung" || !alerts[0].Resolved {
		t.Errorf("got %+v", alerts)
	}
}

// claude writes what Claude Code does for one session.
type claude struct {
	t    *testing.T
	user *rig.User
	id   string
}

func (c claude) write(path string, mode int, text string) {
	path = filepath.Join(c.user.Home, ".claude", path)
	must(c.t, os.MkdirAll(filepath.Dir(path), 0o755))
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|mode, 0o644)
	must(c.t, err)
	_, err = file.WriteString(text)
	must(c.t, err)
	must(c.t, file.Close())
}

func (c claude) record(kind, message string) {
	now := time.Now().Format(time.RFC3339Nano)
	c.write("projects/shop/"+c.id+".jsonl", os.O_APPEND, fmt.Sprintf(`{"type":%q,"uuid":%q,"timestamp":%[2]q,"cwd":%q,"message":%s}`+"\n", kind, now, c.user.Project, message))
}

func (c claude) say(id process.ID, status string) {
	time.Sleep(2 * time.Millisecond) // its times are in milliseconds
	c.write(fmt.Sprintf("sessions/%d.json", id.PID), os.O_TRUNC, fmt.Sprintf(
		`{"pid":%d,"procStart":"%d","sessionId":%q,"status":%q,"waitingFor":"permission prompt","statusUpdatedAt":%d}`, id.PID, id.Born, c.id, status, time.Now().UnixMilli()))
}

func TestPidFilesTellTwoAgentsInOneFolderApart(t *testing.T) {
	user := newUser(t)
	user.Run("start")
	begin := func(name string) (claude, process.ID, func()) {
		c := claude{t, user, name}
		id, kill := startAs(t, user, "claude", "")
		c.record("user", `{"content":"Fix the cart"}`)
		c.say(id, "busy")
		awaitEvidence(user, name, fmt.Sprintf("Pid %d is running it", id.PID))
		return c, id, kill
	}
	asks, asker, _ := begin("asks")
	_, _, kill := begin("killed")
	quits, _, quit := begin("quits")

	asks.say(asker, "waiting")
	user.AwaitState("asks", session.Waiting)
	asks.say(asker, "busy")
	user.AwaitState("asks", session.Working)
	asks.say(asker, "idle") // Esc before any output
	user.AwaitState("asks", session.Aborted)

	quits.record("assistant", `{"id":"msg","stop_reason":"end_turn","content":[{"type":"text","text":"Done"}]}`)
	quit()
	user.AwaitState("quits", session.Completed)
	kill()
	user.AwaitState("killed", session.Interrupted)
	if alerts := user.Alerts(); len(alerts) != 2 || alerts[0].Kind != session.KindWaiting || !alerts[0].Resolved || alerts[1].Cause != session.CauseDied {
		t.Errorf("got %+v", alerts)
	}
}
