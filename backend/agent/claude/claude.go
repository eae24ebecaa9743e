// Package claude reads the transcripts of Claude Code. docs/agents.md says what their records mean.
package claude

import (
	"cmp"
	"path/filepath"
	"time"

	"github.com/tidwall/gjson"

	"dogwatch/backend/agent"
	"dogwatch/backend/agent/transcript"
	"dogwatch/backend/session"
)

const name = "claude"

// Agent is Claude Code.
var Agent = agent.Agent{
	Name:     name,
	Versions: "2.1",
	Programs: []string{"claude", "claude.exe"},
	Locate: func(getenv func(string) string, home string) []agent.Location {
		return []agent.Location{{Agent: name, Dir: cmp.Or(getenv("CLAUDE_CONFIG_DIR"), filepath.Join(home, ".claude")), Prefix: "projects"}}
	},
	Open: format.Open,
}

var format = &transcript.Format{
	Agent: name, Holds: holds, Parser: newParser,
	Beside: "sessions",
	Notes:  func(dir string) map[string]transcript.Note { return transcript.PIDNotes(dir, status) },
}

// holds knows PROJECT/ID.jsonl and PROJECT/ID/subagents/…/agent-X.jsonl.
func holds(path []string, isDir bool) bool {
	if len(path) > 2 {
		return path[2] == "subagents"
	}
	return isDir && path[len(path)-1] != "memory" || len(path) == 2 && !isDir
}

func status(file gjson.Result) (session.Outcome, time.Time) {
	at := time.UnixMilli(file.Get("statusUpdatedAt").Int()).UTC()
	switch file.Get("status").Str {
	case "busy":
		return transcript.Open, at
	case "idle":
		return session.Done, at
	case "waiting":
		if file.Get("waitingFor").Str == "permission prompt" {
			return session.Permission, at
		}
		return session.Question, at
	}
	return session.Outcome{}, at
}
