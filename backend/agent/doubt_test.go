package agent

import (
	"testing"
	"time"

	"dogwatch/backend/session"
)

var noon = time.Date(2027, 1, 2, 12, 0, 0, 0, time.UTC)

func cutAt(written time.Time) []session.Conversation {
	return []session.Conversation{{ID: "ses", UpdatedAt: written, Outcome: session.Outcome{Turn: session.TurnInterrupted, Record: "first", Grace: 2 * time.Second}}}
}

func TestOutcomeIsBelievedOnlyAfterItsGrace(t *testing.T) {
	d := doubt{}
	// The grace runs from when it is seen, whatever the agent's clock said.
	if got := d.admit(cutAt(noon.Add(-time.Hour)), noon, false); got[0].Turn != session.TurnOpen {
		t.Fatalf("believed at once: %+v", got)
	}
	if believed, next := d.release(noon.Add(1999 * time.Millisecond)); len(believed) > 0 || !next.Equal(noon.Add(2*time.Second)) {
		t.Fatalf("got %+v, next at %s", believed, next)
	}
	if believed, _ := d.release(noon.Add(2 * time.Second)); len(believed) != 1 || believed[0].Turn != session.TurnInterrupted {
		t.Fatalf("got %+v", believed)
	}
	if got := d.admit(cutAt(noon.Add(-time.Hour)), noon.Add(3*time.Second), false); got[0].Turn != session.TurnInterrupted {
		t.Errorf("doubted again when only the title had changed: %+v", got)
	}
}

func TestSecondCutGetsAGraceOfItsOwn(t *testing.T) {
	d := doubt{}
	d.admit(cutAt(noon), noon, false)
	d.admit(cutAt(noon.Add(time.Second)), noon.Add(time.Second), false)
	if believed, _ := d.release(noon.Add(2500 * time.Millisecond)); len(believed) > 0 {
		t.Errorf("got %+v", believed)
	}
}

func TestOverturnedOutcomeIsNeverReported(t *testing.T) {
	d := doubt{}
	d.admit(cutAt(noon), noon, false)
	d.admit([]session.Conversation{{ID: "ses", Outcome: session.Outcome{Turn: session.TurnOpen}}}, noon.Add(time.Second), false)
	if believed, next := d.release(noon.Add(time.Minute)); len(believed) > 0 || !next.IsZero() {
		t.Errorf("got %+v, next at %s", believed, next)
	}
}

func TestOldOutcomeFoundAtTheStartIsBelieved(t *testing.T) {
	if got := (doubt{}).admit(cutAt(noon.Add(-time.Minute)), noon, true); got[0].Turn != session.TurnInterrupted {
		t.Errorf("got %+v", got)
	}
}
