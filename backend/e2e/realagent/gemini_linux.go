package realagent

// Gemini is Google's Gemini CLI.
var Gemini = Product{
	Name:      "gemini",
	Headless:  "gemini --yolo -p",
	trusting:  "gemini --yolo",
	cautious:  "gemini",
	ready:     "Type your message",
	asking:    "Allow execution of",
	quit:      "/quit",
	configure: configureGemini,
	shell:     shellTool("run_shell_command"),
}

func configureGemini(a *Agent) {
	a.setEnv("GOOGLE_GEMINI_BASE_URL="+a.url, "GEMINI_API_KEY=dummy", "GEMINI_MODEL=gemini-2.5-pro")
	a.writeInHome(".gemini/settings.json", encode(geminiSettings("gemini-api-key")))
	a.writeInHome(".gemini/trustedFolders.json", encode(object{a.user.Project: "TRUST_FOLDER"}))
}

// geminiSettings also suit Qwen Code, which began as a fork of Gemini CLI.
func geminiSettings(auth string) object {
	return object{
		"security":  object{"auth": object{"selectedType": auth}},
		"general":   object{"enableAutoUpdate": false, "enableAutoUpdateNotification": false},
		"privacy":   object{"usageStatisticsEnabled": false},
		"telemetry": object{"enabled": false},
	}
}
