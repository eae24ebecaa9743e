// Package gemini reads the chat logs of Gemini CLI. docs/agents.md says what their records mean.
package gemini

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/tidwall/gjson"

	"dogwatch/backend/agent"
	"dogwatch/backend/agent/transcript"
	"dogwatch/backend/session"
)

const (
	name = "gemini"
	// followUp is the wait for the record that would change the meaning of the
	// last: a response's tool calls, or the reason for a rewind.
	followUp = 2 * time.Second
)

// Agent is Gemini CLI.
var Agent = agent.Agent{
	Name:     name,
	Versions: "0.72",
	Programs: []string{"gemini", "gemini.js"},
	Locate: func(getenv func(string) string, home string) []agent.Location {
		return []agent.Location{{Agent: name, Dir: filepath.Join(cmp.Or(getenv("GEMINI_CLI_HOME"), home), ".gemini"), Prefix: "tmp"}}
	},
	Open: format.Open,
}

// The logs are PROJECT/chats/session-X.jsonl, and for sub-agents PROJECT/chats/PARENT/X.jsonl.
var format = &transcript.Format{
	Agent: name, Parser: newParser,
	Holds: func(path []string, isDir bool) bool {
		return len(path) == 1 && isDir || len(path) > 1 && path[1] == "chats"
	},
}

// parser reads a log of changes, in which a message is written again each time that it changes.
type parser struct {
	*transcript.Log
	project, turn string
	seen          map[string]bool
	atOutputLimit bool
}

func newParser(path string, log *transcript.Log) func(string) {
	chats := filepath.Dir(path)
	if filepath.Base(chats) != "chats" {
		log.Parent, chats = filepath.Base(chats), filepath.Dir(chats)
	}
	return (&parser{Log: log, project: filepath.Dir(chats), seen: map[string]bool{}}).parse
}

func (p *parser) parse(line string) {
	record := gjson.Parse(line)
	id, timestamp := record.Get("id").Str, record.Get("timestamp").Str
	switch kind := record.Get("type").Str; {
	case p.ID == "":
		transcript.Keep(&p.ID, record.Get("sessionId").Str)
		p.Dir = p.folder()
		p.Saw(record.Get("startTime").Str)
	case kind == "user":
		p.user(id, timestamp, record.Get("content"))
	case kind == "gemini":
		p.response(id, timestamp, record)
	case kind == "info", kind == "error":
		p.notice(kind, timestamp, textOf(record.Get("content")))
	case record.Get(`\$rewindTo`).Exists() && p.Outcome.Turn == session.TurnOpen:
		// What was rewound was paid for, and stays counted. Without the TUI this is all that a failure leaves.
		p.Settle(session.Failure(session.CauseUnknown, ""), p.turn, followUp)
	case record.Get(`\$set.summary`).Str != "" && p.Parent == "":
		p.Title = session.Brief(record.Get(`\$set.summary`).Str, session.MaxTitle)
	}
}

// folder finds the project's path, which the log does not hold.
func (p *parser) folder() string {
	if root, err := os.ReadFile(filepath.Join(p.project, ".project_root")); err == nil {
		return strings.TrimSpace(string(root))
	}
	index, _ := os.ReadFile(filepath.Join(p.project, "..", "..", "projects.json"))
	for dir, project := range gjson.GetBytes(index, "projects").Map() {
		if project.Str == filepath.Base(p.project) {
			return dir
		}
	}
	return ""
}

func textOf(content gjson.Result) string { return cmp.Or(content.Str, content.Get("0.text").Str) }

func (p *parser) user(id, timestamp string, content gjson.Result) {
	text := textOf(content)
	switch {
	case content.Get("0.functionResponse").Exists():
		if p.Outcome != transcript.Aborted {
			p.Saw(timestamp)
			p.Outcome = transcript.Open
		}
	case p.seen[id], strings.HasPrefix(text, "<session_context>"), strings.HasPrefix(text, "[System:"):
	case strings.HasPrefix(text, "/"), strings.HasPrefix(text, "I ran the following shell command"):
		// These reach no model by themselves.
	default:
		p.turn, p.atOutputLimit = strings.Clone(id), false
		p.seen[p.turn] = true
		p.Prompt(timestamp)
		p.Name(text)
	}
}

func (p *parser) response(id, timestamp string, record gjson.Result) {
	transcript.Keep(&p.Model, record.Get("model").Str)
	usage := record.Get("tokens")
	cached := usage.Get("cached").Int()
	p.Spend(id, session.Tokens{
		Input: max(usage.Get("input").Int()-cached, 0), Output: usage.Get("output").Int() + usage.Get("thoughts").Int(), CacheRead: cached,
	})
	outcome, grace := transcript.Open, time.Duration(0)
	calls := record.Get("toolCalls").Array()
	for _, call := range calls {
		switch tool, status := call.Get("name").Str, call.Get("status").Str; {
		case status == "success" && (tool == "write_file" || tool == "replace"):
			p.Change(id, cmp.Or(call.Get("resultDisplay.filePath").Str, call.Get("args.file_path").Str))
		case status == "scheduled" && tool == "ask_user":
			outcome = session.Question
		case status == "scheduled" && outcome != session.Question:
			outcome = session.InTool
		}
		timestamp = max(timestamp, call.Get("timestamp").Str)
	}
	switch {
	case p.Outcome == transcript.Aborted:
		return
	case len(calls) > 0:
	case p.atOutputLimit:
		outcome, grace = session.Failure(session.CauseOutputLimit, ""), followUp
	case strings.TrimSpace(textOf(record.Get("content"))) != "":
		outcome, grace = session.Done, followUp
	}
	p.Saw(timestamp)
	if p.Outcome, p.atOutputLimit = outcome, p.atOutputLimit && len(calls) == 0; outcome.Turn != session.TurnOpen {
		p.Settle(outcome, id, grace)
	}
}

var statusCode = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`"code\\*":\s*(\d{3})`) })

func (p *parser) notice(kind, timestamp, text string) {
	// Errors of the TUI's own commands, between turns, are not a turn's.
	if p.Outcome.Turn != session.TurnOpen && p.Outcome.Turn != session.TurnAsking && p.Outcome.Cause != session.CauseUnknown {
		p.atOutputLimit = false
		if text != "Request cancelled." || p.Outcome.Grace == 0 {
			return
		}
	}
	failure := session.Outcome{}
	switch code := statusCode().FindStringSubmatch(text); {
	case text == "Request cancelled.":
		p.Saw(timestamp)
		p.Outcome = transcript.Aborted
	case strings.Contains(text, "Response truncated due to token limits"):
		p.atOutputLimit = true // the response itself follows
	case kind != "error":
	case code != nil:
		status, _ := strconv.ParseInt(code[1], 10, 64)
		failure = session.ProviderFailure(status, "")
	case strings.Contains(text, "Please wait and try again later"):
		failure = session.Failure(session.CauseRateLimit, "")
	case strings.Contains(text, "empty response"):
		failure = session.Failure(session.CauseSilent, "")
	case strings.Contains(text, "without a finish reason"):
		failure = session.Failure(session.CauseTruncated, "or nothing came at all: Gemini CLI keeps no partial text")
	case strings.HasPrefix(text, "[API Error"):
		failure = session.Failure(session.CauseUpstream, "")
	}
	if failure.Turn != "" {
		p.Saw(timestamp)
		p.Settle(failure, p.turn, 0)
	}
}
