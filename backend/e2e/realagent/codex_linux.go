package realagent

import "fmt"

// Codex is OpenAI's Codex CLI. Its TUI leaves the turns to a daemon, as it does by default.
var Codex = Product{
	Name:      "codex",
	Headless:  "codex exec --sandbox danger-full-access",
	trusting:  "codex --sandbox danger-full-access",
	cautious:  "codex",
	ready:     "mock-1",
	asking:    "Would you like to run the following command?",
	quit:      "/quit",
	configure: configureCodex,
	shell:     func(command string) Answer { return CallsTool("exec_command", object{"cmd": command}) },
	guardedShell: func(command string) Answer {
		return CallsTool("exec_command", object{"cmd": command, "sandbox_permissions": "require_escalated", "justification": "May I?"})
	},
}

const codexConfig = `model = "mock-1"
model_provider = "mock"
model_providers.mock = { name = "mock", base_url = %q, env_key = "MOCK_API_KEY", wire_api = "responses" }
projects.%q.trust_level = "trusted"
check_for_update_on_startup = false
web_search = "disabled"
analytics.enabled = false
feedback.enabled = false
features = { plugins = false, apps = false, daemon_updates = false, api_key_model_discovery = false, model_catalog_lookup = false }
tui.show_tooltips = false
`

func configureCodex(a *Agent) {
	a.setEnv("MOCK_API_KEY=dummy")
	a.writeInHome(".codex/config.toml", fmt.Sprintf(codexConfig, a.url+"/v1", a.user.Project))
	a.writeInHome(".codex/app-server-daemon/settings.json", encode(object{"updater": object{"autoUpdateEnabled": false}}))
	a.t.Cleanup(func() { _ = a.user.Command("env", "codex", "app-server", "daemon", "stop").Run() })
}
