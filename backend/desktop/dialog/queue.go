// Package dialog asks for reviews in native dialogs, one at a time: two of
// Wails' dialogs at once swap their answers.
package dialog

import (
	"context"
	"slices"

	"dogwatch/backend/api"
	"dogwatch/backend/desktop/latest"
	"dogwatch/backend/desktop/view"
)

// Dialog is one review on screen.
type Dialog interface {
	// Answer delivers one verb when the dialog has gone; none was given if it is empty.
	Answer() <-chan view.Verb
	// Update and Dismiss do what the OS allows, which may be nothing.
	Update(view.Review)
	Dismiss()
}

// Serve opens a dialog for each review in turn and passes its answer to do,
// until the context ends.
func Serve(ctx context.Context, states *latest.Value[api.State], open func(view.Review) Dialog, do func(view.Action)) {
	// The state lags an answer, and stays as it was if the answer is refused.
	answered := map[int64]bool{}
	for ctx.Err() == nil {
		state, changed := states.Get()
		review, due := find(state, func(r view.Review) bool { return !answered[r.ID()] })
		if !due {
			select {
			case <-ctx.Done():
			case <-changed:
			}
		} else if verb := await(ctx, states, open(review), review.ID()); verb != "" {
			answered[review.ID()] = true
			do(review.Button(verb).Action)
		}
	}
}

// await keeps a dialog true to the state until it has gone.
func await(ctx context.Context, states *latest.Value[api.State], dialog Dialog, id int64) view.Verb {
	for {
		state, changed := states.Get()
		if review, due := find(state, func(r view.Review) bool { return r.ID() == id }); due {
			dialog.Update(review)
		} else {
			dialog.Dismiss()
		}
		select {
		case verb := <-dialog.Answer():
			return verb
		case <-ctx.Done():
			dialog.Dismiss()
			return ""
		case <-changed:
		}
	}
}

func find(state api.State, match func(view.Review) bool) (view.Review, bool) {
	reviews := view.Reviews(state)
	if index := slices.IndexFunc(reviews, match); index >= 0 {
		return reviews[index], true
	}
	return view.Review{}, false
}
