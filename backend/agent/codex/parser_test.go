package codex

import (
	"testing"

	"dogwatch/backend/agent/transcript"
	"dogwatch/backend/session"
)

func TestOnlyAPromptNeedsAnAnswer(t *testing.T) {
	for item, want := range map[string]session.Turn{"UserMessage": session.TurnInterrupted, "ContextCompaction": session.TurnCompleted, "CommandExecution": session.TurnCompleted} {
		var log transcript.Log
		parse := newParser("", &log)
		for _, event := range []string{`"task_started","turn_id":"turn"`, `"item_completed","item":{"type":"` + item + `"}`, `"task_complete","last_agent_message":null`} {
			parse(`{"timestamp":"2027-01-02T12:00:00Z","type":"event_msg","payload":{"type":` + event + `}}`)
		}
		if log.Outcome.Turn != want {
			t.Errorf("%s: got %+v", item, log.Outcome)
		}
	}
}
