package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"dogwatch/backend/api"
	"dogwatch/backend/e2e/rig"
	"dogwatch/backend/process"
	"dogwatch/backend/session"
	"dogwatch/backend/terminal"
)

// beats has a child in a session of its own append to ../beats for as long as it can run.
const beats = `setsid sh -c 'while :; do echo >>../beats; sleep 0.01; done' & until [ -s ../beats ]; do sleep 0.01; done; `

func beatCount(user *rig.User) int {
	content, _ := os.ReadFile(filepath.Join(user.Home, "beats"))
	return len(content)
}

func expectStill(t *testing.T, user *rig.User) {
	t.Helper()
	before := beatCount(user)
	time.Sleep(200 * time.Millisecond)
	if after := beatCount(user); after != before {
		t.Fatalf("it went on, from %d to %d", before, after)
	}
}

func expectMoving(t *testing.T, user *rig.User) {
	t.Helper()
	before := beatCount(user)
	rig.Eventually(t, "it to go on", func() bool { return beatCount(user) > before })
}

func parentOf(t *testing.T, pid int) int {
	table, err := process.Table()
	must(t, err)
	return table[slices.IndexFunc(table, func(p process.Info) bool { return p.PID == pid })].Parent
}

func TestReviewSurvivesACrashAndTheHostRestartsTheDaemon(t *testing.T) {
	user := newUser(t)
	user.Run("run", "-d", "--name", "job", "--max-mutations", "2", "-c", beats+"touch 1 2; wait")
	before := user.AwaitState("job", session.Paused)
	crash(t, user)
	after := user.AwaitState("job", session.Paused) // which starts nothing itself
	expectStill(t, user)
	if after.ReviewID != before.ReviewID || after.Exposure.Mutations != 2 || !slices.Equal(after.Changes, before.Changes) || len(user.Alerts()) != 1 {
		t.Fatalf("had %+v, and now have %+v", before, after)
	}
	user.Run("review")
	expectMoving(t, user)
}

func TestChangesMadeWhileTheDaemonIsDownAreCounted(t *testing.T) {
	user := newUser(t)
	user.Run("run", "-d", "--name", "job", "--max-mutations", "3", "-c", "until [ -e ../go ]; do sleep 0.01; done; touch 1 2 3; exec sleep 600")
	host := parentOf(t, *user.AwaitState("job", session.Working).PID)
	must(t, syscall.Kill(host, syscall.SIGSTOP)) // so that it restarts no daemon yet
	defer syscall.Kill(host, syscall.SIGCONT)    //nolint:errcheck // in case the test fails first
	crash(t, user)
	must(t, os.WriteFile(filepath.Join(user.Home, "go"), nil, 0o644))
	rig.Eventually(t, "the files", func() bool { return len(user.Files("?")) == 3 })
	must(t, syscall.Kill(host, syscall.SIGCONT))
	user.AwaitState("job", session.Paused)
}

func TestLostHostIsAnAlarmAndLeavesNothingFrozen(t *testing.T) {
	user := newUser(t)
	user.Run("run", "-d", "--name", "job", "--max-mutations", "1", "-c", beats+"echo $! >../child; touch 1; wait")
	paused := user.AwaitState("job", session.Paused)
	var pid int
	content, _ := os.ReadFile(filepath.Join(user.Home, "child"))
	_, _ = fmt.Sscan(string(content), &pid)
	child, err := process.Identify(pid)
	must(t, err)

	must(t, syscall.Kill(parentOf(t, *paused.PID), syscall.SIGKILL))
	if s := user.AwaitState("job", session.Interrupted); s.Cause != session.CauseDied || s.ReviewID != 0 || child.Alive() {
		t.Errorf("got %+v; its child is alive: %t", s, child.Alive())
	}
	user.Run("run", "--", "true") // on a new host
}

func TestTreeThatIsContinuedBehindOurBackIsFrozenAgain(t *testing.T) {
	user := newUser(t)
	user.Run("run", "-d", "--name", "job", "--max-mutations", "1", "-c", "while :; do echo >>log; echo >>../beats; done")
	pid := *user.AwaitState("job", session.Paused).PID
	must(t, syscall.Kill(pid, syscall.SIGCONT))
	rig.Eventually(t, "it to be stopped again", func() bool {
		stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
		return strings.Contains(string(stat), ") T ")
	})
	expectStill(t, user)
}

func TestStopAllEndsEverything(t *testing.T) {
	user := newUser(t)
	user.Run("run", "-d", "-c", beats+"wait")
	expectMoving(t, user)
	user.Run("stop", "--all")
	expectStill(t, user)
	if api.Daemon(user.State).Running(t.Context()) || terminal.Service(user.State).Running(t.Context()) {
		t.Error("the daemon or the host is still running")
	}
}

func TestShellInsideTheFreezeKeepsItsJobAndTypedKeysAreDropped(t *testing.T) {
	user := newUser(t)
	term := user.OpenTerminal()
	term.Enter(`dogwatch run --name job --max-mutations 1 -- env PS1='inner> ' bash --norc; echo "status=$?"`)
	term.Await("\ninner>")
	term.Enter(`sh -c 'touch 1; read line; echo "got:$line:$(stty size)"'`)
	user.AwaitState("job", session.Paused)
	term.Await("dogwatch review job")
	term.Enter("stray")
	term.Press("C-c")
	term.Tmux("resize-window", "-x", "100", "-y", "20")
	crash(t, user) // the terminal does not depend on the daemon
	time.Sleep(time.Second)
	user.Run("review")
	term.Enter("hello")
	term.Await("got:hello:20 100")
	if screen := term.Screen(); strings.Contains(screen, "Stopped") || strings.Contains(screen, "stray") {
		t.Errorf("the terminal shows:\n%s", screen)
	}
	term.Enter("exit 3")
	term.Await("status=3")
}

func TestKilledFullScreenProgramLeavesTheTerminalAsItWas(t *testing.T) {
	user := newUser(t)
	term := user.OpenTerminal()
	modes := func() string { return term.Tmux("display", "-p", "#{alternate_on} #{cursor_flag} #{mouse_any_flag}") }
	before := modes()
	term.Enter(`s=$(stty -g); dogwatch run --name job --max-mutations 1 -c 'printf "\033[?1049h\033[?25l\033[?1000h"; touch 1; sleep 600'; [ $s = $(stty -g) ] && echo "same=$?"`)
	term.Await("Dogwatch has paused this")
	during := modes()
	user.Run("kill")
	term.Await("same=0")
	if after := modes(); after != before || during == before {
		t.Errorf("the modes went from %q through %q to %q", before, during, after)
	}
}

func TestCtrlCAndAClosedTerminalAreTheUsersWish(t *testing.T) {
	user := newUser(t)
	term := user.OpenTerminal()
	term.Enter(`dogwatch run --name interrupted -c 'trap "exit 1" INT; echo "ready=$?"; sleep 600'; echo "status=$?"`)
	term.Await("ready=0")
	term.Press("C-c")
	term.Await("status=1")
	user.AwaitState("interrupted", session.Aborted)

	must(t, os.WriteFile(filepath.Join(user.Home, "script"), []byte(beats+"wait"), 0o644))
	term.Enter("dogwatch run --name closed -- sh ../script")
	expectMoving(t, user)
	term.Close()
	user.AwaitState("closed", session.Aborted)
	if alerts := user.Alerts(); len(alerts) > 0 {
		t.Errorf("got %+v", alerts)
	}
}
