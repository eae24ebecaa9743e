package realagent

// Qwen is Qwen Code. It is installed beside the Node 22 that it needs.
var Qwen = Product{
	Name:      "qwen",
	Headless:  "qwen --approval-mode yolo -p",
	trusting:  "qwen --approval-mode yolo",
	cautious:  "qwen --approval-mode default",
	ready:     "Type your message",
	asking:    "Allow execution of",
	quit:      "/quit",
	configure: configureQwen,
	shell:     shellTool("run_shell_command"),
}

func configureQwen(a *Agent) {
	a.setEnv("OPENAI_BASE_URL="+a.url+"/v1", "OPENAI_API_KEY=dummy", "OPENAI_MODEL=mock-1")
	a.writeInHome(".qwen/settings.json", encode(geminiSettings("openai")))
}
