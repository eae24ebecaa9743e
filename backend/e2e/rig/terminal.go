package rig

import (
	"os/exec"
	"path/filepath"
	"strings"
)

// Terminal is a real terminal with a shell in it: a tmux server of the user's own.
type Terminal struct{ user *User }

// OpenTerminal starts an interactive bash whose prompt is "$ ", with dogwatch on its PATH.
func (u *User) OpenTerminal() Terminal {
	u.t.Helper()
	t := Terminal{u}
	t.Tmux("new-session", "-d", "-c", u.Project, "-x", "120", "-y", "30", "bash", "-c",
		`PATH="$0:$PATH" PS1='$ ' exec bash --norc --noprofile`, filepath.Dir(Binary("dogwatch")))
	u.t.Cleanup(t.Close)
	t.Await("$")
	return t
}

func (t Terminal) command(args ...string) *exec.Cmd {
	cmd := t.user.Command("tmux", append([]string{"-S", "tmux.sock", "-f", "/dev/null"}, args...)...)
	cmd.Dir = t.user.Home // which keeps the socket's path short, and out of the project
	return cmd
}

// Tmux runs a tmux command that must succeed.
func (t Terminal) Tmux(args ...string) string {
	t.user.t.Helper()
	out, err := t.command(args...).CombinedOutput()
	if err != nil {
		t.user.t.Fatalf("tmux %s: %v\n%s", strings.Join(args, " "), err, out)
	}
	return string(out)
}

// Close closes the terminal, as closing its window does.
func (t Terminal) Close() {
	_ = t.command("kill-server").Run() // it may be closed already
}

// Type types text without Enter.
func (t Terminal) Type(text string) { t.Tmux("send-keys", "-l", text) }

// Press presses named keys, such as Enter or C-c.
func (t Terminal) Press(keys ...string) { t.Tmux(append([]string{"send-keys"}, keys...)...) }

// Enter types a line.
func (t Terminal) Enter(line string) {
	t.Type(line)
	t.Press("Enter")
}

// Screen returns what the terminal shows.
func (t Terminal) Screen() string { return t.Tmux("capture-pane", "-p", "-J") }

// Await returns once the terminal shows the text.
func (t Terminal) Await(text string) {
	t.user.t.Helper()
	var screen string
	if !poll(func() bool { screen = t.Screen(); return strings.Contains(screen, text) }) {
		t.user.t.Fatalf("the terminal never showed %q; it shows:\n%s", text, screen)
	}
}
