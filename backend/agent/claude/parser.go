package claude

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"dogwatch/backend/agent/transcript"
	"dogwatch/backend/session"
)

const (
	// An answer that says end_turn can still be followed by word that it was cut.
	endGrace = 2 * time.Second
	// In 2.1.50 no line says how its answer ended, and a tool call is
	// written only once it is complete, which can be long after the text before it.
	unmarkedGrace = 30 * time.Second
	// startGrace is how long an allowed call may take to be marked as started.
	startGrace = 3 * time.Second
)

// record is the fields of a line that matter, gathered in one pass.
type record struct {
	kind, uuid, timestamp, cwd string
	message                    gjson.Result
	isMeta, isError            bool
	line                       string
}

// get is for the rare fields.
func (r *record) get(path string) gjson.Result { return gjson.Get(r.line, path) }

// call is a tool call that has no result yet.
type call struct {
	tool, file, key string
	at              time.Time
}

type parser struct {
	*transcript.Log
	calls   map[string]call
	started map[string]bool
	// marksStarts is set in a file that says when a call has passed permission.
	marksStarts bool
	// The lines of one response share an id. They count under the first one's uuid, which copies keep.
	responseID, responseKey string
	answered, closedCleanly bool
	nudged                  bool
}

func newParser(path string, log *transcript.Log) func(string) {
	log.ID = strings.TrimSuffix(filepath.Base(path), ".jsonl")
	if before, _, isChild := strings.Cut(filepath.ToSlash(path), "/subagents/"); isChild {
		log.Parent = filepath.Base(before)
	}
	p := &parser{Log: log, calls: map[string]call{}, started: map[string]bool{}}
	return p.parse
}

func (p *parser) parse(line string) {
	r := record{line: line}
	inherited := false
	gjson.Parse(line).ForEach(func(key, value gjson.Result) bool {
		switch key.Str {
		case "type":
			r.kind = value.Str
		case "uuid":
			r.uuid = value.Str
		case "timestamp":
			r.timestamp = value.Str
		case "cwd":
			r.cwd = value.Str
		case "message":
			r.message = value
		case "isMeta", "isCompactSummary":
			r.isMeta = r.isMeta || value.Bool()
		case "isApiErrorMessage":
			r.isError = value.Bool()
		case "requestSessionId":
			inherited = value.Str != cmp.Or(p.Parent, p.ID)
		case "isSidechain":
			if value.Bool() && p.Parent == "" && strings.HasPrefix(p.ID, "agent-") {
				transcript.Keep(&p.Parent, gjson.Get(line, "sessionId").Str) // early versions kept sub-agents beside their parents
			}
		}
		return true
	})
	if p.Dir == "" { // later ones follow the shell's cd
		transcript.Keep(&p.Dir, r.cwd)
	}
	switch r.kind {
	case "user":
		p.user(&r)
	case "assistant":
		p.assistant(&r, inherited)
	case "system":
		p.system(&r)
	case "api-request":
		p.marksStarts = p.Parent == ""
	case "call-started":
		p.callStarted(&r)
	case "ai-title", "custom-title":
		p.Title = session.Brief(r.get("aiTitle").Str+r.get("customTitle").Str, session.MaxTitle)
	}
}

// localCommands are what the TUI writes about its own commands, which reach no model by themselves.
var localCommands = []string{"/", "<command-name>", "<command-message>", "<local-command-", "<bash-input>", "<bash-stdout>"}

