// Package notifier shows the daemon's announcements as native notifications,
// and withdraws each once its event no longer asks for attention.
package notifier

import (
	"context"
	"slices"

	"dogwatch/backend/api"
	"dogwatch/backend/desktop/latest"
	"dogwatch/backend/desktop/view"
)

// Center is the OS's notification service. Its calls may be slow.
type Center interface {
	// Show replaces any earlier note of the same event.
	Show(view.Note) error
	Withdraw(eventID int64)
	Close()
}

// Notifier stands between the subscription and a Center, so that the first
// never waits for the second. Its zero value is ready to use.
type Notifier struct {
	work latest.Value[work]
}

type work struct {
	state api.State
	// announced counts the announcements of each event that is still unacknowledged.
	announced map[int64]int
}

// Tell passes on a state and the events to announce in it.
func (n *Notifier) Tell(state api.State, announce []int64) {
	n.work.Update(func(w *work) {
		announced := map[int64]int{}
		for _, event := range state.Alerts {
			times := w.announced[event.ID]
			if slices.Contains(announce, event.ID) {
				times++
			}
			if times > 0 && event.Unacked() {
				announced[event.ID] = times
			}
		}
		*w = work{state, announced}
	})
}

// Serve works the center until the context ends, and reports how each attempt
// to show a note went.
func (n *Notifier) Serve(ctx context.Context, center Center, report func(error)) {
	defer center.Close()
	var done work
	for next := range n.work.Follow(ctx) {
		for id := range done.announced {
			if next.announced[id] == 0 {
				center.Withdraw(id)
			}
		}
		for _, event := range slices.Backward(next.state.Alerts) {
			if times := next.announced[event.ID]; times > 0 && times != done.announced[event.ID] {
				report(center.Show(view.NoteOf(event)))
			}
		}
		done = next
	}
	// Their buttons would outlive the process that answers them.
	for id := range done.announced {
		center.Withdraw(id)
	}
	if done.state.Connected {
		report(center.Show(view.Farewell()))
	}
}
