package opencode

import (
	"cmp"
	"time"

	"dogwatch/backend/session"
)

const (
	// OpenCode answers a stream that broke off with a new request at once, so
	// it is a failure only at the third in a row, or if none follows.
	cutsToFail = 3
	followUp   = 2 * time.Second
	// shellStart is how long a command may take to start before the only
	// explanation left is a permission prompt.
	shellStart = 3 * time.Second
)

var open = session.Outcome{Turn: session.TurnOpen}

// tally is a session's records folded together. Being a plain value, it can
// be kept for the records that are final and extended with those that are not.
type tally struct {
	outcome           session.Outcome
	prompted, updated time.Time
	worked            time.Duration // in earlier turns
	tokens            session.Tokens
	model             string
	damaged           int

	inFlight bool // the latest reply has not completed
	ended    bool // an ending has confirmed the outcome
	// cuts counts the latest replies in a row that broke off, and cut is what they amount to.
	cuts int
	cut  session.Outcome
}

func (t *tally) add(r record, h header) {
	// A fork starts with copies of its parent's records, which were paid for there.
	inherited := r.created.Before(h.created)
	switch r.role {
	case other:
		return
	case damaged:
		t.damaged++
		t.outcome = session.Outcome{Turn: session.TurnUnknown}
	case prompt:
		t.addPrompt(r)
	case reply:
		t.addReply(r, h)
		if !inherited {
			t.tokens = t.tokens.Plus(r.tokens)
		}
	case ending:
		t.addEnding(r)
	}
	if inherited {
		t.outcome.Record, t.cut.Record, t.worked = "", "", 0
	}
	t.updated = later(t.updated, later(r.created, r.completed))
	if t.prompted.IsZero() {
		t.prompted = r.created
	}
}

func (t *tally) addPrompt(r record) {
	// A message that was queued during a turn, or that OpenCode wrote itself
	// to go on after compacting, belongs to the turn under way.
	goesOn := t.outcome.Turn == session.TurnOpen && !t.inFlight || t.outcome.Turn == session.TurnCompleted && t.outcome.Grace > 0
	queued := r.created.Before(t.updated)
	if queued && (t.outcome.Turn == session.TurnInterrupted || t.outcome.Turn == session.TurnAborted) {
		t.outcome.Grace = followUp // OpenCode drops the queue when a turn breaks
		return
	}
	if !queued && (!goesOn || r.created.Sub(t.updated) >= followUp) {
		t.worked += t.updated.Sub(t.prompted)
		t.prompted = r.created
	}
	t.outcome, t.ended, t.cuts = open, false, 0
}

func (t *tally) addReply(r record, h header) {
	t.model, t.ended = cmp.Or(r.model, t.model), false
	t.inFlight = r.completed.IsZero() && r.failure == nil
	outcome := r.outcome(h)
	outcome.Record = r.id
	switch {
	case r.brokeOff():
		if t.cuts > 0 {
			outcome.Record = t.cut.Record
		}
		t.cuts, t.cut = t.cuts+1, outcome
		if t.cuts < cutsToFail {
			outcome.Grace = followUp
		}
	case t.inFlight && !r.hasTool:
		// Another try is no recovery until it brings something.
		if t.cuts >= cutsToFail {
			outcome = t.cut
		}
	case t.cuts > 0 && outcome.Turn == session.TurnInterrupted:
		outcome.Record, t.cuts = t.cut.Record, 0 // still the same incident
	default:
		t.cuts = 0
	}
	t.outcome, t.updated = outcome, later(t.updated, later(r.question, r.unstartedShell))
}

func (r *record) brokeOff() bool {
	return r.finish == "unknown" && !r.completed.IsZero() && r.failure == nil && !r.hasTool
}

// outcome is how the turn stands if this reply is its last record. The finish
// reason alone does not say: "stop" can be a tool step, and "tool-calls" the end.
func (r *record) outcome(h header) session.Outcome {
	switch {
	case r.retrying:
		return open
	case r.failure != nil:
		return *r.failure
	case !r.question.IsZero():
		return session.Question
	case !r.unstartedShell.IsZero() && h.marksShellStart():
		return session.Outcome{Turn: session.TurnAsking, Detail: "it asks to run a command", Grace: shellStart}
	case r.completed.IsZero() && r.hasTool:
		return session.InTool
	case !r.completed.IsZero() && r.finish == "" && r.hasTool && h.layout == version1:
		return session.Outcome{Turn: session.TurnCompleted, Grace: followUp} // the user's own !command
	case r.completed.IsZero(), r.finish == "":
		return open
	case r.declined:
		return session.Outcome{Turn: session.TurnAborted}
	case r.hasTool, r.finish == "tool-calls":
		return open
	case r.finish == "length":
		return session.Failure(session.CauseOutputLimit, "")
	case r.finish == "content-filter":
		return session.Failure(session.CauseUpstream, "its content filter stopped the answer")
	case r.finish == "error":
		return session.Failure(session.CauseUpstream, "")
	case r.finish == "unknown", !r.hasText:
		return r.cutShort()
	case r.finish != "stop" && r.finish != "other":
		return session.Outcome{Turn: session.TurnUnknown}
	case r.summary:
		return session.Outcome{Turn: session.TurnCompleted, Grace: followUp}
	}
	return session.Done
}

func (t *tally) addEnding(r record) {
	outcome := t.outcome
	switch {
	case r.finish == "interrupted":
		outcome = session.Outcome{Turn: session.TurnAborted}
	case r.finish != "failed" && r.finish != "succeeded":
		outcome = session.Outcome{Turn: session.TurnUnknown}
	case outcome.Turn == session.TurnInterrupted:
		// The reply knows more: whether it had text, or was empty though it "succeeded".
	case r.finish == "succeeded" && outcome.Turn != session.TurnAborted:
		outcome.Turn, outcome.Detail = session.TurnCompleted, ""
	case r.failure != nil:
		outcome = *r.failure
	case r.finish == "failed":
		outcome = session.Failure(session.CauseUnknown, "")
	}
	outcome.Record, outcome.Grace = cmp.Or(outcome.Record, r.id), 0
	t.outcome, t.ended, t.inFlight, t.cuts = outcome, true, false, 0
}

// standing is the outcome once the session's own row has had its say: version 2
// may yet retry or go on until it has written an ending.
func (t *tally) standing(h header) session.Outcome {
	over := t.outcome.Turn == session.TurnCompleted || t.outcome.Turn == session.TurnInterrupted
	if h.layout != version2 || t.ended || !over {
		return t.outcome
	}
	if h.busy {
		return open
	}
	outcome := t.outcome
	outcome.Grace = followUp
	return outcome
}
