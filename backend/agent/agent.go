// Package agent is what the readers of all agents' stores share: finding the
// stores, waking on their changes and deciding when an outcome is believed.
// Each folder below it reads one agent.
package agent

import (
	"context"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"dogwatch/backend/session"
)

// Agent describes one supported agent.
type Agent struct {
	Name string
	// Versions says which have been tested, for people.
	Versions string
	// Programs are the names under which its processes run.
	Programs []string
	// ServiceFlag marks the process of a service that does the work of all its sessions, if it has one.
	// PrivateFlag has it work in its own process tree instead.
	ServiceFlag, PrivateFlag string
	// SharesStore is set if all its sessions are in one file.
	SharesStore bool
	// Locate says where a user with this environment keeps its stores.
	Locate func(getenv func(string) string, home string) []Location
	// Open returns a reader of the sessions active since the given time.
	Open func(path string, since time.Time) Reader
}

// Reader reads one store, which it never writes.
type Reader interface {
	// Read returns what has changed since the last call. It may return
	// conversations and an error together, when part of the store is damaged.
	Read(ctx context.Context) (Delta, error)
	Close() error
}

// Watcher is a Reader that finds its own changes, as one of a whole folder must.
type Watcher interface {
	// Watch has it call wake, from any goroutine, whenever there may be something to read.
	Watch(wake func())
}

// Delta is the conversations that changed in a store, and the ids of those deleted.
type Delta struct {
	Changed []session.Conversation
	Deleted []string
}

// Source is a store that was found, and what is wrong with it, if anything.
type Source struct {
	Agent   string `json:"agent"`
	Path    string `json:"path"`
	Problem string `json:"problem,omitempty"`
}

// Set is the agents that Dogwatch knows.
type Set []Agent

// Named returns the agent of that name.
func (s Set) Named(name string) (Agent, bool) {
	return s.find(func(a Agent) bool { return a.Name == name })
}

// interpreters run a script that is named by their first argument.
var interpreters = []string{"node", "bun", "sh", "bash", "python3"}

// Running returns the agent that a command line runs, if it runs one.
func (s Set) Running(args []string) (Agent, bool) {
	if len(args) > 1 && slices.Contains(interpreters, filepath.Base(args[0])) {
		args = args[1:]
		for len(args) > 1 && strings.HasPrefix(args[0], "--") {
			args = args[1:]
		}
	}
	return s.find(func(a Agent) bool { return len(args) > 0 && slices.Contains(a.Programs, filepath.Base(args[0])) })
}

func (s Set) find(match func(Agent) bool) (Agent, bool) {
	if index := slices.IndexFunc(s, match); index >= 0 {
		return s[index], true
	}
	return Agent{}, false
}

// Locate returns every agent's locations.
func (s Set) Locate(getenv func(string) string, home string) []Location {
	var locations []Location
	for _, a := range s {
		locations = append(locations, a.Locate(getenv, home)...)
	}
	return locations
}

// Describe is the source's problem as a sentence.
func (s Source) Describe() string {
	return session.Plain("Cannot read " + s.Agent + "'s store " + s.Path + ": " + s.Problem)
}

// Broken returns the sources that have a problem.
func Broken(sources []Source) []Source {
	return slices.DeleteFunc(slices.Clone(sources), func(s Source) bool { return s.Problem == "" })
}
