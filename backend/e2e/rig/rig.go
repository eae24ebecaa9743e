// Package rig runs the production binaries for a user who exists only in a
// scratch folder. The whole-program tests and the benchmark share it.
package rig

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"dogwatch/backend/api"
	"dogwatch/backend/session"
	"dogwatch/backend/terminal"
)

// T is the part of testing.T that a rig needs.
type T interface {
	Helper()
	Fatalf(format string, args ...any)
	Cleanup(func())
	TempDir() string
}

// Root is the top of the repository.
func Root() string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(file, "..", "..", "..", "..")
}

// Binary is the path of a program that `make build` wrote, or of its namesake
// in the folder that DOGWATCH_TEST_BIN names.
func Binary(name string) string {
	if dir := os.Getenv("DOGWATCH_TEST_BIN"); dir != "" {
		return filepath.Join(dir, name)
	}
	return filepath.Join(Root(), "build", "bin", name)
}

// User has a home, a project folder and a Dogwatch of their own, all of which
// are stopped and removed when the test ends.
type User struct {
	t       T
	Home    string
	Project string
	State   string
	// Env is the whole environment of the user's commands.
	Env    []string
	Client *api.Client
}

// NewUser returns a user who has not yet run anything.
func NewUser(t T) *User {
	t.Helper()
	if _, err := os.Stat(Binary("dogwatch")); err != nil {
		t.Fatalf("%v; run `make build` first", err)
	}
	home := t.TempDir()
	u := &User{t: t, Home: home, Project: filepath.Join(home, "shop"), State: filepath.Join(home, "dogwatch")}
	u.Env = []string{"HOME=" + home, "DOGWATCH_HOME=" + u.State, "PATH=" + os.Getenv("PATH"), "TERM=xterm-256color", "LANG=C.UTF-8"}
	u.Env = append(u.Env, "HISTFILE=/dev/null") // or a closing shell writes in a home that is being removed
	u.Client = api.NewClient(u.State)
	if err := os.Mkdir(u.Project, 0o755); err != nil {
		t.Fatalf("%v", err)
	}
	t.Cleanup(func() {
		if terminal.Service(u.State).Running(context.Background()) {
			u.Run("start") // only a daemon ends what the host still holds
		}
		u.Run("stop", "--all")
	})
	return u
}

// Command prepares any program to run as the user, in their project folder.
func (u *User) Command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Env = u.Project, u.Env
	return cmd
}

// Run runs a dogwatch command that must succeed, and returns its standard output.
func (u *User) Run(args ...string) string {
	u.t.Helper()
	var stderr strings.Builder
	cmd := u.Command(Binary("dogwatch"), args...)
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		u.t.Fatalf("dogwatch %s: %v\n%s%s", strings.Join(args, " "), err, out, &stderr)
	}
	return string(out)
}

// Patience is how long a test waits for what should happen at once. It is no
// speed target: it only ends a test that would otherwise hang.
var Patience = 60 * time.Second

// Await returns the daemon's state as soon as it meets the condition.
func (u *User) Await(what string, met func(api.State) bool) (last api.State) {
	u.t.Helper()
	ctx, cancel := context.WithTimeout(context.Background(), Patience)
	defer cancel()
	err := u.Client.Subscribe(ctx, false, func(state api.State, _ api.Update) error {
		if last = state; state.Connected && met(state) {
			return io.EOF
		}
		return nil
	})
	if !errors.Is(err, io.EOF) {
		u.t.Fatalf("gave up waiting for %s; the last state was %+v", what, last)
	}
	return last
}

// AwaitState returns a session as soon as it is in the given state.
func (u *User) AwaitState(id string, want session.State) (found session.Session) {
	u.t.Helper()
	u.Await(id+" to be "+string(want), func(state api.State) bool {
		found, _ = state.Session(id)
		return found.State == want
	})
	return found
}

// Alerts returns every alarm and notice that there has been, oldest first.
func (u *User) Alerts() []session.Event {
	u.t.Helper()
	events, err := u.Client.Events(context.Background(), session.Filter{})
	if err != nil {
		u.t.Fatalf("%v", err)
	}
	return slices.DeleteFunc(events, func(e session.Event) bool { return e.Severity == session.Log })
}

// Files returns the names in the project that match a pattern.
func (u *User) Files(pattern string) []string {
	names, _ := fs.Glob(os.DirFS(u.Project), pattern)
	return names
}

// Eventually waits for a condition that gives no signal of its own.
func Eventually(t T, what string, met func() bool) {
	t.Helper()
	if !poll(met) {
		t.Fatalf("gave up waiting for %s", what)
	}
}

func poll(met func() bool) bool {
	for deadline := time.Now().Add(Patience); !met(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			return false
		}
	}
	return true
}
