package realagent

import (
	"encoding/json"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"dogwatch/backend/e2e/rig"
)

// Release is one version of OpenCode.
type Release struct{ Name, shellTool, pathKey string }

// The releases that `make test-agents` installs.
var (
	OpenCode1 = Release{"opencode1", "bash", "filePath"}
	OpenCode2 = Release{"opencode2", "shell", "path"}
)

// OpenCode is a user's OpenCode and its model.
type OpenCode struct {
	*Model
	t       *testing.T
	user    *rig.User
	release Release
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

// SetUpOpenCode puts OpenCode on the user's PATH, and makes their project a repository.
func SetUpOpenCode(t *testing.T, user *rig.User, release Release) *OpenCode {
	requireOffline(t)
	o := &OpenCode{startModel(t), t, user, release}
	bin := filepath.Join(rig.Root(), "build", "tools", release.Name, "node_modules", ".bin")
	user.Env = append(user.Env, "PATH="+bin+":/usr/bin:/bin", "PWD="+user.Project, "SHELL=/bin/bash", "npm_config_offline=true")
	for _, feature := range []string{"AUTOUPDATE", "MODELS_FETCH", "DEFAULT_PLUGINS", "LSP_DOWNLOAD", "CLAUDE_CODE", "EXTERNAL_SKILLS", "SHARE"} {
		user.Env = append(user.Env, "OPENCODE_DISABLE_"+feature+"=1")
	}
	config, err := json.Marshal(object{
		"model": "mock/mock-1", "small_model": "mock/mock-1", "enabled_providers": []string{"mock"},
		"autoupdate": false, "share": "disabled", "lsp": false, "formatter": false,
		"provider": object{"mock": object{
			"npm": "@ai-sdk/openai-compatible", "options": object{"baseURL": o.url, "apiKey": "dummy"},
			"models": object{"mock-1": object{"limit": object{"context": 200000, "output": 8000}}},
		}},
	})
	must(t, err)
	dir := filepath.Join(user.Home, ".config", "opencode")
	must(t, os.MkdirAll(dir, 0o755))
	must(t, os.WriteFile(filepath.Join(dir, "opencode.json"), config, 0o644))
	must(t, user.Command("git", "init", "-q").Run())
	if release == OpenCode2 {
		t.Cleanup(func() { _ = user.Command("env", "opencode", "service", "stop").Run() })
	}
	return o
}

// Ask starts OpenCode with one prompt, as the user would without Dogwatch.
func (o *OpenCode) Ask() {
	cmd := o.user.Command("env", "opencode", "run", "Fix the cart total")
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	must(o.t, cmd.Start())
	o.t.Cleanup(func() {
		_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL)
		_ = cmd.Wait()
	})
}

// Writes returns answers that make part1.py and so on, by the write tool and the shell in turn.
func (o *OpenCode) Writes(n int) (script []Answer) {
	for i := range n {
		path := filepath.Join(o.user.Project, fmt.Sprintf("part%d.py", i+1))
		if i%2 == 0 {
			script = append(script, CallsTool("write", object{o.release.pathKey: path, "content": "RATE = 0.2\n"}))
		} else {
			script = append(script, CallsTool(o.release.shellTool, object{"command": "echo 'RATE = 0.2' > " + path, "description": "Write a file"}))
		}
	}
	return script
}
