package dialog

import (
	"github.com/wailsapp/wails/v2/pkg/runtime"

	"dogwatch/backend/desktop/view"
)

// layOut offers nothing that decides, since a bare Y key presses Yes.
func layOut(review view.Review) (runtime.MessageDialogOptions, map[string]view.Verb) {
	return runtime.MessageDialogOptions{
		Type:          runtime.QuestionDialog,
		Title:         "Dogwatch review: " + review.Title,
		Message:       review.Text() + "\n\nOpen the review now? No leaves it for later.",
		DefaultButton: "No",
	}, map[string]view.Verb{"Yes": view.OpenReview}
}
