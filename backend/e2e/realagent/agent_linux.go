package realagent

import (
	"fmt"
	"net"
	"os"
	"path/filepath"
	"testing"

	"dogwatch/backend/e2e/rig"
)

// Product is one release of an agent, and how a user works it.
type Product struct {
	// Name is the folder under build/tools that it is installed in.
	Name string
	// Headless is the command line that takes a prompt as one more argument.
	Headless string

	// The command lines of its TUI: one runs shell commands unasked, the other asks first.
	trusting, cautious string
	// What its TUI shows when it takes a prompt, and when it asks for permission.
	ready, asking string
	// quit is the prompt that closes its TUI.
	quit string

	configure func(*Agent)
	shell     func(command string) Answer
	// guardedShell is for an agent that asks only about some calls.
	guardedShell func(command string) Answer
	// write is nil where the tests leave its write tool alone.
	write func(path, content string) Answer
}

// Agent is a user's agent and its model.
type Agent struct {
	*Model
	t       *testing.T
	user    *rig.User
	product Product
}

// SetUp puts the agent on the user's PATH, and makes their project a repository.
func SetUp(t *testing.T, user *rig.User, product Product) *Agent {
	requireOffline(t)
	a := &Agent{startModel(t), t, user, product}
	bin := filepath.Join(rig.Root(), "build", "tools", product.Name, "node_modules", ".bin")
	a.setEnv("PATH="+bin+":"+os.Getenv("PATH"), "PWD="+user.Project, "SHELL=/bin/bash", "npm_config_offline=true")
	must(t, user.Command("git", "init", "-q").Run())
	product.configure(a)
	return a
}

// Writes returns answers that make part1.py and so on, by the write tool and the shell in turn.
func (a *Agent) Writes(n int) (script []Answer) {
	for i := range n {
		path := filepath.Join(a.user.Project, fmt.Sprintf("part%d.py", i+1))
		if i%2 == 0 && a.product.write != nil {
			script = append(script, a.product.write(path, "RATE = 0.2\n"))
		} else {
			script = append(script, a.Runs("echo 'RATE = 0.2' > "+path))
		}
	}
	return script
}

// Runs answers with a call of the agent's shell tool.
func (a *Agent) Runs(command string) Answer { return a.product.shell(command) }

// AsksToRun answers with a call of the shell tool that a cautious TUI asks about.
func (a *Agent) AsksToRun(command string) Answer {
	if a.product.guardedShell != nil {
		return a.product.guardedShell(command)
	}
	return a.Runs(command)
}

// shellTool is the shape that most agents give theirs.
func shellTool(name string) func(string) Answer {
	return func(command string) Answer {
		return CallsTool(name, object{"command": command, "description": "Run a command"})
	}
}

func (a *Agent) setEnv(variables ...string) { a.user.Env = append(a.user.Env, variables...) }

func (a *Agent) writeInHome(name, content string) {
	path := filepath.Join(a.user.Home, name)
	must(a.t, os.MkdirAll(filepath.Dir(path), 0o755))
	must(a.t, os.WriteFile(path, []byte(content), 0o644))
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func requireOffline(t *testing.T) {
	interfaces, err := net.Interfaces()
	must(t, err)
	for _, i := range interfaces {
		if i.Flags&net.FlagUp != 0 && i.Flags&net.FlagLoopback == 0 {
			t.Fatalf("the network has %s; real agents run only where there is nothing but loopback: use `make test-agents`", i.Name)
		}
	}
}
