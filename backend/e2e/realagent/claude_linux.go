package realagent

const claudeModel = "claude-sonnet-4-5"

// Claude is Claude Code.
var Claude = Product{
	Name:      "claude",
	Headless:  "claude --permission-mode default --allowedTools=Bash,Edit -p",
	trusting:  "claude --permission-mode default --allowedTools=Bash,Edit",
	cautious:  "claude --permission-mode default",
	ready:     "? for shortcuts",
	asking:    "Do you want to proceed?",
	quit:      "/exit",
	configure: configureClaude,
	shell:     shellTool("Bash"),
}

func configureClaude(a *Agent) {
	a.setEnv("ANTHROPIC_BASE_URL="+a.url, "ANTHROPIC_API_KEY=dummy", "ANTHROPIC_MODEL="+claudeModel,
		"DISABLE_AUTOUPDATER=1", "DISABLE_TELEMETRY=1", "DISABLE_ERROR_REPORTING=1",
		"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL=1",
		"CLAUDE_CODE_MAX_RETRIES=1") // the default ten take three minutes
	a.writeInHome(".claude.json", encode(object{
		"hasCompletedOnboarding": true, "theme": "dark",
		"customApiKeyResponses": object{"approved": []string{"dummy"}, "rejected": []string{}},
		"projects":              object{a.user.Project: object{"hasTrustDialogAccepted": true}},
	}))
}
