package daemon

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"dogwatch/backend/guard"
	"dogwatch/backend/process"
	"dogwatch/backend/session"
	"dogwatch/backend/store"
	"dogwatch/backend/supervise"
)

// entry is one live or recent session. The daemon's lock guards all but the atomics.
type entry struct {
	evidence
	id    string
	guard *guard.Guard // while it is guarded and running
	// stale is set when the evidence has changed since view was made of it.
	stale atomic.Bool
	// remote is set when its agent works in a shared service, beyond the reach of a freeze.
	remote atomic.Bool
	tree   atomic.Pointer[process.Tree]
	// ambiguous is set when a conversation may or may not be its own.
	ambiguous bool

	// watch supervises its open turn, with the timeout watchedFor.
	watch      *supervise.Turn
	watchedFor time.Duration
	soughtAt   time.Time

	view    session.Session
	expires time.Time
	// events holds, by key, those that are unresolved or that the evidence
	// still calls for, as committed. It is nil until they have been loaded.
	events map[string]session.Event
}

// evidence is what is stored of an entry. It is part of the store's format.
type evidence struct {
	Conversations []session.Conversation `json:"conversations,omitempty"`
	Life          *life                  `json:"life,omitempty"`
	// The rest is for a hosted session.
	Launch  *launch          `json:"launch,omitempty"`
	Program *session.Program `json:"program,omitempty"`
	IsAgent bool             `json:"is_agent,omitempty"`
	Guarded bool             `json:"guarded,omitempty"`
	Ledger  *guard.Ledger    `json:"ledger,omitempty"`
}

// launch is what a hosted session was started as. The host keeps a copy.
type launch struct {
	Key     string           `json:"key"`
	ID      string           `json:"id"`
	Title   string           `json:"title,omitempty"`
	Agent   string           `json:"agent,omitempty"`
	Dir     string           `json:"dir"`
	Command []string         `json:"command"`
	Limits  session.Exposure `json:"limits"`
}

func hostedEntry(l launch) *entry {
	return &entry{id: l.ID, evidence: evidence{Launch: &l, Guarded: true, Ledger: &guard.Ledger{Limits: l.Limits}}}
}

func restoreEntry(record store.Record) (*entry, error) {
	e := &entry{id: record.View.ID, view: record.View}
	e.stale.Store(true)
	if err := json.Unmarshal(record.Evidence, &e.evidence); err != nil {
		return nil, fmt.Errorf("the stored session %s is damaged: %w", e.id, err)
	}
	return e, nil
}

func (e *entry) running() bool { return e.Program != nil && e.Program.Exit == nil }

// starting is true of a hosted session whose program the host has yet to report.
func (e *entry) starting() bool { return e.Launch != nil && e.Program == nil }

func (e *entry) conversation(id string) int {
	return slices.IndexFunc(e.Conversations, func(c session.Conversation) bool { return c.ID == id })
}

func (e *entry) facts() session.Facts {
	facts := session.Facts{Conversations: e.Conversations, Program: e.Program, IsAgent: e.IsAgent}
	if e.Life != nil {
		facts.Liveness = e.Life.Liveness
	}
	if e.Ledger != nil {
		facts.Trip, facts.Approval = e.Ledger.Trip, e.Ledger.Approval
	}
	return facts
}

// present makes the session that clients see. Limits are for one that has none of its own.
func (e *entry) present(verdict session.Verdict, limits session.Exposure) session.Session {
	c, _ := session.Current(e.Conversations)
	s := session.Session{
		ID: e.id, Name: e.id, Origin: session.Discovered, Agent: c.Agent, Dir: c.Dir, Title: cmp.Or(c.Title, e.id),
		State: verdict.State, Cause: verdict.Cause, Slow: verdict.Slow, Summary: verdict.Summary,
		Evidence: e.explain(c), Exposure: c.Exposure(), Limits: limits, StartedAt: c.CreatedAt, UpdatedAt: c.UpdatedAt,
	}
	for _, c := range e.Conversations {
		s.Tokens = s.Tokens.Plus(c.Tokens)
	}
	if e.Launch == nil {
		return s
	}
	l, p, ledger := e.Launch, e.Program, e.Ledger
	s.Origin, s.Name, s.Agent, s.Dir, s.Command = session.Hosted, l.ID, cmp.Or(c.Agent, l.Agent), l.Dir, l.Command
	s.Title = cmp.Or(l.Title, c.Title, session.Brief(strings.Join(l.Command, " "), maxCommandTitle))
	s.Exposure, s.Limits, s.ClockFrom = ledger.Exposure(), ledger.Limits, ledger.ClockFrom()
	s.Changes, s.MoreChanges = ledger.Files.Changes, ledger.Files.Unlisted
	s.StartedAt, s.UpdatedAt = p.StartedAt, slices.MaxFunc([]time.Time{p.StartedAt, c.UpdatedAt}, time.Time.Compare)
	if p.Exit != nil {
		if s.UpdatedAt = p.Exit.At; !p.Exit.Lost {
			s.ExitCode = &p.Exit.Code
		}
		return s
	}
	s.PID, s.Guarded, s.Warnings = new(p.PID), e.Guarded, e.warnings()
	return s
}

const maxCommandTitle = 60

// explain names the evidence behind the state.
func (e *entry) explain(c session.Conversation) (evidence []string) {
	if c.ID != "" {
		evidence = append(evidence, session.Plain(fmt.Sprintf("The turn is %s in %s", c.Turn, c.Store)))
	}
	if c.Skipped > 0 {
		evidence = append(evidence, fmt.Sprintf("Damaged records skipped there: %d", c.Skipped))
	}
	switch {
	case e.Program != nil && e.running():
		evidence = append(evidence, fmt.Sprintf("Its terminal host holds pid %d", e.Program.PID))
	case e.Program != nil:
		evidence = append(evidence, fmt.Sprintf("Pid %d has ended", e.Program.PID))
	case e.Life == nil:
	case len(e.Life.Workers) == 0:
		evidence = append(evidence, "No process was found for it, so its death would show only as a stall")
	case !e.Life.GoneAt.IsZero():
		evidence = append(evidence, fmt.Sprintf("Pid %d has ended, and no other could be running it", e.Life.Workers[0].PID))
	case len(e.Life.Workers) == 1:
		evidence = append(evidence, fmt.Sprintf("Pid %d is running it", e.Life.Workers[0].PID))
	default:
		evidence = append(evidence, fmt.Sprintf("Any of %d processes may be running it; it has died when all have ended", len(e.Life.Workers)))
	}
	return evidence
}

func (e *entry) warnings() (warnings []string) {
	if e.Ledger.Warning != "" {
		warnings = append(warnings, e.Ledger.Warning)
	}
	if e.ambiguous {
		warnings = append(warnings, "Another agent in its folder was prompted at the same moment, so its tokens may not be counted")
	}
	if e.remote.Load() {
		warnings = append(warnings, "It cannot be paused: "+errRemote.Error())
	}
	return warnings
}

func (e *entry) hasOpenEvent() bool {
	for _, event := range e.events {
		if event.Open() {
			return true
		}
	}
	return false
}

// pendingReview returns the id of the review that awaits an answer, or 0.
func (e *entry) pendingReview() int64 {
	for _, event := range e.events {
		if event.Kind == session.KindReview && !event.Resolved {
			return event.ID
		}
	}
	return 0
}
