// Package codex reads the rollouts of Codex CLI. docs/agents.md says what their records mean.
package codex

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"dogwatch/backend/agent"
	"dogwatch/backend/agent/transcript"
)

const name = "codex"

// Agent is Codex CLI.
var Agent = agent.Agent{
	Name:        name,
	Versions:    "0.116 to 0.177",
	Programs:    []string{"codex", "codex.js", "codex.exe"},
	ServiceFlag: "--managed-daemon", PrivateFlag: "--no-daemon",
	Locate: func(getenv func(string) string, home string) []agent.Location {
		return []agent.Location{{Agent: name, Dir: cmp.Or(getenv("CODEX_HOME"), filepath.Join(home, ".codex")), Prefix: "sessions"}}
	},
	Open: format.Open,
}

var format = &transcript.Format{
	Agent: name, Parser: newParser, Beside: "session_index.jsonl", Notes: titles,
	NeedsWholeStrings: true, // early versions list changed files inside one
	Holds:             func(path []string, isDir bool) bool { return isDir || strings.HasPrefix(path[len(path)-1], "rollout-") },
}

func titles(index string) map[string]transcript.Note {
	content, _ := os.ReadFile(index) // there is none until a session has a title
	notes := map[string]transcript.Note{}
	for line := range strings.Lines(string(content)) {
		notes[gjson.Get(line, "id").Str] = transcript.Note{Title: gjson.Get(line, "thread_name").Str}
	}
	return notes
}
