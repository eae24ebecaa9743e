package realagent

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"dogwatch/backend/e2e/rig"
)

// TUI is an agent that was started from a shell in a terminal.
type TUI struct {
	rig.Terminal
	product Product
}

// OpenTUI starts the agent so that it runs commands unasked.
func (a *Agent) OpenTUI() TUI { return a.open(a.product.trusting) }

// OpenCautiousTUI starts the agent so that it asks before it runs a command.
func (a *Agent) OpenCautiousTUI() TUI { return a.open(a.product.cautious) }

// OpenGuardedTUI is OpenTUI under `dogwatch run` with the given limits.
func (a *Agent) OpenGuardedTUI(limits string) TUI {
	return a.open("dogwatch run " + limits + " -- " + a.product.trusting)
}

func (a *Agent) open(commandLine string) TUI {
	tui := TUI{a.user.OpenTerminal(), a.product}
	// Closing the terminal would let it write in a home that is being removed.
	pidFile := filepath.Join(a.user.Home, "tui.pid")
	a.t.Cleanup(func() {
		if a.t.Failed() {
			a.t.Logf("the terminal shows:\n%s", tui.Screen())
		}
		if pid := readPID(pidFile); pid > 0 {
			killGroup(pid)
		}
	})
	tui.Enter("(echo $BASHPID >~/tui.pid; exec env " + commandLine + "); echo status=$?; rm ~/tui.pid")
	tui.Await(a.product.ready)
	return tui
}

func readPID(path string) int {
	content, _ := os.ReadFile(path)
	pid, _ := strconv.Atoi(strings.TrimSpace(string(content)))
	return pid
}

// Submit types a prompt and sends it.
func (t TUI) Submit(text string) {
	t.Type(text)
	t.Await(text)
	time.Sleep(keyPause)
	t.Press("Enter")
}

// keyPause is long enough for a TUI not to take a key as part of a paste, or as a slip.
const keyPause = 500 * time.Millisecond

// AwaitQuestion returns once the agent asks for permission.
func (t TUI) AwaitQuestion() { t.Await(t.product.asking) }

// Approve takes the first choice, which in every agent allows the call once.
func (t TUI) Approve() {
	time.Sleep(keyPause)
	t.Press("Enter")
}

// Quit closes the agent, and returns once it has ended well.
func (t TUI) Quit() {
	t.Submit(t.product.quit)
	t.Await("status=0")
}
