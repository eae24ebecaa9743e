// Package qwen reads the chat logs of Qwen Code. docs/agents.md says what their records mean.
package qwen

import (
	"cmp"
	"path/filepath"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"dogwatch/backend/agent"
	"dogwatch/backend/agent/transcript"
	"dogwatch/backend/session"
)

const (
	name = "qwen"
	// No record says that it has given up. So a failure is believed once it has
	// been tried as often as Qwen Code tries, or has gone on for retryFor.
	retryFor = 5 * time.Minute
	followUp = 2 * time.Second
	// At the output limit it goes on by itself, for that many answers in all.
	answersAtLimit = 5
)

// Agent is Qwen Code.
var Agent = agent.Agent{
	Name:     name,
	Versions: "0.15 to 0.24",
	Programs: []string{"qwen"},
	Locate: func(getenv func(string) string, home string) []agent.Location {
		dir := cmp.Or(getenv("QWEN_RUNTIME_DIR"), getenv("QWEN_HOME"), filepath.Join(home, ".qwen"))
		return []agent.Location{{Agent: name, Dir: dir, Prefix: "projects"}}
	},
	Open: format.Open,
}

// Only PROJECT/chats/ID.jsonl is read: its events cover its sub-agents too.
var format = &transcript.Format{
	Agent: name, Parser: newParser, Beside: "sessions",
	Holds: func(path []string, isDir bool) bool {
		return len(path) == 1 && isDir || len(path) > 1 && path[1] == "chats"
	},
	Notes: func(dir string) map[string]transcript.Note {
		return transcript.PIDNotes(dir, func(gjson.Result) (_ session.Outcome, _ time.Time) { return })
	},
}

type parser struct {
	*transcript.Log
	calls   map[string]string // the tools of those with no result yet
	answers int               // in a row, with nothing between

	failures     int // in a row
	firstFailure string
	failingSince time.Time
}

func newParser(path string, log *transcript.Log) func(string) {
	log.ID = strings.TrimSuffix(filepath.Base(path), ".jsonl")
	return (&parser{Log: log, calls: map[string]string{}}).parse
}

func (p *parser) parse(line string) {
	record := gjson.Parse(line)
	uuid, timestamp, inherited := record.Get("uuid").Str, record.Get("timestamp").Str, record.Get("forkedFrom").Exists()
	if p.Dir == "" {
		transcript.Keep(&p.Dir, record.Get("cwd").Str)
	}
	switch record.Get("type").Str {
	case "user":
		p.Prompt(timestamp)
		p.Name(record.Get("message.parts.0.text").Str)
		p.answers, p.failures = 0, 0
		clear(p.calls)
	case "assistant":
		p.Saw(timestamp)
		p.assistant(record, uuid)
	case "tool_result":
		p.Saw(timestamp)
		delete(p.calls, record.Get("toolCallResult.callId").Str)
		if p.answers = 0; record.Get("toolCallResult.status").Str == "cancelled" {
			p.Outcome = transcript.Aborted
		} else if p.Outcome != transcript.Aborted {
			p.awaitCalls()
		}
	case "system":
		p.event(record.Get("systemPayload.uiEvent"), uuid, timestamp, inherited)
	}
	if inherited {
		p.Outcome.Record = ""
	}
}

func (p *parser) assistant(record gjson.Result, uuid string) {
	transcript.Keep(&p.Model, record.Get("model").Str)
	for _, call := range record.Get("message.parts.#.functionCall").Array() {
		p.calls[strings.Clone(call.Get("id").Str)] = strings.Clone(call.Get("name").Str)
	}
	// An answer that Esc cut short has no usage, and no response before it.
	responded := p.failures > 0
	p.answers, p.failures = p.answers+1, 0
	switch {
	case len(p.calls) > 0:
		p.awaitCalls()
	case !responded && !record.Get("usageMetadata").Exists():
		p.Outcome = transcript.Aborted
	case p.answers >= answersAtLimit:
		p.Settle(session.Failure(session.CauseOutputLimit, ""), uuid, 0)
	default:
		p.Settle(session.Done, uuid, followUp)
	}
}

func (p *parser) awaitCalls() {
	p.Outcome = transcript.Open
	for id, tool := range p.calls {
		if p.Outcome = session.InTool; tool == "ask_user_question" {
			p.Settle(session.Question, id, 0)
			return
		}
	}
}

func (p *parser) event(event gjson.Result, uuid, timestamp string, inherited bool) {
	kind := event.Get(`event\.name`).Str
	switch tool := event.Get("function_name").Str; {
	case inherited:
	case kind == "qwen-code.api_response":
		cached := event.Get("cached_content_token_count").Int()
		p.Spend(uuid, session.Tokens{Input: max(event.Get("input_token_count").Int()-cached, 0), Output: event.Get("output_token_count").Int(), CacheRead: cached})
	case kind == "qwen-code.tool_call" && event.Get("success").Bool() && (tool == "write_file" || tool == "edit"):
		p.Change(uuid, event.Get("function_args.file_path").Str)
	}
	// Requests between turns, and sub-agents', are not the turn's own.
	if inTurn := p.Outcome.Turn == session.TurnOpen || p.failures > 0; kind == "" || !inTurn {
		return
	}
	at := p.Saw(timestamp)
	if event.Get("subagent_name").Exists() || len(p.calls) > 0 {
		return
	}
	switch {
	case kind == "qwen-code.api_error":
		failure, tries := failureOf(event)
		p.fail(failure, tries, uuid, at)
	case kind == "qwen-code.api_response" && event.Get("response_text").Str != "":
		p.fail(session.Failure(session.CauseTruncated, ""), 5, uuid, at) // unless its answer follows
	case kind == "qwen-code.api_response":
		p.fail(session.Failure(session.CauseSilent, ""), 5, uuid, at)
	}
}

// failureOf returns an error's outcome, and how often Qwen Code tries before it gives up; 0 if it goes on and on.
func failureOf(event gjson.Result) (session.Outcome, int) {
	status, kind := event.Get("status_code").Int(), event.Get("error_type").Str
	failure := session.ProviderFailure(status, "")
	switch {
	case status == 429:
		return failure, 0
	case status >= 500:
		return failure, 7
	case status >= 400, kind == "SyntaxError":
		return failure, 1
	case strings.Contains(kind, "Abort"):
		return transcript.Aborted, 1
	}
	return failure, 4
}

func (p *parser) fail(failure session.Outcome, tries int, uuid string, at time.Time) {
	if p.failures++; p.failures == 1 {
		p.firstFailure, p.failingSince = strings.Clone(uuid), at
	}
	grace := max(retryFor-at.Sub(p.failingSince), followUp)
	if tries > 0 && p.failures >= tries {
		grace = followUp
	}
	p.Settle(failure, p.firstFailure, grace)
}
