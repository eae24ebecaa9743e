package opencode

import (
	"context"
	"fmt"
	"maps"
	"time"

	"dogwatch/backend/agent"
	"dogwatch/backend/session"
)

// family is the sessions being followed, by id, each with all its relatives.
type family map[string]*thread

// refresh reads the sessions named, and the parents and children of those that are
// new. It is live when what it finds has only just been written.
func (f family) refresh(ctx context.Context, db *database, ids []string, live bool) (delta agent.Delta, err error) {
	visited, changed := map[string]bool{"": true}, map[string]bool{}
	for len(ids) > 0 && ctx.Err() == nil {
		id := ids[len(ids)-1]
		if ids = ids[:len(ids)-1]; visited[id] {
			continue
		}
		visited[id] = true
		h, err := readHeader(db, id)
		if err != nil {
			return delta, err
		}
		if h.layout == nil {
			if f[id] != nil {
				delta.Deleted = append(delta.Deleted, id)
				delete(f, id)
			}
			continue
		}
		if f[id] == nil {
			f[id] = &thread{id: id}
		}
		if f[id].layout == nil {
			children, err := childrenOf(db, id)
			if err != nil {
				return delta, err
			}
			ids = append(append(ids, children...), h.parent)
		}
		if changed[id], err = f[id].refresh(db, h); err != nil {
			return delta, err
		}
		if changed[id] && live {
			f[id].changedAt = time.Now()
		} else if changed[id] {
			f[id].changedAt = later(h.created, f[id].now.updated)
		}
	}
	delta.Changed = f.conversations(changed)
	return delta, ctx.Err()
}

func childrenOf(db *database, id string) (children []string, err error) {
	for _, l := range db.layouts {
		found, err := db.ids(fmt.Sprintf(`SELECT id FROM %s WHERE parent_id = ?`, l.sessions), id)
		if err != nil {
			return nil, err
		}
		children = append(children, found...)
	}
	return children, nil
}

// root returns the session that a sub-agent works for, or the session itself.
func (f family) root(t *thread) *thread {
	for range len(f) { // bounded, in case a damaged store has a cycle
		if f[t.parent] == nil {
			break
		}
		t = f[t.parent]
	}
	return t
}

func (f family) conversations(changed map[string]bool) (conversations []session.Conversation) {
	children := map[*thread][]*thread{}
	for id, isChanged := range changed {
		if isChanged {
			children[f.root(f[id])] = nil
		}
	}
	for _, t := range f {
		root := f.root(t)
		if _, wanted := children[root]; wanted && root != t {
			children[root] = append(children[root], t)
		}
	}
	for root, children := range children {
		if root.now.outcome.Turn != "" { // it has had a prompt
			conversations = append(conversations, conversation(root, children))
		}
	}
	return conversations
}

func conversation(root *thread, children []*thread) session.Conversation {
	c := session.Conversation{
		ID: root.id, Agent: name, Dir: root.dir, Title: session.Brief(root.title, session.MaxTitle),
		Model: session.Brief(root.now.model, 80), Outcome: root.now.standing(root.header), Tokens: root.now.tokens,
		WorkedSec: int64(root.now.worked / time.Second),
		CreatedAt: root.created, PromptedAt: root.now.prompted, UpdatedAt: root.now.updated,
	}
	inTurn := c.InTurn()
	files := maps.Clone(root.files)
	for _, child := range children {
		c.Tokens = c.Tokens.Plus(child.now.tokens)
		maps.Copy(files, child.files)
		if !inTurn || child.now.updated.Before(c.PromptedAt) {
			continue
		}
		c.UpdatedAt = later(c.UpdatedAt, child.now.updated)
		// A sub-agent's failure is for its parent to handle, unless it never returns.
		outcome := child.now.standing(child.header)
		if root.now.inFlight && (outcome.Turn == session.TurnAsking || child.now.cuts >= cutsToFail) {
			c.Outcome = outcome
		}
	}
	c.FilesChanged = len(files)
	return c
}

// forget drops the sessions in which nothing has happened since the given time.
// A new record brings one back.
func (f family) forget(since time.Time) {
	active := map[*thread]bool{}
	for _, t := range f {
		if !t.changedAt.Before(since) {
			active[f.root(t)] = true
		}
	}
	var stale []string
	for id, t := range f {
		if !active[f.root(t)] {
			stale = append(stale, id)
		}
	}
	for _, id := range stale {
		delete(f, id)
	}
}

// damage reports the records that could not be read.
func (f family) damage() error {
	count := 0
	for _, t := range f {
		count += t.now.damaged
	}
	if count == 0 {
		return nil
	}
	return fmt.Errorf("skipped damaged or half-written records (%d); the rest was read", count)
}
