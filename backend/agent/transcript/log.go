package transcript

import (
	"hash/maphash"
	"path"
	"path/filepath"
	"strings"
	"time"

	"dogwatch/backend/session"
)

// Log is what a format's parser has made of one file so far.
type Log struct {
	// ID is the session's, and Parent that of the session it works for, if it is a sub-agent.
	ID, Parent string
	Dir, Model string
	Title      string
	Outcome    session.Outcome
	// Unconfirmed holds, by call, the files of edits that began and have no result yet.
	Unconfirmed map[string]string

	created, prompted, updated time.Time
	worked                     time.Duration
	unclaimed                  []deed
}

// deed is tokens spent or a file changed. A copy of it, in this file or
// another, has the same key and counts for nothing.
type deed struct {
	key    uint64
	tokens session.Tokens
	file   string
}

var seed = maphash.MakeSeed()

// Saw notes activity at an RFC 3339 time, and returns that time.
func (l *Log) Saw(timestamp string) time.Time {
	at, err := time.Parse(time.RFC3339, timestamp)
	if err != nil {
		return l.updated
	}
	if at = at.UTC(); at.After(l.updated) {
		l.updated = at
	}
	if l.created.IsZero() {
		l.created = at
	}
	return at
}

// Prompt begins a turn, and returns its time.
func (l *Log) Prompt(timestamp string) time.Time {
	if !l.prompted.IsZero() {
		l.worked += max(l.updated.Sub(l.prompted), 0)
	}
	l.prompted, l.Outcome = l.Saw(timestamp), Open
	return l.prompted
}

// Prompted reports whether a turn has ever begun.
func (l *Log) Prompted() bool { return !l.prompted.IsZero() }

// Spend counts tokens once for each key. Of several reports, the largest holds.
func (l *Log) Spend(key string, tokens session.Tokens) {
	l.unclaimed = append(l.unclaimed, deed{key: maphash.String(seed, key), tokens: tokens})
}

// Change counts a changed file once for each key.
func (l *Log) Change(key, file string) {
	if file != "" {
		l.unclaimed = append(l.unclaimed, deed{key: maphash.String(seed, key+"\x00"+file), file: l.absolute(file)})
	}
}

func (l *Log) absolute(file string) string {
	if filepath.IsAbs(file) || path.IsAbs(file) {
		return strings.Clone(filepath.Clean(file))
	}
	return filepath.Join(l.Dir, file)
}

// Keep sets a field to a copy of part of a line, so that the line itself, which
// may be megabytes, is not kept with it. An empty value changes nothing.
func Keep(field *string, value string) {
	if value != "" && value != *field {
		*field = strings.Clone(value)
	}
}

// Name titles a session by a prompt, unless it has a title.
func (l *Log) Name(prompt string) {
	const most = 60
	if l.Title == "" {
		l.Title = session.Brief(prompt[:min(len(prompt), 8*most)], most)
	}
}

// Outcomes that all formats share.
var (
	Open = session.Outcome{Turn: session.TurnOpen}
	// Background is a turn that goes on in sub-agents while the agent itself is at its prompt.
	Background = session.Outcome{Turn: session.TurnOpen, Detail: "its sub-agents have not reported back"}
	Aborted    = session.Outcome{Turn: session.TurnAborted}
)

// Settle sets the outcome that a record decides, to be believed after the grace.
func (l *Log) Settle(outcome session.Outcome, record string, grace time.Duration) {
	outcome.Record, outcome.Grace = strings.Clone(record), grace
	l.Outcome = outcome
}
