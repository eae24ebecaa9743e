package dialog

import (
	"slices"
	"testing"
	"testing/synctest"

	"dogwatch/backend/api"
	"dogwatch/backend/desktop/latest"
	"dogwatch/backend/desktop/view"
	"dogwatch/backend/session"
)

// stubborn is a dialog that only the user can close, as on macOS and Windows.
type stubborn struct {
	id        int64
	answer    chan view.Verb
	dismissed bool
}

func (d *stubborn) Answer() <-chan view.Verb { return d.answer }
func (d *stubborn) Update(view.Review)       {}
func (d *stubborn) Dismiss()                 { d.dismissed = true }

func pending(ids ...int64) api.State {
	update := api.Update{Whole: true, Sessions: []session.Session{{ID: "s"}}}
	for _, id := range ids {
		update.Events = append(update.Events, session.Event{ID: id, SessionID: "s", Kind: session.KindReview, Severity: session.Alarm})
	}
	return api.State{}.Apply(update)
}

func TestDialogsTakeTurnsAndKeepTheirOwnAnswers(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var states latest.Value[api.State]
		var opened []*stubborn
		var done []view.Action
		go Serve(t.Context(), &states, func(r view.Review) Dialog {
			opened = append(opened, &stubborn{id: r.ID(), answer: make(chan view.Verb)})
			return opened[len(opened)-1]
		}, func(a view.Action) { done = append(done, a) })
		expectOpened := func(why string, want ...int64) {
			t.Helper()
			synctest.Wait()
			var got []int64
			for _, d := range opened {
				got = append(got, d.id)
			}
			if !slices.Equal(got, want) {
				t.Fatalf("%s: opened %v, want %v", why, got, want)
			}
		}

		states.Set(pending(1, 2))
		expectOpened("the oldest is first", 1)
		states.Set(pending(2))
		expectOpened("one that is still on screen holds the queue", 1)
		if !opened[0].dismissed {
			t.Error("a review that was answered elsewhere kept its dialog")
		}
		opened[0].answer <- view.Approve
		expectOpened("the next follows", 1, 2)
		opened[1].answer <- ""
		expectOpened("one that went with no answer is still owed", 1, 2, 2)
		opened[2].answer <- view.Ack
		states.Set(pending(2))
		expectOpened("one that was answered never reopens", 1, 2, 2)

		want := []view.Action{{Verb: view.Approve, EventID: 1, SessionID: "s"}, {Verb: view.Ack, EventID: 2, SessionID: "s"}}
		if !slices.Equal(done, want) {
			t.Errorf("did %+v, want %+v", done, want)
		}
	})
}
