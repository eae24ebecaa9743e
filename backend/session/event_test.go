package session

import (
	"strings"
	"testing"
	"time"
	"unicode"
	"unicode/utf8"

	"pgregory.net/rapid"
)

func TestOneIncidentIsOneEventThroughItsLife(t *testing.T) {
	known := map[string]Event{}
	step := func(why string, wantWritten int, wantOpen bool, incidents ...Incident) {
		t.Helper()
		written := Reconcile(Session{ID: "ses"}, incidents, known, noon)
		for _, event := range written {
			known[event.Key] = event
		}
		if len(written) != wantWritten || known["key"].Open() != wantOpen {
			t.Fatalf("%s: wrote %+v, and now has %+v", why, written, known)
		}
	}
	failure := func(at int) Incident { return Incident{Key: "key", Kind: KindInterrupted, At: after(at)} }
	step("history", 0, false, failure(-1))
	step("news", 1, true, failure(1))
	step("seen again", 0, true, failure(1))
	step("going on", 1, true, failure(2))
	step("recovered", 1, false)
	step("on top again after an undo", 0, false, failure(2))
	step("failing again", 1, true, failure(9))
}

func TestDue(t *testing.T) {
	for name, c := range map[string]struct {
		event Event
		due   time.Time
		ever  bool
	}{
		"new alarm":        {Event{Kind: KindInterrupted, Severity: Alarm, Time: after(999)}, time.Time{}, true},
		"reminder":         {Event{Kind: KindInterrupted, Severity: Alarm, AnnouncedAt: noon}, after(30), true},
		"acknowledged":     {Event{Kind: KindInterrupted, Severity: Alarm, Acked: true}, time.Time{}, false},
		"silenced review":  {Event{Kind: KindReview, Severity: Alarm, Acked: true}, time.Time{}, false},
		"new wait":         {Event{Kind: KindWaiting, Severity: Alarm, Time: noon}, after(10), true},
		"long wait":        {Event{Kind: KindWaiting, Severity: Alarm, AnnouncedAt: noon}, after(300), true},
		"announced notice": {Event{Kind: KindCompleted, Severity: Notice, AnnouncedAt: noon}, time.Time{}, false},
		"log":              {Event{Kind: KindSpawn, Severity: Log}, time.Time{}, false},
	} {
		if due, ever := c.event.Due(timing); ever != c.ever || ever && !due.Equal(c.due) {
			t.Errorf("%s: got %s, %t", name, due, ever)
		}
	}
}

func TestSilencedReviewStaysOpen(t *testing.T) {
	if !(Event{Kind: KindReview, Severity: Alarm, Acked: true}).Open() {
		t.Error("acknowledging has closed a review")
	}
}

func TestPlainLetsNoCodeThrough(t *testing.T) {
	pieces := rapid.OneOf(rapid.String(), rapid.SampledFrom([]string{"\x1b", "[", "]0;", "31m", "\a", "\x9b", "\u009b", "\u202e", "\r\n", "\xff", "✳"}))
	rapid.Check(t, func(t *rapid.T) {
		got := Plain(strings.Join(rapid.SliceOf(pieces).Draw(t, "pieces"), ""))
		if !utf8.ValidString(got) || strings.ContainsFunc(got, func(r rune) bool { return unicode.In(r, unicode.Cc, unicode.Bidi_Control) }) {
			t.Fatalf("got %q", got)
		}
	})
	if text := "✳ 修复 Vec<T> 90% $(id) _x_"; Plain("\x1b[31m"+text) != text {
		t.Errorf("got %q", Plain("\x1b[31m"+text))
	}
}
