package daemon

import (
	"slices"
	"time"

	"dogwatch/backend/agent"
	"dogwatch/backend/guard"
	"dogwatch/backend/session"
	"dogwatch/backend/terminal"
)

// lastProbe is how long after its start a program is still looked at, to see
// whether it is an agent that has opened its store.
const lastProbe = time.Minute

// observe takes what has changed in an agent's store.
func (d *daemon) observe(delta agent.Delta) {
	d.change(func() {
		for _, c := range delta.Changed {
			d.place(c)
		}
		for _, id := range delta.Deleted {
			if e := d.holder(id); e != nil {
				e.release(id)
			}
		}
		for _, e := range d.entries {
			if e.guard != nil && e.IsAgent {
				e.guard.Observe(d.activityOf(e))
			}
		}
	})
}

// holder returns the entry that has this id, or holds the conversation that does.
func (d *daemon) holder(id string) *entry {
	if e := d.entries[id]; e != nil && (e.Launch != nil || len(e.Conversations) > 0) {
		return e
	}
	for _, e := range d.entries {
		if e.Launch != nil && e.conversation(id) >= 0 {
			return e
		}
	}
	return nil
}

func (e *entry) release(conversation string) {
	e.Conversations = slices.DeleteFunc(e.Conversations, func(c session.Conversation) bool { return c.ID == conversation })
	e.stale.Store(true)
}

// place gives a conversation to the hosted program that wrote its latest
// prompt, or else to a session of its own, so that it is never two rows.
func (d *daemon) place(c session.Conversation) {
	var before session.Conversation
	e := d.holder(c.ID)
	if e != nil && e.conversation(c.ID) >= 0 {
		before = e.Conversations[e.conversation(c.ID)]
	}
	if before == c {
		return
	}
	stays := e != nil && (e.running() || c.PromptedAt.Equal(before.PromptedAt) || e.Program != nil && c.PromptedAt.Before(e.Program.Exit.At))
	if !stays {
		owner := d.author(c)
		if owner == nil {
			if owner = d.entries[c.ID]; owner == nil {
				owner = &entry{id: c.ID}
				d.entries[c.ID] = owner
			}
		}
		if e != nil && e != owner {
			e.release(c.ID)
		}
		e = owner
	}
	if index := e.conversation(c.ID); index >= 0 {
		e.Conversations[index] = c
	} else {
		e.Conversations = append(e.Conversations, c)
	}
	e.stale.Store(true)

	if e.guard != nil {
		baseline := before.Tokens.Counted()
		if before.ID == "" && c.CreatedAt.Before(e.Program.StartedAt.Add(-time.Second)) {
			baseline = c.Tokens.Counted() // resumed, and first seen at its new prompt
		}
		e.guard.Spend(c.ID, c.Tokens.Counted(), baseline)
	}
}

// author returns the hosted session that wrote a conversation's latest prompt, if one is known to have.
func (d *daemon) author(c session.Conversation) *entry {
	var hosted []*entry
	var suspects []agent.Suspect
	for _, e := range d.entries {
		if e.Program != nil {
			hosted = append(hosted, e)
			suspects = append(suspects, agent.Suspect{
				Program: *e.Program, Tree: terminal.Tree(*e.Program),
				Agent: e.Launch.Agent, Dir: e.Launch.Dir, Prompted: len(e.Conversations) > 0,
			})
		}
	}
	authors := d.Agents.Authors(c, suspects)
	for _, index := range authors {
		hosted[index].ambiguous = len(authors) > 1
		hosted[index].stale.Store(true)
	}
	if len(authors) != 1 {
		return nil
	}
	e := hosted[authors[0]]
	stores := d.storesOf(c.Agent)
	inside := d.Agents.Inspect(terminal.Tree(*e.Program), stores)
	if e.IsAgent = e.Launch.Agent == c.Agent || inside.Agent == c.Agent; e.IsAgent {
		e.Launch.Agent = c.Agent
	}
	e.remote.Store(!inside.HoldsStore && d.Agents.ServiceHolds(stores))
	return e
}

// probe looks, at growing gaps, for the moment at which an agent is up and has
// yet to be prompted. From then on its silence means that it is idle.
func (d *daemon) probe(e *entry, program session.Program) {
	stores, _ := d.follower.Sources()
	inside := d.Agents.Inspect(terminal.Tree(program), stores)
	d.change(func() {
		age := time.Since(program.StartedAt)
		switch {
		case e.guard == nil || e.IsAgent:
		case inside.Agent != "" && inside.HoldsStore:
			e.IsAgent, e.Launch.Agent = true, inside.Agent
			e.guard.Observe(d.activityOf(e))
			e.stale.Store(true)
		case age < lastProbe && (inside.Agent != "" || age < time.Second):
			time.AfterFunc(max(age/2, firstProbe), func() { d.probe(e, program) })
		}
	})
}

const firstProbe = 500 * time.Millisecond

// activityOf says what a hosted session is known to be doing. In any doubt, all counts.
func (d *daemon) activityOf(e *entry) guard.Activity {
	if !e.IsAgent || e.ambiguous || len(agent.Broken(d.storesOf(e.Launch.Agent))) > 0 {
		return guard.Activity{}
	}
	return guard.ActivityOf(e.Program.StartedAt, e.Conversations)
}

func (d *daemon) storesOf(name string) []agent.Source {
	stores, _ := d.follower.Sources()
	return slices.DeleteFunc(stores, func(s agent.Source) bool { return s.Agent != name })
}
