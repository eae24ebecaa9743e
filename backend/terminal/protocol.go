// Package terminal is the terminal host and its client. The host is a process
// of its own that starts programs, holds their terminals and their freezes,
// keeps their output and reaps them, so that all this outlives the daemon.
package terminal

import (
	"encoding/json"

	"dogwatch/backend/ipc"
	"dogwatch/backend/process"
	"dogwatch/backend/session"
)

// root carries the version of the protocol. A host may be older than the
// daemon, so within a version fields and routes may only be added.
const root = "/host/v1"

// Service names the host of a state folder.
func Service(stateDir string) ipc.Service { return ipc.Service{Dir: stateDir, Name: "host"} }

// Size is a terminal's size in cells.
type Size struct {
	Cols int `json:"cols"`
	Rows int `json:"rows"`
}

// Command is a program to start, with all that it inherits from its caller.
type Command struct {
	// Path is the executable, as found on the caller's PATH.
	Path string   `json:"path"`
	Args []string `json:"args"`
	Dir  string   `json:"dir"`
	// Env holds keys: it stays in memory, and is never written to disk.
	Env   []string `json:"env"`
	Umask int      `json:"umask"`
	Size  Size     `json:"size"`
	// Attached makes the program end with the terminal that attaches to it.
	Attached bool `json:"attached"`
}

// Spawn asks the host to start a program.
type Spawn struct {
	Command
	Key string `json:"key"`
	// Label is the daemon's own, and is handed back with the program. A daemon
	// that crashed before it could store the session finds it again by this.
	Label json.RawMessage `json:"label"`
}

// Held is a program that the host holds, running or not yet collected.
type Held struct {
	session.Program
	Label json.RawMessage `json:"label"`
}

// frame is one message to an attached terminal.
type frame struct {
	Output []byte `json:"output,omitempty"`
	// Skipped counts the bytes before Output that are no longer kept.
	Skipped int64 `json:"skipped,omitempty"`
	// Notice is the reason for the freeze, for as long as there is one.
	Notice string        `json:"notice,omitempty"`
	Exit   *session.Exit `json:"exit,omitempty"`
}

const markVariable = "DOGWATCH_PROGRAM"

// Tree returns all the processes of a hosted program.
func Tree(p session.Program) process.Tree {
	return process.Tree{Root: process.ID{PID: p.PID, Born: p.Born}, Mark: markVariable + "=" + p.Key}
}
