package session

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"
)

// Timing holds the lengths of time that the rules depend on.
type Timing struct {
	Slow     time.Duration // a turn that runs longer is slow
	Stall    time.Duration // an open turn with no progress for so long has stalled
	LongTurn time.Duration // a turn that ran longer is announced when it ends well
	Repeat   time.Duration // between reminders of an alarm
}

// Liveness is what has been seen of the processes behind an open turn.
type Liveness struct {
	GoneAt    time.Time `json:"gone_at,omitzero"`
	StalledAt time.Time `json:"stalled_at,omitzero"`
}

// Facts is all the evidence about one session.
type Facts struct {
	// Conversations has several only for a hosted agent, which may start anew or fork.
	Conversations []Conversation
	Liveness
	Program *Program
	// IsAgent is set when the program is an agent whose store is being read,
	// so that with no turn open it is known to have nothing to do.
	IsAgent  bool
	Trip     *Trip
	Approval *Approval
}

// Verdict is what the facts add up to.
type Verdict struct {
	State   State
	Cause   Cause
	Slow    bool
	Summary string
	// Incidents are the events that the session calls for now.
	Incidents []Incident
	// Expires is when the clock alone will change the verdict, if ever.
	Expires time.Time
}

// Judge decides a session's state and which events it calls for.
func Judge(f Facts, timing Timing, now time.Time) Verdict {
	verdict := Verdict{State: Idle, Summary: "Nothing asked of it yet"}
	var workingSince time.Time
	if current, ok := Current(f.Conversations); ok {
		verdict, workingSince = judgeLife(current, f, timing), current.PromptedAt
	}
	if p := f.Program; p != nil {
		switch {
		case p.Exit != nil:
			verdict = judgeExit(verdict, f, timing)
		case !f.IsAgent && verdict.State != Interrupted && verdict.State != Waiting && verdict.State != Stalled:
			verdict, workingSince = Verdict{State: Working, Summary: "Running"}, p.StartedAt
		}
		if f.Trip != nil && p.Exit == nil {
			verdict = judgeTrip(verdict, p.Key, *f.Trip)
		}
		verdict.Incidents = slices.Concat(milestones(*p, f.Approval), verdict.Incidents)
	}
	if verdict.State == Working && timing.Slow > 0 {
		slowAt := workingSince.Add(timing.Slow)
		if verdict.Slow = !now.Before(slowAt); !verdict.Slow {
			verdict.Expires = slowAt
		}
	}
	return verdict
}

// Current picks the conversation that speaks for a session: of those that the
// user has not moved on from, the one most in need of them.
func Current(conversations []Conversation) (Conversation, bool) {
	if len(conversations) == 0 {
		return Conversation{}, false
	}
	latest := slices.MaxFunc(conversations, func(a, b Conversation) int { return a.PromptedAt.Compare(b.PromptedAt) })
	need := map[Turn]int{TurnInterrupted: 3, TurnAsking: 2, TurnOpen: 1}
	current := latest
	for _, c := range conversations {
		movedOn := !c.InTurn() && c.UpdatedAt.Before(latest.PromptedAt)
		if !movedOn && need[c.Turn] > need[current.Turn] {
			current = c
		}
	}
	return current, true
}

var causeWords = map[Cause]string{
	CauseSilent:      "The model went silent: nothing came back",
	CauseTruncated:   "The answer was truncated: it broke off midway",
	CauseUpstream:    "Upstream error: the provider failed",
	CauseRateLimit:   "Rate limit: the provider refused more requests",
	CauseAuth:        "Authentication failed: the provider refused the credentials",
	CauseOutputLimit: "The answer hit the model's output limit",
	CauseDied:        "The process died",
	CauseExitCode:    "The program failed",
}

func interruption(cause Cause, detail string) Verdict {
	summary := cmp.Or(causeWords[cause], "The turn failed for an unknown reason")
	if detail != "" {
		summary += " (" + detail + ")"
	}
	return Verdict{State: Interrupted, Cause: cause, Summary: summary}
}

func completion(took time.Duration) Verdict {
	return Verdict{State: Completed, Summary: "Finished after " + FormatSeconds(int64(max(took, 0)/time.Second))}
}

// raising adds the incident that a verdict stands for.
func (v Verdict) raising(kind Kind, source string, at time.Time) Verdict {
	v.Incidents = append(v.Incidents, Incident{Key: incidentKey(kind, source), Kind: kind, Cause: v.Cause, Message: v.Summary, At: at})
	return v
}

