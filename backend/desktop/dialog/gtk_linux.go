package dialog

// #cgo pkg-config: gtk+-3.0
// #include <stdlib.h>
// #include "gtk_linux.h"
import "C"

import (
	"context"
	"runtime/cgo"
	"unsafe"

	"dogwatch/backend/desktop/view"
	"dogwatch/backend/session"
)

// maxFiles is as many lines as one label lays out with no delay.
const maxFiles = 500

// answers are the buttons from left to right. Each one's index is its GTK response.
var answers = []struct {
	verb  view.Verb
	style string
}{{view.StopAgent, ""}, {view.Ack, ""}, {view.OpenReview, ""}, {view.Approve, "suggested-action"}}

// gtkDialog is our own, because Wails' ignores custom buttons, cannot be
// dismissed, answers to Enter and uses its text as a printf format.
type gtkDialog struct {
	answer chan view.Verb
	// The rest belongs to the main loop. Widgets is nil once the dialog has gone.
	self    cgo.Handle
	widgets *C.Review
}

// Open shows a review in a native dialog.
func Open(_ context.Context, review view.Review) Dialog {
	d := &gtkDialog{answer: make(chan view.Verb, 1)}
	onMainLoop(func() {
		var text cStrings
		defer text.free()
		d.self = cgo.NewHandle(d)
		d.widgets = C.review_new(C.uintptr_t(d.self))
		for response, answer := range answers {
			var decides C.gboolean
			if answer.verb.Decides() {
				decides = C.TRUE
			}
			C.review_add_button(d.widgets, text.add(review.Button(answer.verb).Label), C.int(response), decides, text.add(answer.style))
		}
		d.fill(review)
		C.review_show(d.widgets)
	})
	return d
}

func (d *gtkDialog) Answer() <-chan view.Verb  { return d.answer }
func (d *gtkDialog) Update(review view.Review) { onMainLoop(func() { d.fill(review) }) }
func (d *gtkDialog) Dismiss()                  { onMainLoop(func() { d.end("") }) }

func (d *gtkDialog) fill(review view.Review) {
	if d.widgets == nil {
		return
	}
	var text cStrings
	defer text.free()
	C.review_set_text(d.widgets, text.add(review.Title), text.add(review.Reason), text.add(review.Dir), text.add(review.Files(maxFiles)))
	for i, gauge := range review.Gauges {
		C.review_set_gauge(d.widgets, C.int(i), text.add(gauge.Label), text.add(gauge.Reading()), C.double(gauge.Fraction()), text.add(level(gauge)))
	}
}

func level(gauge session.Gauge) string {
	switch {
	case gauge.Tripped():
		return "tripped"
	case gauge.Amber():
		return "amber"
	}
	return "calm"
}

func (d *gtkDialog) end(verb view.Verb) {
	if d.widgets == nil {
		return
	}
	C.review_destroy(d.widgets)
	d.widgets = nil
	d.self.Delete()
	d.answer <- verb
}

//export reviewAnswered
func reviewAnswered(owner C.uintptr_t, response C.int) {
	verb := view.Ack // Esc and the window's close button, whose responses are negative
	if response >= 0 {
		verb = answers[response].verb
	}
	cgo.Handle(owner).Value().(*gtkDialog).end(verb)
}

// onMainLoop queues a call on the GTK loop that Wails runs. Calls keep their order.
func onMainLoop(call func()) { C.run_on_main_loop(C.uintptr_t(cgo.NewHandle(call))) }

//export reviewCall
func reviewCall(call C.uintptr_t) {
	handle := cgo.Handle(call)
	defer handle.Delete()
	handle.Value().(func())()
}

// cStrings are copies for C that are freed together.
type cStrings []*C.char

func (s *cStrings) add(text string) *C.char {
	copied := C.CString(text)
	*s = append(*s, copied)
	return copied
}

func (s *cStrings) free() {
	for _, copied := range *s {
		C.free(unsafe.Pointer(copied))
	}
}
