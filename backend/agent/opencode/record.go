package opencode

import (
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"dogwatch/backend/session"
)

type role int

const (
	other   role = iota // says nothing about the turn
	prompt              // the user's message
	reply               // one request to the model
	ending              // version 2's mark that the turn is over
	damaged             // not JSON
)

// position orders a session's records.
type position struct {
	order int64
	id    string
}

// record is a message of either version, reduced to what decides a turn.
type record struct {
	position
	role               role
	created, completed time.Time
	model              string
	tokens             session.Tokens
	files              []string

	finish   string           // a reply's finish reason, or an ending's outcome
	failure  *session.Outcome // what its error means
	retrying bool
	summary  bool // written to compact the conversation, not to answer

	hasText, hasTool bool
	declined         bool      // the user refused one of its tools
	question         time.Time // since when a question has been waiting
	unstartedShell   time.Time // since when a command has been waiting to start
}

func millis(value gjson.Result) time.Time {
	if value.Int() == 0 {
		return time.Time{}
	}
	return time.UnixMilli(value.Int()).UTC()
}

// readReply takes the fields that both versions' assistant messages share.
func (r *record) readReply(data gjson.Result) {
	r.role, r.finish, r.completed = reply, data.Get("finish").Str, millis(data.Get("time.completed"))
	usage := data.Get("tokens")
	r.tokens = session.Tokens{
		Input: usage.Get("input").Int(), Output: usage.Get("output").Int(),
		CacheRead: usage.Get("cache.read").Int(), CacheWrite: usage.Get("cache.write").Int(),
	}
	// Early versions count reasoning within output, which their total gives away.
	if usage.Get("total").Int() != r.tokens.Counted()+r.tokens.CacheRead || r.tokens.Output == 0 {
		r.tokens.Output += usage.Get("reasoning").Int()
	}
}

// readPart takes one piece of a reply: a row in version 1, an element in version 2.
func (r *record) readPart(part gjson.Result) {
	switch part.Get("type").Str {
	case "text":
		r.hasText = r.hasText || strings.TrimSpace(part.Get("text").Str) != ""
	case "file":
		r.hasText = true // an image is an answer too
	case "patch":
		r.addFiles(part.Get("files"))
	case "tool":
		// A tool that the provider ran itself is not followed by another step.
		r.hasTool = r.hasTool || !part.Get("metadata.providerExecuted").Bool()
		r.readTool(part.Get("tool").Str+part.Get("name").Str, part.Get("state"))
	}
}

func (r *record) readTool(tool string, state gjson.Result) {
	switch status := state.Get("status").Str; {
	case status == "completed" && (tool == "write" || tool == "edit" || tool == "multiedit"):
		input := state.Get("input")
		r.addFiles(input.Get("filePath"))
		r.addFiles(input.Get("path"))
	case status == "completed" && tool == "apply_patch":
		r.addFiles(state.Get("metadata.files.#.filePath"))
	case status == "error":
		// A refusal with feedback goes to the model, and the turn goes on.
		text := state.Get("error").Str
		r.declined = r.declined || strings.HasPrefix(text, "The user dismissed") ||
			strings.HasPrefix(text, "The user rejected permission") && !strings.Contains(text, "feedback")
	case status == "running" && tool == "question":
		r.question = later(r.created, millis(state.Get("time.start")))
	case status == "running" && tool == "bash" && !state.Get("metadata").Exists():
		r.unstartedShell = later(r.created, millis(state.Get("time.start")))
	}
}

func (r *record) addFiles(paths gjson.Result) {
	for _, path := range paths.Array() {
		if path.Str != "" {
			r.files = append(r.files, path.Str)
		}
	}
}

// cutShort is the outcome of a stream that ended without saying why.
func (r *record) cutShort() session.Outcome {
	if r.hasText {
		return session.Failure(session.CauseTruncated, "")
	}
	return session.Failure(session.CauseSilent, "")
}

func later(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}
