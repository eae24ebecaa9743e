package view

import (
	"slices"
	"strings"
	"testing"

	"dogwatch/backend/api"
	"dogwatch/backend/session"
)

var (
	alarm  = session.Event{ID: 1, SessionID: "a", Kind: session.KindInterrupted, Severity: session.Alarm, Title: "Cart", Message: "Failed"}
	notice = session.Event{ID: 2, SessionID: "b", Kind: session.KindCompleted, Severity: session.Notice, Message: "Finished"}
	review = session.Event{ID: 3, SessionID: "c", Kind: session.KindReview, Severity: session.Alarm, Title: "Docs", Message: "Paused"}

	healthy  = api.Status{}
	muted    = api.Status{Muted: true}
	degraded = api.Status{Problems: []string{"The store is corrupt"}}
)

func acked(event session.Event) session.Event {
	event.Acked = true
	return event
}

func stateOf(status api.Status, events ...session.Event) api.State {
	return api.State{}.Apply(api.Update{Whole: true, Status: &status, Events: events, Sessions: []session.Session{{ID: "c"}}})
}

func TestLookAndWords(t *testing.T) {
	for _, c := range []struct {
		state           api.State
		look            Look
		title, headline string
	}{
		{api.State{}, Look{Face: Unreachable}, "Dogwatch", "Not watching: the daemon is not running"},
		{stateOf(healthy, acked(alarm)), Look{Face: Calm}, "Dogwatch", "All quiet"},
		{stateOf(healthy, notice), Look{Face: Noticed, Count: 1}, "(1) Dogwatch", "1 completed"},
		{stateOf(healthy, alarm, notice, acked(review)), Look{Face: Alarmed, Count: 2}, "(2) Dogwatch", "2 alarms, 1 completed"},
		{stateOf(muted), Look{Face: Muted}, "Dogwatch", "All quiet, muted"},
		{stateOf(muted, alarm), Look{Face: Alarmed, Count: 1, MutedBadge: true}, "(1) Dogwatch", "1 alarm, muted"},
		{stateOf(degraded, notice), Look{Face: Degraded}, "Dogwatch", "1 completed, 1 problem"},
		{stateOf(degraded, alarm), Look{Face: Alarmed, Count: 1, DegradedBadge: true}, "(1) Dogwatch", "1 alarm, 1 problem"},
	} {
		if look, title, headline := LookOf(c.state), WindowTitle(c.state), Headline(c.state); look != c.look || title != c.title || headline != c.headline {
			t.Errorf("got %+v, %q, %q; want %+v, %q, %q", look, title, headline, c.look, c.title, c.headline)
		}
	}
}

func outline(menu []Item) string {
	var lines []string
	for _, item := range menu {
		line := item.Label
		for _, child := range item.Children {
			line += " > " + child.Label
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "\n")
}

func TestMenuOffersEachAlertItsActions(t *testing.T) {
	menu := Menu(stateOf(api.Status{Muted: true, Problems: degraded.Problems}, alarm, notice, acked(review)))
	want := `2 alarms, 1 completed, 1 problem, muted
Docs — Paused > Open review > Approve > Stop agent
Cart — Failed > Acknowledge
b — Finished > Acknowledge
Problem: The store is corrupt

Acknowledge all
Unmute

Open Dogwatch
Quit (the watch goes on)`
	if got := outline(menu); got != want {
		t.Fatalf("got:\n%s\nwant:\n%s", got, want)
	}
	if got := menu[1].Children[1].Action; got != (Action{Verb: Approve, EventID: 3, SessionID: "c"}) {
		t.Errorf("Approve does %+v", got)
	}
}

func TestMenuStaysShortAndKeepsReviewsInSight(t *testing.T) {
	events := []session.Event{review}
	for id := range int64(500) {
		event := alarm
		event.ID = 10 + id
		events = append(events, event)
	}
	got := outline(Menu(stateOf(healthy, events...)))
	if strings.Count(got, "\n") > 20 || !strings.Contains(got, "and 491 more…") || !strings.Contains(got, "Approve") {
		t.Errorf("got:\n%s", got)
	}
}

func TestNoteIsPlainAndNeverStopsAnAgent(t *testing.T) {
	event := review
	event.Title = "\x1b[31mred\u202e\nline"
	note := NoteOf(event)
	if note.Title != "red line" || !note.Urgent() || NoteOf(notice).Urgent() {
		t.Errorf("got %+v", note)
	}
	if !slices.Equal(note.Buttons, buttons(event, OpenReview, Approve)) {
		t.Errorf("got %+v", note.Buttons)
	}
}

func TestOnlyReviewsThatAskGetADialog(t *testing.T) {
	for name, c := range map[string]struct {
		state api.State
		want  int
	}{
		"pending": {stateOf(healthy, alarm, review), 1},
		"put off": {stateOf(healthy, acked(review)), 0},
		"muted":   {stateOf(muted, review), 0},
	} {
		if got := len(Reviews(c.state)); got != c.want {
			t.Errorf("%s: %d dialogs, want %d", name, got, c.want)
		}
	}
}

func TestFilesCountsAllThatItLeavesOut(t *testing.T) {
	r := Review{changes: []session.Change{{Path: "a\n.go", Kind: session.Created}, {Path: "b"}, {Path: "c"}}, unlisted: 5}
	if got, want := r.Files(1), "created   a .go\nand 7 more"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
