package notifier

import (
	"context"
	"fmt"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"dogwatch/backend/api"
	"dogwatch/backend/desktop/view"
	"dogwatch/backend/session"
)

// slowCenter takes a minute to show anything.
type slowCenter struct{ calls []string }

func (c *slowCenter) Show(note view.Note) error {
	time.Sleep(time.Minute)
	c.calls = append(c.calls, fmt.Sprint("show ", note.EventID))
	return nil
}
func (c *slowCenter) Withdraw(id int64) { c.calls = append(c.calls, fmt.Sprint("withdraw ", id)) }
func (c *slowCenter) Close()            {}

func unacked(ids ...int64) api.State {
	update := api.Update{Whole: true}
	for _, id := range ids {
		update.Events = append(update.Events, session.Event{ID: id, Severity: session.Alarm})
	}
	return api.State{}.Apply(update)
}

func TestASlowCenterLosesNothingAndHoldsUpNothing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var n Notifier
		var center slowCenter
		ctx, quit := context.WithCancel(t.Context())
		go n.Serve(ctx, &center, func(error) {})
		expect := func(want ...string) {
			t.Helper()
			time.Sleep(time.Hour)
			synctest.Wait()
			if !slices.Equal(center.calls, want) {
				t.Errorf("got %q, want %q", center.calls, want)
			}
			center.calls = nil
		}

		began := time.Now()
		n.Tell(unacked(1), []int64{1})
		synctest.Wait()
		n.Tell(unacked(1, 2, 3), []int64{2, 3})
		n.Tell(unacked(1, 2, 3), []int64{2})
		n.Tell(unacked(1, 2, 4), nil) // 3 was settled before its turn, and 4 is not due yet
		if waited := time.Since(began); waited > 0 {
			t.Errorf("the subscription waited %v", waited)
		}
		expect("show 1", "show 2")

		n.Tell(unacked(2), []int64{2})
		expect("withdraw 1", "show 2")

		quit()
		expect("withdraw 2", "show 0")
	})
}
