//go:build agents

package agents

import (
	"net/http"
	"os"
	"path/filepath"
	"testing"
	"time"

	"dogwatch/backend/api"
	"dogwatch/backend/e2e/realagent"
	"dogwatch/backend/e2e/rig"
	"dogwatch/backend/session"
)

var version1, version2 = realagent.OpenCode1, realagent.OpenCode2

func bothVersions(t *testing.T, test func(*testing.T, *desk)) {
	for _, r := range []realagent.Product{version1, version2} {
		t.Run(r.Name, func(t *testing.T) { test(t, newDesk(t, r)) })
	}
}

func prompt(terminal rig.Terminal, text string) {
	terminal.Type(text)
	terminal.Await(text)
	terminal.Press("Enter")
}

func TestProviderFailureRaisesOneAlarmWithItsCause(t *testing.T) {
	for _, c := range []struct {
		release realagent.Product
		answer  realagent.Answer
		cause   session.Cause
	}{
		{version1, realagent.Refuses(http.StatusUnauthorized), session.CauseAuth},
		{version1, realagent.Refuses(http.StatusInternalServerError), session.CauseUpstream},
		{version1, realagent.Refuses(http.StatusTooManyRequests), session.CauseRateLimit},
		{version1, realagent.BreaksOff(""), session.CauseSilent},
		{version1, realagent.BreaksOff("The total is"), session.CauseTruncated},
		{version2, realagent.Refuses(http.StatusUnauthorized), session.CauseAuth},
		{version2, realagent.Refuses(http.StatusInternalServerError), session.CauseUpstream},
		{version2, realagent.Refuses(http.StatusTooManyRequests), session.CauseRateLimit},
		{version2, realagent.BreaksOff("The total is"), session.CauseTruncated},
	} {
		t.Run(c.release.Name+"/"+string(c.cause), func(t *testing.T) {
			d := newDesk(t, c.release)
			d.Will(c.answer)
			d.Run("start") // before OpenCode has ever run, so its store appears later
			d.Ask()
			s := d.awaitOnly(t, session.Interrupted)
			d.Await("the alarm to name the session", func(state api.State) bool {
				alarms := state.Open(session.Alarm)
				return len(alarms) == 1 && alarms[0].Title == realagent.Title
			})
			d.Run("ack")
			alerts := d.Alerts()
			if len(alerts) != 1 || alerts[0].Cause != c.cause || alerts[0].SessionID != s.ID || !alerts[0].Acked {
				t.Errorf("want one acknowledged alarm for %s, got %+v", c.cause, alerts)
			}
		})
	}
}

func TestToolStepsAndRecoveredRetriesRaiseNothing(t *testing.T) {
	bothVersions(t, func(t *testing.T, d *desk) {
		script := append([]realagent.Answer{realagent.Refuses(http.StatusInternalServerError), realagent.BreaksOff("The total")}, d.Writes(2)...)
		d.Will(append(script, realagent.Says("Done."))...)
		d.Run("start")
		d.Ask()
		s := d.awaitOnly(t, session.Completed)
		if alerts := d.Alerts(); len(alerts) > 0 || s.Exposure.Tokens != 3*realagent.TokensPerAnswer {
			t.Errorf("want no alert and %d tokens, got %+v and %+v", 3*realagent.TokensPerAnswer, alerts, s.Exposure)
		}
	})
}

func TestEscapeRaisesNothing(t *testing.T) {
	bothVersions(t, func(t *testing.T, d *desk) {
		d.Will(realagent.NeverFinishes("Looking at the basket now\n\n"))
		d.Run("start")
		terminal := d.OpenTerminal()
		terminal.Enter("opencode")
		terminal.Await("Ask anything")
		prompt(terminal, "Fix the cart total")
		terminal.Await("Looking at the basket")
		terminal.Press("Escape")
		terminal.Await("again to interrupt")
		terminal.Press("Escape")
		d.awaitOnly(t, session.Aborted)
		if alerts := d.Alerts(); len(alerts) > 0 {
			t.Errorf("want no alert, got %+v", alerts)
		}
	})
}

func TestTurnOfOverAMinuteIsOneNotice(t *testing.T) {
	d := newDesk(t, version1)
	d.Will(realagent.CallsTool("bash", map[string]any{"command": "sleep 61", "description": "Wait"}), realagent.Says("Done."))
	d.Run("start")
	d.Ask()
	rig.Eventually(t, "the first request", func() bool { return d.Requests() > 0 })
	d.awaitOnly(t, session.Completed)
	if alerts := d.Alerts(); len(alerts) != 1 || alerts[0].Severity != session.Notice || !alerts[0].Open() {
		t.Errorf("want one open notice, got %+v", alerts)
	}
}

func TestFrozenAtTheFifthChangeAndUnharmedAfterApproval(t *testing.T) {
	bothVersions(t, func(t *testing.T, d *desk) {
		d.Will(append(d.Writes(8), realagent.Says("All eight are written."))...)
		terminal := d.OpenTerminal()
		terminal.Enter("dogwatch run --max-mutations 5 -- opencode; echo status=$?")
		terminal.Await("Ask anything")
		d.awaitOnly(t, session.Idle)
		time.Sleep(time.Second) // well clear of its start, the user saves a file of their own
		if err := os.WriteFile(filepath.Join(d.Project, "notes.txt"), nil, 0o644); err != nil {
			t.Fatal(err)
		}
		time.Sleep(time.Second)
		prompt(terminal, "Write eight files")

		paused := d.awaitOnly(t, session.Paused)
		terminal.Await("Dogwatch has paused this")
		asked := d.Requests()
		terminal.Press("y", "Enter", "C-c")
		time.Sleep(2 * time.Second) // in which an agent that is not frozen would write the rest
		if files := d.Files("part*.py"); len(files) != 5 || paused.Exposure.Mutations != 5 || d.Requests() != asked {
			t.Fatalf("want it frozen at 5 files, got %v and %+v", files, paused)
		}
		if paused.Agent != "opencode" || paused.Exposure.Tokens != 4*realagent.TokensPerAnswer || !paused.Changes[0].Outside {
			t.Errorf("want the agent's tokens and the outside change on the one session, got %+v", paused)
		}

		d.Run("review")
		terminal.Await("All eight are written.")
		done := d.awaitOnly(t, session.Completed)
		if files := d.Files("part*.py"); len(files) != 8 || done.Exposure.Mutations != 3 || d.Requests() != 9 {
			t.Errorf("want 8 files from 9 requests, 3 of them since the review, got %v, %d and %+v", files, d.Requests(), done.Exposure)
		}

		d.Will(realagent.Says("Still here."))
		prompt(terminal, "Are you well")
		terminal.Await("Still here.")
		d.awaitOnly(t, session.Completed)
		prompt(terminal, "/exit")
		terminal.Await("status=0")
		if alerts := d.Alerts(); len(alerts) != 1 || !alerts[0].Resolved {
			t.Errorf("want only the decided review, got %+v", alerts)
		}
	})
}

func TestFrozenAtTheTokenLimit(t *testing.T) {
	bothVersions(t, func(t *testing.T, d *desk) {
		d.Will(append(d.Writes(3), realagent.NeverFinishes("Thinking"))...)
		d.Run("run", "-d", "--max-tokens", "3k", "--", "opencode", "run", "Fix the cart total")
		if s := d.awaitOnly(t, session.Paused); s.Exposure.Tokens != 3*realagent.TokensPerAnswer {
			t.Errorf("want it frozen at %d tokens, got %+v", 3*realagent.TokensPerAnswer, s)
		}
		d.Run("kill")
		d.awaitOnly(t, session.Aborted)
	})
}
