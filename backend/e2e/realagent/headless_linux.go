package realagent

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"dogwatch/backend/e2e/rig"
)

// Prompt is what the user asks of every agent.
const Prompt = "Fix the cart total"

// Headless is an agent that was started with one prompt and no terminal.
type Headless struct {
	agent *Agent
	cmd   *exec.Cmd
}

// Ask starts the agent with one prompt, as the user would without Dogwatch.
func (a *Agent) Ask() Headless {
	output, err := os.Create(filepath.Join(a.t.TempDir(), "output"))
	must(a.t, err)
	defer output.Close()
	// env looks on the user's PATH, not the test's.
	h := Headless{a, a.user.Command("env", append(strings.Fields(a.product.Headless), Prompt)...)}
	h.cmd.Stdout, h.cmd.Stderr = output, output
	h.cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	must(a.t, h.cmd.Start())
	a.t.Cleanup(func() {
		h.Kill()
		if a.t.Failed() {
			printed, _ := os.ReadFile(output.Name())
			a.t.Logf("%s printed:\n%s", a.product.Name, printed)
		}
	})
	return h
}

// Kill ends all its processes at once, leaving it no time to write anything.
func (h Headless) Kill() {
	if h.cmd.ProcessState == nil {
		killGroup(h.cmd.Process.Pid)
		_ = h.cmd.Wait() // it was killed
	}
}

// AwaitExit returns once it has ended well by itself.
func (h Headless) AwaitExit() {
	h.agent.t.Helper()
	impatience := time.AfterFunc(rig.Patience, func() { killGroup(h.cmd.Process.Pid) })
	defer impatience.Stop()
	must(h.agent.t, h.cmd.Wait())
}

func killGroup(leader int) {
	_ = syscall.Kill(-leader, syscall.SIGKILL) // it may have ended already
}
