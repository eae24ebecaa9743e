// Package known lists the agents that Dogwatch reads.
package known

import (
	"dogwatch/backend/agent"
	"dogwatch/backend/agent/claude"
	"dogwatch/backend/agent/codex"
	"dogwatch/backend/agent/gemini"
	"dogwatch/backend/agent/opencode"
	"dogwatch/backend/agent/qwen"
)

// Agents has one line for each folder beside this one.
var Agents = agent.Set{
	opencode.Agent,
	claude.Agent,
	codex.Agent,
	gemini.Agent,
	qwen.Agent,
}
