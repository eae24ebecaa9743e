package realagent

// The releases of OpenCode.
var (
	OpenCode1 = openCode("opencode1", "bash", "filePath", configureOpenCode)
	OpenCode2 = openCode("opencode2", "shell", "path", func(a *Agent) {
		configureOpenCode(a)
		a.t.Cleanup(func() { _ = a.user.Command("env", "opencode", "service", "stop").Run() })
	})
)

func openCode(name, shell, pathKey string, configure func(*Agent)) Product {
	return Product{
		Name:      name,
		Headless:  "opencode run",
		trusting:  "opencode",
		cautious:  `OPENCODE_PERMISSION='{"` + shell + `":"ask"}' opencode`,
		ready:     "Ask anything",
		asking:    "Permission required",
		quit:      "/exit",
		configure: configure,
		shell:     shellTool(shell),
		write: func(path, content string) Answer {
			return CallsTool("write", object{pathKey: path, "content": content})
		},
	}
}

func configureOpenCode(a *Agent) {
	for _, feature := range []string{"AUTOUPDATE", "MODELS_FETCH", "DEFAULT_PLUGINS", "LSP_DOWNLOAD", "CLAUDE_CODE", "EXTERNAL_SKILLS", "SHARE"} {
		a.setEnv("OPENCODE_DISABLE_" + feature + "=1")
	}
	a.writeInHome(".config/opencode/opencode.json", encode(object{
		"model": "mock/mock-1", "small_model": "mock/mock-1", "enabled_providers": []string{"mock"},
		"autoupdate": false, "share": "disabled", "lsp": false, "formatter": false,
		"provider": object{"mock": object{
			"npm": "@ai-sdk/openai-compatible", "options": object{"baseURL": a.url + "/v1", "apiKey": "dummy"},
			"models": object{"mock-1": object{"limit": object{"context": 200000, "output": 8000}}},
		}},
	}))
}
