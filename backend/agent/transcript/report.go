package transcript

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"time"

	"dogwatch/backend/agent"
	"dogwatch/backend/session"
)

// mostWithoutTurn is how many records a file may have with no turn among them
// before its format is taken to be unknown. A header and a few commands are common.
const mostWithoutTurn = 200

// report puts together each changed session and its sub-agents.
func (r *reader) report(changed map[string]bool) (delta agent.Delta) {
	if len(changed) == 0 {
		return delta
	}
	families := map[string][]*file{}
	r.unrecognised = nil
	for _, f := range r.files {
		if changed[f.root()] {
			families[f.root()] = append(families[f.root()], f)
		}
		if f.log.Parent == "" && !f.log.Prompted() && (f.records > mostWithoutTurn || f.records == 0 && f.damaged > 0) {
			r.unrecognised = fmt.Errorf("%s is in a format that this Dogwatch does not know", filepath.Base(f.path))
		}
	}
	for id := range changed {
		if c, found := r.conversation(id, families[id]); found {
			delta.Changed, r.reported[id] = append(delta.Changed, c), true
		} else if r.reported[id] {
			delta.Deleted = append(delta.Deleted, id)
			delete(r.reported, id)
		}
	}
	return delta
}

func (r *reader) conversation(id string, family []*file) (c session.Conversation, found bool) {
	var root *file
	for _, f := range family {
		if f.log.Parent == "" && f.log.Prompted() && (root == nil || f.log.updated.After(root.log.updated)) {
			root = f
		}
	}
	if root == nil || id == "" {
		return c, false
	}
	log, note := root.log, r.notes[id]
	c = session.Conversation{
		ID: id, Agent: r.Agent, Store: root.path, Dir: log.Dir, Title: session.Brief(cmp.Or(note.Title, log.Title), session.MaxTitle),
		Model: session.Brief(log.Model, 80), Outcome: log.Outcome, WorkedSec: int64(log.worked / time.Second),
		CreatedAt: log.created, PromptedAt: log.prompted, UpdatedAt: log.updated,
	}
	inTurn, files := c.InTurn(), map[string]bool{}
	for _, f := range family {
		c.Tokens, c.Skipped = c.Tokens.Plus(f.tokens), c.Skipped+f.damaged
		maps.Copy(files, f.changed)
		for _, path := range f.log.Unconfirmed {
			files[f.log.absolute(path)] = true
		}
		if f == root || !inTurn || f.log.updated.Before(c.PromptedAt) {
			continue
		}
		// A sub-agent's work is its parent's progress, and its question its parent's wait.
		if f.log.updated.After(c.UpdatedAt) {
			c.UpdatedAt = f.log.updated
		}
		if c.Turn == session.TurnOpen && (f.log.Outcome.Turn == session.TurnAsking || f.log.Outcome == session.InTool) {
			c.Outcome = f.log.Outcome
		}
	}
	c.FilesChanged = len(files)
	note.apply(&c)
	return c, true
}