func (p *parser) user(r *record) {
	content := r.message.Get("content")
	text, hasResults := content.Str, false
	if content.IsArray() {
		content.ForEach(func(_, block gjson.Result) bool {
			if id := block.Get("tool_use_id").Str; id != "" {
				hasResults = true
				p.result(id, block)
			} else {
				text = cmp.Or(text, block.Get("text").Str)
			}
			return true
		})
	}
	switch {
	case strings.HasPrefix(text, "[Request interrupted by user"):
		p.Saw(r.timestamp)
		p.Outcome = transcript.Aborted
	case hasResults:
		p.Saw(r.timestamp)
		if p.answered = false; p.Outcome != transcript.Aborted {
			p.awaitCalls()
		}
	case r.isMeta:
		p.nudged = p.nudged || strings.HasPrefix(text, "[Your previous response had no visible output")
	case slices.ContainsFunc(localCommands, func(tag string) bool { return strings.HasPrefix(text, tag) }):
	case p.Outcome == transcript.Background && strings.HasPrefix(text, "<task-notification>"):
		p.Saw(r.timestamp)
		p.Outcome, p.answered = transcript.Open, false
	default:
		p.begin(r.timestamp)
		p.Name(text)
	}
}

func (p *parser) begin(timestamp string) {
	at := p.Prompt(timestamp)
	p.answered, p.closedCleanly, p.nudged = false, false, false
	// Lines are not always in order: a call may be written before its own prompt.
	maps.DeleteFunc(p.calls, func(_ string, c call) bool { return !c.at.After(at) })
}

func (p *parser) result(id string, block gjson.Result) {
	if c := p.calls[id]; c.file != "" && !block.Get("is_error").Bool() {
		p.Change(c.key, c.file)
	}
	delete(p.calls, id)
	delete(p.started, id)
	delete(p.Unconfirmed, id)
}

func editedFile(tool string, input gjson.Result) string {
	switch tool {
	case "Write", "Edit", "MultiEdit":
		return strings.Clone(input.Get("file_path").Str)
	case "NotebookEdit":
		return strings.Clone(input.Get("notebook_path").Str)
	}
	return ""
}

// callStarted can come before the line that makes the call.
func (p *parser) callStarted(r *record) {
	id := strings.Clone(r.get("toolUseId").Str)
	p.started[id] = true
	if file := editedFile(r.get("name").Str, r.get("input")); file != "" {
		p.Unconfirmed[id] = file
	}
	if _, isOpen := p.calls[id]; isOpen && p.Outcome != transcript.Aborted {
		p.Saw(r.timestamp)
		p.awaitCalls()
	}
}

func (p *parser) awaitCalls() {
	p.Outcome = transcript.Open
	for id, c := range p.calls {
		needsPermission := c.tool == "Bash" || c.tool == "Write" || c.tool == "Edit"
		switch {
		case c.tool == "AskUserQuestion" || c.tool == "ExitPlanMode":
			p.Settle(session.Question, id, 0)
			return
		case p.started[id]:
			p.Outcome = transcript.Open // the rest may only be queued behind it
			return
		case p.marksStarts && needsPermission && (p.Outcome.Turn != session.TurnAsking || id < p.Outcome.Record):
			p.Settle(session.Permission, id, startGrace)
		case p.Outcome.Turn != session.TurnAsking:
			p.Outcome = session.InTool
		}
	}
}

func (p *parser) assistant(r *record, inherited bool) {
	var id, model, stop string
	var usage, content gjson.Result
	r.message.ForEach(func(key, value gjson.Result) bool {
		switch key.Str {
		case "id":
			id = value.Str
		case "model":
			model = value.Str
		case "stop_reason":
			stop = value.Str
		case "usage":
			usage = value
		case "content":
			content = value
		}
		return true
	})
	if model == "<synthetic>" && !r.isError {
		return // "No response requested", which is no answer
	}
	id, isCut := strings.CutPrefix(id, "msg_cut_")
	if id != p.responseID || id == "" {
		if over := p.Outcome.Turn != session.TurnOpen && p.Outcome.Turn != session.TurnAsking && p.Outcome.Grace == 0; over && !isCut {
			p.begin(r.timestamp) // a slash command began this turn
		}
		p.responseID, p.responseKey = strings.Clone(id), strings.Clone(cmp.Or(r.uuid, id))
	}
	at := p.Saw(r.timestamp)
	if r.isError {
		p.Settle(p.failure(r, content.Get("0.text").Str), cmp.Or(r.uuid, r.timestamp), 0)
		return
	}
	transcript.Keep(&p.Model, model)
	if !inherited {
		p.Spend(p.responseKey, tokensOf(usage))
	}
	hasText := p.readBlocks(content, r.uuid, at, inherited)
	p.answered = p.answered || hasText
	switch {
	case p.Outcome == transcript.Aborted:
	case len(p.calls) > 0 || isCut || !hasText || stop == "max_tokens" || stop == "tool_use" || stop == "pause_turn":
		p.awaitCalls()
	case stop == "refusal":
		p.Settle(session.Failure(session.CauseUpstream, "the model refused to go on"), p.responseKey, 0)
	case stop == "":
		p.Settle(session.Done, p.responseKey, unmarkedGrace)
	default:
		p.Settle(session.Done, p.responseKey, endGrace)
	}
	if inherited {
		p.Outcome.Record = ""
	}
}

