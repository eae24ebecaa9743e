package codex

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/tidwall/gjson"

	"dogwatch/backend/agent/transcript"
	"dogwatch/backend/session"
)

type parser struct {
	*transcript.Log
	// ownFrom is the first ordinal that a sub-agent did not copy from its parent.
	ownFrom int64
	turn    string
	calls   map[string]string // the tools of those with no output yet
	// hasOrdinals is set from the versions on that record each response's usage and each edit.
	hasOrdinals bool
	total       session.Tokens // the last running total, in the versions before
	turnSpent   bool
	// asked is set in a turn that has a prompt. One that compacts, or runs the user's own command, has none.
	asked bool
}

func newParser(_ string, log *transcript.Log) func(string) {
	return (&parser{Log: log, calls: map[string]string{}}).parse
}

func (p *parser) parse(line string) {
	record := gjson.Parse(line)
	kind, timestamp := record.Get("type").Str, record.Get("timestamp").Str
	payload := record.Get("payload")
	switch {
	case kind == "session_meta" && p.ID == "": // any later one is the parent's
		p.header(payload)
		p.hasOrdinals = record.Get("ordinal").Exists()
		p.Saw(cmp.Or(payload.Get("timestamp").Str, timestamp))
	case p.ownFrom > 0 && record.Get("ordinal").Int() < p.ownFrom:
	case kind == "turn_context":
		transcript.Keep(&p.Model, payload.Get("model").Str)
	case kind == "token_usage_record":
		p.turnSpent = true
		p.Spend(p.ID+record.Get("ordinal").Raw+timestamp+payload.Get("response_id").Str, tokensOf(payload.Get("usage")))
	case kind == "event_msg":
		p.event(payload, timestamp)
	case kind == "response_item" && p.inTurn():
		p.Saw(timestamp)
		p.item(payload)
	}
}

func (p *parser) inTurn() bool {
	return p.Outcome.Turn == session.TurnOpen || p.Outcome.Turn == session.TurnAsking
}

func (p *parser) header(meta gjson.Result) {
	transcript.Keep(&p.ID, meta.Get("id").Str)
	transcript.Keep(&p.Dir, meta.Get("cwd").Str)
	if parent := cmp.Or(meta.Get("parent_thread_id").Str, meta.Get("source.subagent.thread_spawn.parent_thread_id").Str); parent != "" {
		transcript.Keep(&p.Parent, cmp.Or(meta.Get("session_id").Str, parent)) // the root's, where it is given
	}
	p.ownFrom = meta.Get("subagent_history_start_ordinal").Int()
}

func tokensOf(usage gjson.Result) session.Tokens {
	read, written := usage.Get("cached_input_tokens").Int(), usage.Get("cache_write_input_tokens").Int()
	return session.Tokens{
		Input: max(usage.Get("input_tokens").Int()-read-written, 0), Output: usage.Get("output_tokens").Int(), CacheRead: read, CacheWrite: written,
	}
}

func (p *parser) event(event gjson.Result, timestamp string) {
	switch event.Get("type").Str {
	case "task_started":
		p.Prompt(timestamp)
		p.turn, p.turnSpent, p.asked = strings.Clone(cmp.Or(event.Get("turn_id").Str, p.ID+timestamp)), false, false
		clear(p.calls)
	case "user_message":
		if !p.inTurn() && p.turn == "" { // versions that do not mark turns
			p.Prompt(timestamp)
			p.Outcome = session.Outcome{Turn: session.TurnUnknown}
		}
		p.asked = true
		p.Name(event.Get("message").Str)
	case "item_completed":
		p.completed(event.Get("item"))
	case "token_count":
		p.runningTotal(event.Get("info.total_token_usage"))
	case "turn_aborted":
		p.Saw(timestamp)
		p.Outcome = transcript.Aborted
	case "task_complete":
		p.Saw(timestamp)
		p.Settle(p.ending(event), p.turn, 0)
	}
}

func (p *parser) completed(item gjson.Result) {
	switch item.Get("type").Str {
	case "UserMessage":
		p.asked = true
		p.Name(item.Get("content.0.text").Str)
	case "FileChange":
		if item.Get("status").Str == "completed" {
			for _, file := range item.Get("changes.@keys").Array() {
				p.Change(p.turn, file.Str)
			}
		}
	}
}

// runningTotal counts the growth of the total. A fork's copies keep their turn's id, and so their keys.
func (p *parser) runningTotal(usage gjson.Result) {
	total := tokensOf(usage)
	if p.hasOrdinals || !usage.Exists() || total == p.total {
		return
	}
	if total.Counted() < p.total.Counted() {
		p.total = session.Tokens{} // it began again with a resume
	}
	p.Spend(fmt.Sprint(cmp.Or(p.turn, p.ID), total), total.Minus(p.total))
	p.total, p.turnSpent = total, true
}

func (p *parser) item(item gjson.Result) {
	switch id := item.Get("call_id").Str; item.Get("type").Str {
	case "function_call", "custom_tool_call":
		p.calls[strings.Clone(id)] = strings.Clone(item.Get("name").Str)
	case "function_call_output", "custom_tool_call_output":
		if p.calls[id] == "apply_patch" && !p.hasOrdinals {
			p.patched(gjson.Get(item.Get("output").Str, "output").Str)
		}
		delete(p.calls, id)
	}
	p.Outcome = transcript.Open
	for id, tool := range p.calls {
		if p.Outcome = session.InTool; tool == "request_user_input" {
			p.Settle(session.Question, p.turn+id, 0)
			return
		}
	}
}

func (p *parser) patched(report string) {
	for line := range strings.Lines(report) {
		if mark, file, _ := strings.Cut(strings.TrimSpace(line), " "); mark == "A" || mark == "M" || mark == "D" {
			p.Change(p.turn, file)
		}
	}
}

// ending judges task_complete, which is also what a failed turn ends with.
func (p *parser) ending(event gjson.Result) session.Outcome {
	failure := event.Get("error")
	message, info := failure.Get("message").Str, failure.Get("codex_error_info")
	switch status := info.Get("*.http_status_code").Int(); {
	case !failure.IsObject() && (event.Get("last_agent_message").Str != "" || !p.asked):
		return session.Done
	case !failure.IsObject() && p.turnSpent:
		return session.Failure(session.CauseSilent, "")
	case !failure.IsObject():
		return session.Failure(session.CauseUnknown, "") // early versions store no error
	case status != 0:
		return session.ProviderFailure(status, "")
	case info.Str == "usage_limit_exceeded" || info.Str == "rate_limit_exceeded":
		return session.Failure(session.CauseRateLimit, session.Brief(message, 120))
	case info.Str == "unauthorized":
		return session.Failure(session.CauseAuth, "")
	case strings.Contains(message, "max_output_tokens"):
		return session.Failure(session.CauseOutputLimit, "")
	case !strings.Contains(message, "stream closed before response.completed"):
		return session.ProviderFailure(0, message)
	case event.Get("time_to_first_token_ms").Type == gjson.Number:
		return session.Failure(session.CauseTruncated, "")
	}
	return session.Failure(session.CauseSilent, "")
}
