package view

import (
	"fmt"
	"slices"
	"time"

	"dogwatch/backend/api"
	"dogwatch/backend/session"
)

// maxMenuLines keeps each list in the menu short enough for any screen.
const maxMenuLines = 10

// Item is a line of the tray's menu. With no label it is a separator, and with
// neither an action nor children it is only to be read.
type Item struct {
	Button
	Children []Button
}

func command(label string, verb Verb) Item { return Item{Button: Button{label, Action{Verb: verb}}} }

// Menu returns the tray's menu.
func Menu(state api.State) []Item {
	var separator Item
	headline, open := command(Headline(state), ""), command("Open Dogwatch", Open)
	if !state.Connected {
		return []Item{headline, separator, command("Start watching", Start), open, command("Quit", Quit)}
	}
	menu := slices.Concat([]Item{headline}, capped(alertItems(state)), capped(problemItems(state)), []Item{separator})
	if slices.ContainsFunc(state.Alerts, session.Event.Unacked) {
		menu = append(menu, command("Acknowledge all", AckAll))
	}
	return append(menu, muteItem(state.Status), separator, open, command("Quit (the watch goes on)", Quit))
}

func alertItems(state api.State) []Item {
	var reviews, others []Item
	for _, event := range slices.Concat(state.Open(session.Alarm), state.Open(session.Notice)) {
		line := Button{Label: name(event, 36) + " — " + session.Brief(event.Message, 56)}
		if event.Kind == session.KindReview {
			reviews = append(reviews, Item{line, buttons(event, OpenReview, Approve, StopAgent)})
		} else {
			others = append(others, Item{line, buttons(event, Ack)})
		}
	}
	return append(reviews, others...)
}

func problemItems(state api.State) (items []Item) {
	for _, problem := range state.Status.Problems {
		items = append(items, command("Problem: "+session.Brief(problem, 86), Open))
	}
	return items
}

func capped(items []Item) []Item {
	if more := len(items) - maxMenuLines; more > 0 {
		return append(items[:maxMenuLines], command(fmt.Sprintf("and %d more…", more), Open))
	}
	return items
}

func muteItem(status api.Status) Item {
	switch {
	case status.Muted && status.MutedUntil.IsZero():
		return command("Unmute", Unmute)
	case status.Muted:
		return command("Unmute (muted until "+status.MutedUntil.Local().Format("15:04")+")", Unmute)
	}
	mute := func(label string, length time.Duration) Button {
		return Button{label, Action{Verb: Mute, Seconds: length.Seconds()}}
	}
	return Item{Button{Label: "Mute"}, []Button{
		mute("For 15 minutes", 15*time.Minute),
		mute("For 1 hour", time.Hour),
		mute("For 8 hours", 8*time.Hour),
		mute("Until I unmute", 0),
	}}
}
