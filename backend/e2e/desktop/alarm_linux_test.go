package desktop

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"dogwatch/backend/agent/opencode/opencodetest"
	"dogwatch/backend/desktop/view"
)

// hostile is text that some layer would take for a format, markup, an access key or a command.
const hostile = "-90% now %s Vec<T> a_b $(id)"

func (d *desk) openCode() *opencodetest.Store {
	return opencodetest.Open(d, opencodetest.Path(d.user.Home))
}

// fail has the provider fail in a new session.
func (d *desk) fail(store *opencodetest.Store, id, title string) {
	store.Session(id, title, d.user.Project).Prompt().Step().Fail(500)
}

func TestAFailureIsRedUntilAcknowledged(t *testing.T) {
	d := newDesk(t, "DOGWATCH_REPEAT=2s")
	d.launch()
	d.expectTray(calm)
	d.expectText(window, "All quiet", "No sessions yet", "dogwatch run")
	d.screenshot("empty")

	store := d.openCode()
	for i, way := range []struct {
		title       string
		acknowledge func(title string)
	}{
		{"Fix the cart total", func(title string) {
			d.screenshot("alarm")
			if reminder := d.expectNote(title, 2); reminder.replaces == 0 {
				t.Error("the reminder is a notification of its own")
			}
			d.expectNotesOnScreen(1)
			d.dismissNotes()
			d.expectNote(title, len(d.notes.titled(title))+1) // dismissing is not acknowledging
			d.pressInNote("Acknowledge")
		}},
		{hostile, func(title string) { d.clickInMenu(title, "Acknowledge") }},
		{"By the window", func(string) { d.click(window, "Acknowledge") }},
		{"By a key", func(string) { d.typeInto(mainTitle, "alt+a") }},
		{"By the command", func(string) { d.user.Run("ack", "--all") }},
	} {
		d.fail(store, "ses_"+string(rune('a'+i)), way.title)
		d.expectTray(red(1))
		d.expectTitle("(1) Dogwatch")
		d.expectText(window, "1 alarm needs you", way.title, "Upstream error")
		if first := d.expectNote(way.title, 1); !strings.Contains(first.body, "Upstream error") {
			t.Errorf("the notification does not name the cause: %+v", first)
		}
		way.acknowledge(way.title)
		d.expectTray(calm)
		d.expectNotesOnScreen(0)
		d.expectTitle("Dogwatch")
	}
}

func TestALongTurnIsGreenOnce(t *testing.T) {
	d := newDesk(t, "DOGWATCH_REPEAT=1s")
	store := d.openCode()
	d.launch()
	d.expectTray(calm)

	store.Session("ses_short", "Short turn", d.user.Project).Prompt().Step().Text("Done").Finish("stop", 10)
	store.Ago = 90 * time.Second
	step := store.Session("ses_long", "Long turn", d.user.Project).Prompt().Step().Text("Done")
	store.Ago = 0
	step.Finish("stop", 10)
	d.expectTray(green(1))
	d.expectText(window, "1 completed", "Finished after 1m")
	d.screenshot("completed")

	// An alarm's reminders measure the time in which the notice must not repeat.
	store.Session("ses_markup", "Markup", d.user.Project).Prompt().Step().End(opencodetest.Fields{
		"error": opencodetest.Fields{"name": "APIError", "data": opencodetest.Fields{"statusCode": 500, "message": hostile}},
	})
	d.fail(store, "ses_other", "Other")
	d.expectTray(red(2))
	if body := d.expectNote("Markup", 3).body; !strings.Contains(body, "90% now %s Vec&lt;T&gt; a_b $(id)") {
		t.Errorf("the body is not escaped for a server that reads markup: %q", body)
	}
	if long, short := d.notes.titled("Long turn"), d.notes.titled("Short turn"); len(long) != 1 || len(short) != 0 {
		t.Errorf("the long turn was announced as %+v and the short one as %+v", long, short)
	}
	d.clickInMenu("Acknowledge all")
	d.expectTray(calm)
	d.expectNotesOnScreen(0)
}

func TestMuteSilencesButStillCounts(t *testing.T) {
	d := newDesk(t)
	store := d.openCode()
	d.launch()
	d.clickInMenu("Mute", "For 1 hour")
	d.expectTray(look{"grey", view.Look{Face: view.Muted}})

	d.fail(store, "ses_a", "While muted")
	d.expectTray(look{"red", view.Look{Face: view.Alarmed, Count: 1, MutedBadge: true}})
	d.expectText(window, "Muted until", "While muted")
	d.screenshot("muted")
	if sent := d.notes.titled("While muted"); sent != nil {
		t.Errorf("announced while muted: %+v", sent)
	}
	d.press(window, "Unmute")
	d.expectTray(red(1))
	d.expectNote("While muted", 1)
}

func TestACorruptStoreShows(t *testing.T) {
	d := newDesk(t)
	path := opencodetest.Path(d.user.Home)
	d.must(os.MkdirAll(filepath.Dir(path), 0o755))
	d.must(os.WriteFile(path, []byte(strings.Repeat("not a database ", 1000)), 0o644))
	d.launch()
	d.expectTray(degraded)
	d.expectInMenu("Problem: ")
	d.expectText(window, "The watch is degraded", "opencode.db")
	d.screenshot("degraded")
}

func TestNotificationsOutliveTheirServer(t *testing.T) {
	d := newDesk(t, "DOGWATCH_REPEAT=1s")
	store := d.openCode()
	d.launch()
	d.expectTray(calm)
	d.fail(store, "ses_a", "Unheard")
	d.expectNotesOnScreen(1)

	d.notes.server.end()
	d.expectTray(look{"red", view.Look{Face: view.Alarmed, Count: 1, DegradedBadge: true}})
	d.expectText(window, "Notifications cannot be shown")

	d.startNotificationServer()
	d.expectTray(red(1))
	d.pressInNote("Acknowledge")
	d.expectTray(calm)
}
