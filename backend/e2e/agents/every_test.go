//go:build agents

package agents

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"dogwatch/backend/e2e/realagent"
	"dogwatch/backend/e2e/rig"
	"dogwatch/backend/session"
)

// subject is an agent and what its store can show.
type subject struct {
	realagent.Product
	agent   string
	compact string
	// atQuestion is its state while it asks for permission.
	atQuestion session.State
	// causeOnlyInTUI is set when a headless run does not store why it failed.
	causeOnlyInTUI bool
}

var subjects = []subject{
	{Product: realagent.OpenCode1, agent: "opencode", compact: "/compact", atQuestion: session.Waiting},
	{Product: realagent.Claude, agent: "claude", compact: "/compact", atQuestion: session.Waiting},
	{Product: realagent.Codex, agent: "codex", compact: "/compact", atQuestion: session.Working},
	{Product: realagent.Gemini, agent: "gemini", compact: "/compress", atQuestion: session.Working, causeOnlyInTUI: true},
	{Product: realagent.Qwen, agent: "qwen", compact: "/compress", atQuestion: session.Working},
}

var scenarios = []struct {
	name string
	play func(*testing.T, *desk, subject)
}{
	{"headless", completesHeadless},
	{"tui", completesInItsTUI},
	{"chores", isQuietAboutTheUsersOwnCommands},
	{"hosted", isFrozenInItsTUI},
	{"refused", failsToAuthenticate},
	{"killed", isKilledMidStream},
	{"asks", waitsForPermission},
	{"limit", isFrozenAtTheTokenLimit},
}

func TestEveryAgent(t *testing.T) {
	for _, s := range subjects {
		for _, scenario := range scenarios {
			t.Run(s.Name+"/"+scenario.name, func(t *testing.T) {
				t.Parallel()
				d := newDesk(t, s.Product)
				d.Run("start")
				scenario.play(t, d, s)
			})
		}
	}
}

const (
	makeFile  = "touch tax.py"
	lastWords = "The total is right now."
)

func completesHeadless(t *testing.T, d *desk, s subject) {
	d.Will(d.Runs(makeFile), realagent.Says(lastWords))
	d.Ask().AwaitExit()
	expectFinishedWork(t, d, s)
	d.expectAlerts(t)
}

func completesInItsTUI(t *testing.T, d *desk, s subject) {
	d.Will(d.Runs(makeFile), realagent.Says(lastWords))
	tui := d.OpenTUI()
	tui.Submit(realagent.Prompt)
	tui.Await(lastWords)
	d.awaitOnly(t, session.Completed)
	tui.Quit()
	expectFinishedWork(t, d, s)
	d.expectAlerts(t)
}

// Compacting and the user's own shell commands leave records that look like turns with no answer.
func isQuietAboutTheUsersOwnCommands(t *testing.T, d *desk, s subject) {
	d.Will(realagent.Says(lastWords))
	tui := d.OpenTUI()
	tui.Submit(realagent.Prompt)
	tui.Await(lastWords)
	d.awaitOnly(t, session.Completed)
	tui.Submit(s.compact)
	time.Sleep(secondThoughts)
	d.awaitLasting(t, session.Completed)
	d.expectAlerts(t)

	tui.Type("!")
	time.Sleep(time.Second) // a key of its own, not part of a paste
	tui.Submit(makeFile)
	rig.Eventually(t, "the command to run", func() bool { return len(d.Files("tax.py")) == 1 })
	time.Sleep(secondThoughts)
	d.awaitLasting(t, session.Completed)
	d.expectAlerts(t)
}

