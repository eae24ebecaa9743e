//go:build agents

// Package agents runs real agents, installed by `make test-agents`, against a
// scripted model server in a network that has only loopback.
package agents

import (
	"os"
	"slices"
	"testing"
	"time"

	"dogwatch/backend/api"
	"dogwatch/backend/e2e/realagent"
	"dogwatch/backend/e2e/rig"
	"dogwatch/backend/session"
)

func TestMain(m *testing.M) {
	rig.Patience = 3 * time.Minute // OpenCode 2 retries for a minute and a half
	os.Exit(m.Run())
}

// desk is a user who has an agent.
type desk struct {
	*rig.User
	*realagent.Agent
}

func newDesk(t *testing.T, product realagent.Product) *desk {
	user := rig.NewUser(t)
	return &desk{user, realagent.SetUp(t, user, product)}
}

// awaitOnly returns the one session, once it is in the given state.
func (d *desk) awaitOnly(t *testing.T, want session.State) session.Session {
	t.Helper()
	state := d.Await("a session that is "+string(want), func(s api.State) bool {
		return len(s.Sessions) > 0 && s.Sessions[0].State == want
	})
	if len(state.Sessions) != 1 || len(state.Status.Problems) > 0 {
		t.Fatalf("want one session and no problem, got %+v", state)
	}
	return state.Sessions[0]
}

// secondThoughts is long enough for Dogwatch to look at the store and the processes again.
const secondThoughts = 4 * time.Second

// awaitLasting is awaitOnly for a state that must then hold.
func (d *desk) awaitLasting(t *testing.T, want session.State) session.Session {
	t.Helper()
	d.awaitOnly(t, want)
	time.Sleep(secondThoughts)
	state := d.Await("its present state", func(api.State) bool { return true })
	if len(state.Sessions) != 1 || state.Sessions[0].State != want {
		t.Fatalf("want one session that is still %s, got %+v", want, state)
	}
	return state.Sessions[0]
}

// expectAlerts returns all the alerts that there have been, which must be of just these kinds.
func (d *desk) expectAlerts(t *testing.T, want ...session.Kind) []session.Event {
	t.Helper()
	alerts := d.Alerts()
	if !slices.EqualFunc(alerts, want, func(e session.Event, kind session.Kind) bool { return e.Kind == kind }) {
		t.Fatalf("want the alerts %v, got %+v", want, alerts)
	}
	return alerts
}