func (p *parser) readBlocks(content gjson.Result, uuid string, at time.Time, inherited bool) (hasText bool) {
	content.ForEach(func(_, block gjson.Result) bool {
		switch block.Get("type").Str {
		case "text":
			hasText = hasText || len(block.Get("text").Raw) > len(`""`)
		case "tool_use":
			c := call{tool: strings.Clone(block.Get("name").Str), at: at}
			if !inherited {
				c.file, c.key = editedFile(c.tool, block.Get("input")), strings.Clone(uuid)
			}
			p.calls[strings.Clone(block.Get("id").Str)] = c
		}
		return true
	})
	return hasText
}

func tokensOf(usage gjson.Result) (tokens session.Tokens) {
	usage.ForEach(func(key, value gjson.Result) bool {
		switch key.Str {
		case "input_tokens":
			tokens.Input = value.Int()
		case "output_tokens":
			tokens.Output = value.Int()
		case "cache_read_input_tokens":
			tokens.CacheRead = value.Int()
		case "cache_creation_input_tokens":
			tokens.CacheWrite = value.Int()
		}
		return true
	})
	return tokens
}

func (p *parser) failure(r *record, text string) session.Outcome {
	kind, status := r.get("error").Str, r.get("apiErrorStatus").Int()
	if status == 0 {
		_, _ = fmt.Sscanf(text, "API Error: %d", &status) // early versions have it only there
	}
	switch {
	case kind == "max_output_tokens":
		return session.Failure(session.CauseOutputLimit, "")
	case status >= 400:
		return session.ProviderFailure(status, "")
	case kind == "authentication_failed":
		return session.Failure(session.CauseAuth, "")
	case kind == "rate_limit":
		return session.Failure(session.CauseRateLimit, session.Brief(text, 120)) // it says when the limit resets
	case r.get("apiErrorParams.body_kind").Str == "empty":
		return session.Failure(session.CauseSilent, "")
	case r.get("truncatedAfterOutput").Bool(), p.closedCleanly && p.answered:
		return session.Failure(session.CauseTruncated, "")
	case r.get("apiError").Exists(), kind != "unknown" && kind != "", strings.Contains(text, "Unable to connect"):
		return session.Failure(session.CauseUpstream, session.Brief(cmp.Or(r.get("apiError").Str, kind), 60))
	}
	return session.Failure(session.CauseUnknown, "")
}

func (p *parser) system(r *record) {
	switch r.get("subtype").Str {
	case "informational":
		p.closedCleanly = p.closedCleanly || strings.HasPrefix(r.get("content").Str, "Streaming response ended before")
	case "turn_duration":
		if p.Outcome.Turn == session.TurnInterrupted || p.Outcome == transcript.Aborted || !p.Prompted() {
			return
		}
		p.Saw(r.timestamp)
		switch {
		case r.get("pendingBackgroundAgentCount").Int() > 0:
			p.Outcome = transcript.Background
		case p.Outcome.Turn == session.TurnCompleted:
			p.Outcome.Grace = 0
		case p.nudged && !p.answered:
			p.Settle(session.Failure(session.CauseSilent, ""), r.uuid, 0)
		default:
			p.Settle(session.Done, r.uuid, 0) // as when a hook or a tool ends the turn
		}
	}
}
