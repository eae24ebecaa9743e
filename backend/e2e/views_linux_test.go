package e2e

import (
	"strings"
	"testing"

	"dogwatch/backend/agent/opencode/opencodetest"
	"dogwatch/backend/e2e/rig"
)

func TestTerminalViewFollowsTheWatch(t *testing.T) {
	user := newUser(t)
	term := user.OpenTerminal()
	term.Enter(`dogwatch status --watch; echo "status=$?"`)
	term.Await("all quiet")
	opencodetest.Open(t, opencodetest.Path(user.Home)).Session("ses", "修复购物车", user.Project).Prompt().Step().Fail(500)
	term.Await("1 alarm")
	term.Await("修复购物车")
	user.Run("stop")
	term.Await("not running")
	term.Press("C-c")
	term.Await("status=0")
}

func TestMonitorRingsUntilAKeyAcknowledges(t *testing.T) {
	user := newUser(t)
	term := user.OpenTerminal()
	term.Tmux("set-hook", "-g", "alert-bell", "run-shell 'echo >>"+user.Home+"/beats'")
	term.Enter(`WATCHDOG_ALERT_MS=1000 dogwatch monitor; echo "status=$?"`)
	term.Await("all quiet")
	store := opencodetest.Open(t, opencodetest.Path(user.Home))
	store.Session("one", "Older", user.Project).Prompt().Step().Fail(401)
	term.Await("Authentication failed")
	store.Session("two", "Newer", user.Project).Prompt().Step().Fail(500)
	term.Await("2 alarms")
	rig.Eventually(t, "the bell to repeat", func() bool { return beatCount(user) >= 3 })

	term.Press("Enter")
	term.Await("1 alarm")
	if screen := term.Screen(); !strings.Contains(screen, "Older") || strings.Contains(screen, "Newer") {
		t.Errorf("the terminal shows:\n%s", screen)
	}
	term.Press("m")
	term.Await("muted until")
	term.Press("a")
	term.Await("all quiet")
	term.Press("q")
	term.Await("status=0")
}
