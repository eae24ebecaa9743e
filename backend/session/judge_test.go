package session

import (
	"slices"
	"testing"
	"time"
)

var (
	noon   = time.Date(2027, 1, 2, 12, 0, 0, 0, time.UTC)
	timing = Timing{Slow: 300 * time.Second, LongTurn: time.Minute, Repeat: 30 * time.Second}
)

func after(seconds int) time.Time { return noon.Add(time.Duration(seconds) * time.Second) }

func turn(t Turn, from, to int) Conversation {
	c := Conversation{ID: "ses", Outcome: Outcome{Turn: t, Record: "msg"}, PromptedAt: after(from), UpdatedAt: after(to)}
	if t == TurnInterrupted {
		c.Cause = CauseUpstream
	}
	return c
}

func discovered(c Conversation) Facts { return Facts{Conversations: []Conversation{c}} }

func command(exit *Exit) Facts {
	return Facts{Program: &Program{Key: "key", StartedAt: noon, Exit: exit}}
}

func hostedAgent(exit *Exit, conversations ...Conversation) Facts {
	f := command(exit)
	f.IsAgent, f.Conversations = true, conversations
	return f
}

func tripped(f Facts, notPaused string) Facts {
	f.Trip = &Trip{At: noon, NotPaused: notPaused}
	return f
}

func TestJudge(t *testing.T) {
	inherited := turn(TurnInterrupted, 0, 1)
	inherited.Record = ""
	for name, c := range map[string]struct {
		facts  Facts
		state  State
		cause  Cause
		alerts []Kind
	}{
		"open turn":             {discovered(turn(TurnOpen, 0, 1)), Working, "", nil},
		"question":              {discovered(turn(TurnAsking, 0, 1)), Waiting, "", []Kind{KindWaiting}},
		"failure":               {discovered(turn(TurnInterrupted, 0, 1)), Interrupted, CauseUpstream, []Kind{KindInterrupted}},
		"a fork's old failure":  {discovered(inherited), Interrupted, CauseUpstream, nil},
		"turn of 60 s":          {discovered(turn(TurnCompleted, 0, 60)), Completed, "", nil},
		"turn of 61 s":          {discovered(turn(TurnCompleted, 0, 61)), Completed, "", []Kind{KindCompleted}},
		"escape":                {discovered(turn(TurnAborted, 0, 99)), Aborted, "", nil},
		"not understood":        {discovered(turn(TurnUnknown, 0, 99)), Unknown, "", nil},
		"command running":       {command(nil), Working, "", nil},
		"command done at once":  {command(&Exit{At: after(1)}), Completed, "", nil},
		"command done at last":  {command(&Exit{At: after(61)}), Completed, "", []Kind{KindCompleted}},
		"command failed":        {command(&Exit{Code: 2}), Interrupted, CauseExitCode, []Kind{KindInterrupted}},
		"command killed":        {command(&Exit{Code: 137, Signal: "SIGKILL"}), Interrupted, CauseDied, []Kind{KindInterrupted}},
		"host lost":             {command(&Exit{Lost: true}), Interrupted, CauseDied, []Kind{KindInterrupted}},
		"ctrl+c":                {command(&Exit{Code: 130, ByUser: true}), Aborted, "", nil},
		"frozen":                {tripped(command(nil), ""), Paused, "", []Kind{KindReview}},
		"freeze not verified":   {tripped(command(nil), "pid 1 cannot be stopped"), Working, "", []Kind{KindReview}},
		"killed while frozen":   {tripped(command(&Exit{Code: 137, ByUser: true}), ""), Aborted, "", nil},
		"agent not yet asked":   {hostedAgent(nil), Idle, "", nil},
		"agent quit unasked":    {hostedAgent(&Exit{At: after(999)}), Aborted, "", nil},
		"agent quit after turn": {hostedAgent(&Exit{At: after(999)}, turn(TurnCompleted, 0, 5)), Completed, "", nil},
		"agent died in a turn":  {hostedAgent(&Exit{Code: 139, Signal: "SIGSEGV"}, turn(TurnOpen, 0, 5)), Interrupted, CauseDied, []Kind{KindInterrupted}},
		"agent exits 1 for it":  {hostedAgent(&Exit{Code: 1}, turn(TurnInterrupted, 0, 5)), Interrupted, CauseUpstream, []Kind{KindInterrupted}},
		"moved on from failure": {hostedAgent(nil, turn(TurnInterrupted, 0, 5), turn(TurnOpen, 9, 9)), Working, "", nil},
		"failure beside work":   {hostedAgent(nil, turn(TurnInterrupted, 0, 20), turn(TurnOpen, 9, 30)), Interrupted, CauseUpstream, []Kind{KindInterrupted}},
	} {
		t.Run(name, func(t *testing.T) {
			verdict := Judge(c.facts, timing, after(100))
			var alerts []Kind
			for _, incident := range verdict.Incidents {
				if _, told := policies[incident.Kind]; told {
					alerts = append(alerts, incident.Kind)
				}
			}
			if verdict.State != c.state || verdict.Cause != c.cause || !slices.Equal(alerts, c.alerts) {
				t.Errorf("got %s/%s raising %v, want %s/%s raising %v", verdict.State, verdict.Cause, alerts, c.state, c.cause, c.alerts)
			}
		})
	}
}

func TestSlowAtTheSoftTimeout(t *testing.T) {
	facts := discovered(turn(TurnOpen, 0, 1))
	if v := Judge(facts, timing, after(299)); v.Slow || !v.Expires.Equal(after(300)) {
		t.Errorf("got %+v", v)
	}
	if v := Judge(facts, timing, after(300)); !v.Slow || !v.Expires.IsZero() {
		t.Errorf("got %+v", v)
	}
}

func TestProviderFailureQuotesNeitherBodyNorKey(t *testing.T) {
	if got := ProviderFailure(500, `Overloaded: {"error":{}}`); got != Failure(CauseUpstream, "HTTP 500: Overloaded") {
		t.Errorf("got %+v", got)
	}
	if got := ProviderFailure(401, "Incorrect API key sk-123"); got != Failure(CauseAuth, "HTTP 401") {
		t.Errorf("got %+v", got)
	}
}
