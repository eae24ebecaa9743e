package dialog

import (
	"github.com/wailsapp/wails/v2/pkg/runtime"

	"dogwatch/backend/desktop/view"
)

// layOut puts Later first and Open review last: those are where the keyboard's
// focus may start, and Wails reports any response it does not know as the last.
func layOut(review view.Review) (runtime.MessageDialogOptions, map[string]view.Verb) {
	options := runtime.MessageDialogOptions{
		Type:          runtime.WarningDialog,
		Title:         review.Title,
		Message:       review.Text(),
		DefaultButton: review.Button(view.Ack).Label,
	}
	verbs := map[string]view.Verb{}
	for _, verb := range []view.Verb{view.Ack, view.Approve, view.StopAgent, view.OpenReview} {
		label := review.Button(verb).Label
		options.Buttons = append(options.Buttons, label)
		verbs[label] = verb
	}
	return options, verbs
}
