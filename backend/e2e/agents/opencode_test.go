//go:build agents

// Package agents runs real agents, installed by `make test-agents`, against a
// scripted model server in a network that has only loopback.
package agents

import (
	"encoding/json"
	"fmt"
	"log"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"dogwatch/backend/api"
	"dogwatch/backend/e2e/rig"
	"dogwatch/backend/session"
)

func TestMain(m *testing.M) {
	interfaces, _ := net.Interfaces()
	for _, i := range interfaces {
		if i.Flags&net.FlagUp != 0 && i.Flags&net.FlagLoopback == 0 {
			log.Fatalf("the network has %s; real agents run only where there is nothing but loopback: use `make test-agents`", i.Name)
		}
	}
	rig.Patience = 3 * time.Minute // OpenCode 2 retries for a minute and a half
	os.Exit(m.Run())
}

type release struct{ name, shellTool, pathKey string }

var (
	version1 = release{"opencode1", "bash", "filePath"}
	version2 = release{"opencode2", "shell", "path"}
)

func bothVersions(t *testing.T, test func(*testing.T, *desk)) {
	for _, r := range []release{version1, version2} {
		t.Run(r.name, func(t *testing.T) { test(t, newDesk(t, r)) })
	}
}

// desk is a user with OpenCode installed and pointed at the scripted model.
type desk struct {
	*rig.User
	release
	model *model
}

func newDesk(t *testing.T, r release) *desk {
	d := &desk{rig.NewUser(t), r, startModel(t)}
	bin := filepath.Join(rig.Root(), "build", "tools", r.name, "node_modules", ".bin")
	d.Env = append(d.Env, "PATH="+bin+":/usr/bin:/bin", "PWD="+d.Project, "SHELL=/bin/bash", "npm_config_offline=true")
	for _, feature := range []string{"AUTOUPDATE", "MODELS_FETCH", "DEFAULT_PLUGINS", "LSP_DOWNLOAD", "CLAUDE_CODE", "EXTERNAL_SKILLS", "SHARE"} {
		d.Env = append(d.Env, "OPENCODE_DISABLE_"+feature+"=1")
	}
	config, _ := json.Marshal(object{
		"model": "mock/mock-1", "small_model": "mock/mock-1", "enabled_providers": []string{"mock"},
		"autoupdate": false, "share": "disabled", "lsp": false, "formatter": false,
		"provider": object{"mock": object{
			"npm": "@ai-sdk/openai-compatible", "options": object{"baseURL": d.model.url, "apiKey": "dummy"},
			"models": object{"mock-1": object{"limit": object{"context": 200000, "output": 8000}}},
		}},
	})
	dir := filepath.Join(d.Home, ".config", "opencode")
	must(t, os.MkdirAll(dir, 0o755))
	must(t, os.WriteFile(filepath.Join(dir, "opencode.json"), config, 0o644))
	must(t, d.Command("git", "init", "-q").Run())
	if r == version2 {
		t.Cleanup(func() { _ = d.Command("env", "opencode", "service", "stop").Run() })
	}
	return d
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// ask starts OpenCode with one prompt, as the user would without Dogwatch.
func (d *desk) ask(t *testing.T) {
	cmd := d.Command("env", "opencode", "run", "Fix the cart total")
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	must(t, cmd.Start())
	t.Cleanup(func() {
		_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL)
		_ = cmd.Wait()
	})
}

// awaitOnly returns the one session, once it is in the given state.
func (d *desk) awaitOnly(t *testing.T, want session.State) session.Session {
	t.Helper()
	state := d.Await("a session that is "+string(want), func(s api.State) bool {
		return len(s.Sessions) > 0 && s.Sessions[0].State == want
	})
	if len(state.Sessions) != 1 || len(state.Status.Problems) > 0 {
		t.Fatalf("want one session and no problem, got %+v", state)
	}
	return state.Sessions[0]
}

func (d *desk) writes(n int) (script []answer) {
	for i := range n {
		path := filepath.Join(d.Project, fmt.Sprintf("part%d.py", i+1))
		if i%2 == 0 {
			script = append(script, callsTool("write", object{d.pathKey: path, "content": "RATE = 0.2\n"}))
		} else {
			script = append(script, callsTool(d.shellTool, object{"command": "echo 'RATE = 0.2' > " + path, "description": "Write a file"}))
		}
	}
	return script
}

func prompt(terminal rig.Terminal, text string) {
	terminal.Type(text)
	terminal.Await(text)
	terminal.Press("Enter")
}