func isFrozenInItsTUI(t *testing.T, d *desk, s subject) {
	frozen := make(chan struct{})
	d.Will(append(d.Writes(2), realagent.After(frozen, d.Runs(makeFile)), realagent.Says(lastWords))...)
	tui := d.OpenGuardedTUI("--max-mutations 2")
	tui.Submit(realagent.Prompt)
	d.awaitOnly(t, session.Paused)
	close(frozen)
	if paused := d.awaitLasting(t, session.Paused); len(d.Files("tax.py")) > 0 || paused.Agent != s.agent {
		t.Fatalf("want it frozen, got %v and %+v", d.Files("*"), paused)
	}
	d.Run("review")
	tui.Await(lastWords)
	d.awaitOnly(t, session.Completed)
	tui.Quit()
	d.expectAlerts(t, session.KindReview)
}

func failsToAuthenticate(t *testing.T, d *desk, s subject) {
	d.Will(realagent.Refuses(http.StatusUnauthorized))
	if s.causeOnlyInTUI {
		d.OpenTUI().Submit(realagent.Prompt)
	} else {
		d.Ask()
	}
	expectInterruption(t, d, session.CauseAuth)
}

func isKilledMidStream(t *testing.T, d *desk, _ subject) {
	d.Will(realagent.NeverFinishes("Looking at the basket"))
	headless := d.Ask()
	rig.Eventually(t, "the first request", func() bool { return d.Requests() > 0 })
	d.awaitLasting(t, session.Working)
	d.expectAlerts(t)
	headless.Kill()
	expectInterruption(t, d, session.CauseDied)
}

func waitsForPermission(t *testing.T, d *desk, s subject) {
	var alerts []session.Kind
	if s.atQuestion == session.Waiting {
		alerts = append(alerts, session.KindWaiting)
	}
	d.Will(d.AsksToRun(makeFile), realagent.Says(lastWords))
	tui := d.OpenCautiousTUI()
	tui.Submit(realagent.Prompt)
	tui.AwaitQuestion()
	d.awaitLasting(t, s.atQuestion)
	d.expectAlerts(t, alerts...)

	tui.Approve()
	tui.Await(lastWords)
	expectFinishedWork(t, d, s)
	for _, alert := range d.expectAlerts(t, alerts...) {
		if !alert.Resolved {
			t.Errorf("want the approval to resolve %+v", alert)
		}
	}
}

func isFrozenAtTheTokenLimit(t *testing.T, d *desk, s subject) {
	frozen := make(chan struct{})
	d.Will(append(d.Writes(3), realagent.After(frozen, d.Runs(makeFile)), realagent.Says(lastWords))...)
	d.Run(append(strings.Fields("run -d --max-tokens 3k -- "+s.Headless), realagent.Prompt)...)
	d.awaitOnly(t, session.Paused)
	close(frozen)
	paused := d.awaitLasting(t, session.Paused)
	if files := d.Files("tax.py"); len(files) > 0 || paused.Exposure.Tokens != 3*realagent.TokensPerAnswer {
		t.Fatalf("want it frozen at %d tokens, got %v and %+v", 3*realagent.TokensPerAnswer, files, paused)
	}

	d.Run("review")
	expectFinishedWork(t, d, s) // the gauge starts again at the review
	d.expectAlerts(t, session.KindReview)
}

func expectFinishedWork(t *testing.T, d *desk, s subject) {
	t.Helper()
	got := d.awaitLasting(t, session.Completed)
	if len(d.Files("tax.py")) == 0 {
		t.Error("the shell command did not run")
	}
	if want := int64(2 * realagent.TokensPerAnswer); got.Agent != s.agent || got.Dir != d.Project || got.Exposure.Tokens != want {
		t.Errorf("want %s in %s with %d tokens, got %+v after %d requests", s.agent, d.Project, want, got, d.Requests())
	}
}

func expectInterruption(t *testing.T, d *desk, want session.Cause) {
	t.Helper()
	got := d.awaitLasting(t, session.Interrupted)
	alarm := d.expectAlerts(t, session.KindInterrupted)[0]
	if got.Cause != want || alarm.Cause != want || alarm.SessionID != got.ID || !alarm.Open() {
		t.Errorf("want an open alarm for %s, got %+v and %+v", want, got, alarm)
	}
}
