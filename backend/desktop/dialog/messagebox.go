//go:build !linux

package dialog

import (
	"context"
	"log"
	"time"

	"github.com/wailsapp/wails/v2/pkg/runtime"

	"dogwatch/backend/desktop/latest"
	"dogwatch/backend/desktop/view"
)

// settle lets the last file changes arrive, as a box cannot change once it is up.
const settle = 500 * time.Millisecond

// messageBox is the OS's stock dialog. Once it is up only the user can close it.
type messageBox struct {
	answer chan view.Verb
	// content is nil while the review is no longer due.
	content latest.Value[*view.Review]
}

// Open shows a review in a native dialog.
func Open(wails context.Context, review view.Review) Dialog {
	box := &messageBox{answer: make(chan view.Verb, 1)}
	box.Update(review)
	go func() { box.answer <- box.ask(wails) }() // the queue waits for this answer
	return box
}

func (b *messageBox) ask(wails context.Context) view.Verb {
	time.Sleep(settle)
	review, _ := b.content.Get()
	if review == nil {
		return ""
	}
	options, verbs := layOut(*review)
	pressed, err := runtime.MessageDialog(wails, options)
	if err != nil {
		log.Printf("cannot show the review dialog: %v", err)
		return view.OpenReview
	}
	if verb, known := verbs[pressed]; known {
		return verb
	}
	return view.Ack
}

func (b *messageBox) Answer() <-chan view.Verb  { return b.answer }
func (b *messageBox) Update(review view.Review) { b.content.Set(&review) }
func (b *messageBox) Dismiss()                  { b.content.Set(nil) }