// judgeLife adds the process and the clock to what the store says.
func judgeLife(c Conversation, f Facts, timing Timing) Verdict {
	exited := f.Program != nil && f.Program.Exit != nil
	if c.Doubted.Turn != "" && (exited || !f.GoneAt.IsZero()) {
		c.Outcome = c.Doubted
	}
	turn := fmt.Sprintf("%s/%d", c.ID, c.PromptedAt.UnixMilli())
	switch {
	case !c.InTurn(), exited:
	case !f.GoneAt.IsZero():
		return interruption(CauseDied, "").raising(KindInterrupted, turn, f.GoneAt)
	case !f.StalledAt.IsZero() && c.Turn == TurnOpen:
		stalled := Verdict{State: Stalled, Summary: "No progress for " + FormatSeconds(int64(timing.Stall/time.Second))}
		if c.Detail != "" {
			stalled.Summary += "; " + c.Detail
		}
		return stalled.raising(KindStalled, fmt.Sprintf("%s/%d", turn, c.UpdatedAt.UnixMilli()), f.StalledAt)
	}
	return judgeTurn(c, timing)
}

func judgeTurn(c Conversation, timing Timing) Verdict {
	var verdict Verdict
	var kind Kind
	switch c.Turn {
	case TurnOpen:
		verdict = Verdict{State: Working, Summary: "Working"}
	case TurnAsking:
		verdict, kind = Verdict{State: Waiting, Summary: "Waiting for you: " + c.Detail}, KindWaiting
	case TurnInterrupted:
		verdict, kind = interruption(c.Cause, c.Detail), KindInterrupted
	case TurnCompleted:
		took := c.UpdatedAt.Sub(c.PromptedAt)
		if verdict = completion(took); took > timing.LongTurn {
			kind = KindCompleted
		}
	case TurnAborted:
		verdict = Verdict{State: Aborted, Summary: "Stopped by you"}
	default:
		verdict = Verdict{State: Unknown, Summary: "Its latest record is not understood"}
	}
	if kind == "" || c.Record == "" {
		return verdict
	}
	return verdict.raising(kind, c.ID+"/"+c.Record, c.UpdatedAt)
}

// judgeExit decides for a program that has ended, given what its store said.
func judgeExit(turn Verdict, f Facts, timing Timing) Verdict {
	p, exit := f.Program, f.Program.Exit
	betweenTurns := f.IsAgent && turn.State != Working && turn.State != Waiting
	switch {
	case exit.ByUser && (!betweenTurns || turn.State != Completed):
		return Verdict{State: Aborted, Summary: "Stopped by you"}
	case turn.State == Interrupted, exit.ByUser:
		// The store knows better than an exit status why a turn broke.
		return turn
	case exit.Lost || exit.Signal != "":
		return interruption(CauseDied, exit.words()).raising(KindInterrupted, p.Key, exit.At)
	case exit.Code != 0:
		return interruption(CauseExitCode, exit.words()).raising(KindInterrupted, p.Key, exit.At)
	case betweenTurns && turn.State != Idle:
		return turn
	case f.IsAgent:
		return Verdict{State: Aborted, Summary: "Closed by you"}
	}
	took := exit.At.Sub(p.StartedAt)
	if took > timing.LongTurn {
		return completion(took).raising(KindCompleted, p.Key, exit.At)
	}
	return completion(took)
}

func (e Exit) words() string {
	switch {
	case e.Lost:
		return "its terminal host is gone"
	case e.Signal != "":
		return "signal " + e.Signal
	}
	return fmt.Sprintf("exit code %d", e.Code)
}

func judgeTrip(v Verdict, program string, trip Trip) Verdict {
	review := Verdict{State: Paused, Summary: "Paused for review: " + trip.Reached, Incidents: v.Incidents}
	if trip.NotPaused != "" {
		review.State = Working
		review.Summary = fmt.Sprintf("Limit reached, but not paused: %s (%s)", trip.Reached, trip.NotPaused)
	}
	return review.raising(KindReview, reviewSource(program, trip), trip.At)
}

func reviewSource(program string, trip Trip) string {
	return fmt.Sprintf("%s/%d", program, trip.At.UnixNano())
}

// milestones are the timeline's entries for a hosted program.
func milestones(p Program, approval *Approval) []Incident {
	var log []Incident
	note := func(kind Kind, source, message string, at time.Time) {
		log = append(log, Incident{Key: incidentKey(kind, source), Kind: kind, Message: message, At: at})
	}
	note(KindSpawn, p.Key, fmt.Sprintf("Started as pid %d", p.PID), p.StartedAt)
	if approval != nil {
		var readings []string
		for _, g := range Gauges(approval.Exposure, Exposure{}) {
			readings = append(readings, strings.ToLower(g.Label)+" "+g.format(g.Used))
		}
		note(KindApproved, fmt.Sprintf("%s/%d", p.Key, approval.At.UnixNano()), "Approved: "+strings.Join(readings, ", "), approval.At)
	}
	if exit := p.Exit; exit != nil {
		kind := KindCrash
		if exit.ByUser || (exit.Code == 0 && !exit.Lost) {
			kind = KindExit
		}
		note(kind, p.Key, "Ended: "+exit.words(), exit.At)
	}
	return log
}