func TestProviderFailureRaisesOneAlarmWithItsCause(t *testing.T) {
	for _, c := range []struct {
		release release
		answer  answer
		cause   session.Cause
	}{
		{version1, refuses(http.StatusUnauthorized), session.CauseAuth},
		{version1, refuses(http.StatusInternalServerError), session.CauseUpstream},
		{version1, refuses(http.StatusTooManyRequests), session.CauseRateLimit},
		{version1, breaksOff(""), session.CauseSilent},
		{version1, breaksOff("The total is"), session.CauseTruncated},
		{version2, refuses(http.StatusUnauthorized), session.CauseAuth},
		{version2, refuses(http.StatusInternalServerError), session.CauseUpstream},
		{version2, refuses(http.StatusTooManyRequests), session.CauseRateLimit},
		{version2, breaksOff("The total is"), session.CauseTruncated},
	} {
		t.Run(c.release.name+"/"+string(c.cause), func(t *testing.T) {
			d := newDesk(t, c.release)
			d.model.will(c.answer)
			d.Run("start") // before OpenCode has ever run, so its store appears later
			d.ask(t)
			s := d.awaitOnly(t, session.Interrupted)
			d.Await("the alarm to name the session", func(state api.State) bool {
				alarms := state.Open(session.Alarm)
				return len(alarms) == 1 && alarms[0].Title == title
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
		script := append([]answer{refuses(http.StatusInternalServerError), breaksOff("The total")}, d.writes(2)...)
		d.model.will(append(script, says("Done."))...)
		d.Run("start")
		d.ask(t)
		s := d.awaitOnly(t, session.Completed)
		if alerts := d.Alerts(); len(alerts) > 0 || s.Exposure.Tokens != 3*tokensPerAnswer {
			t.Errorf("want no alert and %d tokens, got %+v and %+v", 3*tokensPerAnswer, alerts, s.Exposure)
		}
	})
}

func TestEscapeRaisesNothing(t *testing.T) {
	bothVersions(t, func(t *testing.T, d *desk) {
		d.model.will(neverFinishes("Looking at the basket now\n\n"))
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
	d.model.will(callsTool("bash", object{"command": "sleep 61", "description": "Wait"}), says("Done."))
	d.Run("start")
	d.ask(t)
	rig.Eventually(t, "the first request", func() bool { return d.model.requests() > 0 })
	d.awaitOnly(t, session.Completed)
	if alerts := d.Alerts(); len(alerts) != 1 || alerts[0].Severity != session.Notice || !alerts[0].Open() {
		t.Errorf("want one open notice, got %+v", alerts)
	}
}

func TestFrozenAtTheFifthChangeAndUnharmedAfterApproval(t *testing.T) {
	bothVersions(t, func(t *testing.T, d *desk) {
		d.model.will(append(d.writes(8), says("All eight are written."))...)
		terminal := d.OpenTerminal()
		terminal.Enter("dogwatch run --max-mutations 5 -- opencode; echo status=$?")
		terminal.Await("Ask anything")
		d.awaitOnly(t, session.Idle)
		time.Sleep(time.Second) // well clear of its start, the user saves a file of their own
		must(t, os.WriteFile(filepath.Join(d.Project, "notes.txt"), nil, 0o644))
		time.Sleep(time.Second)
		prompt(terminal, "Write eight files")

		paused := d.awaitOnly(t, session.Paused)
		terminal.Await("Dogwatch has paused this")
		asked := d.model.requests()
		terminal.Press("y", "Enter", "C-c")
		time.Sleep(2 * time.Second) // in which an agent that is not frozen would write the rest
		if files := d.Files("part*.py"); len(files) != 5 || paused.Exposure.Mutations != 5 || d.model.requests() != asked {
			t.Fatalf("want it frozen at 5 files, got %v and %+v", files, paused)
		}
		if paused.Agent != "opencode" || paused.Exposure.Tokens != 4*tokensPerAnswer || !paused.Changes[0].Outside {
			t.Errorf("want the agent's tokens and the outside change on the one session, got %+v", paused)
		}

		d.Run("review")
		terminal.Await("All eight are written.")
		done := d.awaitOnly(t, session.Completed)
		if files := d.Files("part*.py"); len(files) != 8 || done.Exposure.Mutations != 3 || d.model.requests() != 9 {
			t.Errorf("want 8 files from 9 requests, 3 of them since the review, got %v, %d and %+v", files, d.model.requests(), done.Exposure)
		}

		d.model.will(says("Still here."))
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
		d.model.will(append(d.writes(3), neverFinishes("Thinking"))...)
		d.Run("run", "-d", "--max-tokens", "3k", "--", "opencode", "run", "Fix the cart total")
		if s := d.awaitOnly(t, session.Paused); s.Exposure.Tokens != 3*tokensPerAnswer {
			t.Errorf("want it frozen at %d tokens, got %+v", 3*tokensPerAnswer, s)
		}
		d.Run("kill")
		d.awaitOnly(t, session.Aborted)
	})
}
