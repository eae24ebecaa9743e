package session

import (
	"fmt"
	"strings"
	"time"
)

// Turn is what an agent's store alone says of its latest prompt.
type Turn string

// The turns.
const (
	TurnOpen        Turn = "open"
	TurnAsking      Turn = "asking"
	TurnCompleted   Turn = "completed"
	TurnAborted     Turn = "aborted"
	TurnInterrupted Turn = "interrupted"
	TurnUnknown     Turn = "unknown" // the deciding record is not understood
)

// Tokens is model usage. Input excludes the cache; Output includes reasoning.
type Tokens struct {
	Input      int64 `json:"input"`
	Output     int64 `json:"output"`
	CacheRead  int64 `json:"cache_read"`
	CacheWrite int64 `json:"cache_write"`
}

// Plus returns the sum of both.
func (t Tokens) Plus(u Tokens) Tokens {
	return Tokens{t.Input + u.Input, t.Output + u.Output, t.CacheRead + u.CacheRead, t.CacheWrite + u.CacheWrite}
}

// Minus returns the difference.
func (t Tokens) Minus(u Tokens) Tokens {
	return t.Plus(Tokens{-u.Input, -u.Output, -u.CacheRead, -u.CacheWrite})
}

// Counted is the usage that the token gauge counts: all but cache reads.
func (t Tokens) Counted() int64 { return t.Input + t.Output + t.CacheWrite }

// Outcome is how a conversation's latest turn stands.
type Outcome struct {
	Turn  Turn  `json:"turn"`
	Cause Cause `json:"cause"`
	// Detail adds to the cause, as "HTTP 500" does.
	Detail string `json:"detail,omitempty"`
	// Record names the store record that began this outcome, so that it is
	// known again. It is empty for one that a fork inherited.
	Record string `json:"record,omitempty"`
	// Grace is how long the outcome must stand before it is believed, where
	// the agent may yet write something that overturns it.
	Grace time.Duration `json:"-"`
}

// Failure is the outcome of a turn that broke.
func Failure(cause Cause, detail string) Outcome {
	return Outcome{Turn: TurnInterrupted, Cause: cause, Detail: detail}
}

// ProviderFailure is the outcome of an error from the provider, with its HTTP
// status if it has one, or from the network.
func ProviderFailure(status int64, message string) Outcome {
	detail := fmt.Sprintf("HTTP %d", status)
	if status == 401 || status == 403 {
		return Failure(CauseAuth, detail) // the message may quote the key
	}
	message, _, _ = strings.Cut(message, ": {") // the reply's body is not for people
	switch message = Brief(message, 120); {
	case status < 400:
		detail = message
	case message != "":
		detail += ": " + message
	}
	if status == 429 {
		return Failure(CauseRateLimit, detail)
	}
	return Failure(CauseUpstream, detail)
}

// Outcomes that several agents share.
var (
	// InTool is an open turn with a call that may be running or awaiting permission.
	InTool     = Outcome{Turn: TurnOpen, Detail: "it may be waiting for you"}
	Done       = Outcome{Turn: TurnCompleted}
	Question   = Outcome{Turn: TurnAsking, Detail: "it asked a question"}
	Permission = Outcome{Turn: TurnAsking, Detail: "it asks for permission"}
)

// Conversation is what a reader finds in an agent's store about one session,
// with its sub-agents folded in.
type Conversation struct {
	ID    string `json:"id"`
	Agent string `json:"agent"`
	Dir   string `json:"dir"`
	Title string `json:"title"`
	Model string `json:"model,omitempty"`
	// Store is the file that it was read from, and Skipped the damaged records there.
	Store   string `json:"store"`
	Skipped int    `json:"skipped,omitempty"`
	// Process is the one that runs it, where the agent says.
	Process Process `json:"process,omitzero"`
	Outcome
	// Doubted is the outcome that is waiting out its grace. It is believed at
	// once if the process ends, since nothing can then overturn it.
	Doubted      Outcome `json:"-"`
	Tokens       Tokens  `json:"tokens"`
	FilesChanged int     `json:"files_changed"`
	// WorkedSec is the length of all turns before the latest.
	WorkedSec  int64     `json:"worked_sec,omitempty"`
	CreatedAt  time.Time `json:"created_at"`
	PromptedAt time.Time `json:"prompted_at"`
	UpdatedAt  time.Time `json:"updated_at"`
}

// Process names one process for good.
type Process struct {
	PID  int   `json:"pid"`
	Born int64 `json:"born"`
}

// InTurn reports whether the agent has yet to end its turn.
func (c Conversation) InTurn() bool { return c.Turn == TurnOpen || c.Turn == TurnAsking }

// Exposure measures an unguarded conversation from its store alone.
func (c Conversation) Exposure() Exposure {
	return Exposure{
		WallClockSec: c.WorkedSec + int64(max(c.UpdatedAt.Sub(c.PromptedAt), 0)/time.Second),
		Mutations:    int64(c.FilesChanged),
		Tokens:       c.Tokens.Counted(),
	}
}

// Program is what the terminal host knows of a process that it started.
type Program struct {
	// Key names this run for ever, where an id or a pid may be used again.
	Key       string    `json:"key"`
	PID       int       `json:"pid"`
	Born      int64     `json:"born"` // the OS's start time, which tells reused pids apart
	StartedAt time.Time `json:"started_at"`
	// SubmittedAt is when Enter was last pressed in its terminal.
	SubmittedAt time.Time `json:"submitted_at,omitzero"`
	Frozen      bool      `json:"frozen"`
	Exit        *Exit     `json:"exit,omitempty"`
}

// Exit is how a program ended.
type Exit struct {
	At time.Time `json:"at"`
	// Code is the status as a shell reports it: 128 + n after signal n.
	Code   int    `json:"code"`
	Signal string `json:"signal,omitempty"`
	// ByUser is set after Ctrl+C, kill or a closed terminal.
	ByUser bool `json:"by_user,omitempty"`
	// Lost is set when the host itself went away, and with it the status.
	Lost bool `json:"lost,omitempty"`
}
