package e2e

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"dogwatch/backend/agent/opencode/opencodetest"
	"dogwatch/backend/e2e/rig"
)

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: "testdata",
		Setup: func(env *testscript.Env) error {
			env.Setenv("HOME", env.WorkDir)
			env.Setenv("DOGWATCH_HOME", filepath.Join(env.WorkDir, "dogwatch"))
			env.Setenv("PATH", filepath.Dir(rig.Binary("dogwatch"))+":"+env.Getenv("PATH"))
			stop := exec.Command(rig.Binary("dogwatch"), "stop", "--all")
			stop.Env = env.Vars
			env.Defer(func() { _ = stop.Run() })
			env.Cd = filepath.Join(env.WorkDir, "shop")
			return os.MkdirAll(env.Cd, 0o755)
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"refused": refused, "await": await, "turn": turn},
	})
}

// refused STATUS PATTERN ARGS... wants dogwatch to exit so, having printed one line of error.
func refused(ts *testscript.TestScript, _ bool, args []string) {
	exit, _ := errors.AsType[*exec.ExitError](ts.Exec("dogwatch", args[2:]...))
	stderr := ts.ReadFile("stderr")
	if exit == nil || strconv.Itoa(exit.ExitCode()) != args[0] || strings.Count(stderr, "\n") != 1 || !regexp.MustCompile(args[1]).MatchString(stderr) {
		ts.Fatalf("got %v and %q", exit, stderr)
	}
}

// await PATTERN ARGS... runs dogwatch until its output matches.
func await(ts *testscript.TestScript, _ bool, args []string) {
	for deadline := time.Now().Add(rig.Patience); ; time.Sleep(50 * time.Millisecond) {
		if ts.Exec("dogwatch", args[1:]...) == nil && regexp.MustCompile(args[0]).MatchString(ts.ReadFile("stdout")) {
			return
		} else if time.Now().After(deadline) {
			ts.Fatalf("the output never matched")
		}
	}
}

type scriptT struct{ *testscript.TestScript }

func (scriptT) Helper()              {}
func (t scriptT) Cleanup(end func()) { t.Defer(end) }

// turn ID TITLE STATUS writes an OpenCode session that ends well (200) or with that HTTP status.
func turn(ts *testscript.TestScript, _ bool, args []string) {
	path := ts.Getenv("OPENCODE_DB")
	if path == "" {
		path = opencodetest.Path(ts.Getenv("HOME"))
	}
	title := strings.ReplaceAll(args[1], "ESC", "\x1b")
	step := opencodetest.Open(scriptT{ts}, path).Session(args[0], title, ts.MkAbs(".")).Prompt().Step()
	if status, _ := strconv.Atoi(args[2]); status != 200 {
		step.Fail(status)
	} else {
		step.Text("Done").Finish("stop", 1200)
	}
}

func TestEveryCommandHasHelpWithAnExampleAndTakesJSON(t *testing.T) {
	user := rig.NewUser(t)
	for name := range strings.FieldsSeq("start stop list status events ack mute unmute scan run review kill config monitor doctor") {
		_, examples, _ := strings.Cut(user.Run(name, "--help"), "Examples:")
		if !strings.Contains(examples, "dogwatch "+name) || !strings.Contains(examples, "--json") {
			t.Errorf("%s: got %q", name, examples)
		}
	}
}
