package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"dogwatch/backend/api"
	"dogwatch/backend/session"
)

func newMonitor(a *app) *cobra.Command {
	return &cobra.Command{
		Use: "monitor", Short: "Show the open alerts in this terminal, with a bell and keys to acknowledge them", Args: noArgs,
		Example: "  dogwatch monitor\n  DOGWATCH_BELL=off dogwatch monitor",
		RunE: a.action(needsDaemon, func(ctx context.Context, _ []string) error {
			m := &monitor{client: a.client}
			return watch(ctx, a, panel{
				show: m.show, keys: "Enter acknowledge the first   a acknowledge all   m mute or unmute   ",
				press: func(state api.State, key byte) { m.refusal = m.press(ctx, state, key) },
			})
		}),
	}
}

type monitor struct {
	client  *api.Client
	refusal error // of the last key
}

// openAlerts puts first those that still ask to be acknowledged, and alarms before notices.
func openAlerts(state api.State) []session.Event {
	open := append(append([]session.Event{}, state.Open(session.Alarm)...), state.Open(session.Notice)...)
	silenced := slices.DeleteFunc(slices.Clone(open), session.Event.Unacked)
	return append(slices.DeleteFunc(open, func(e session.Event) bool { return !e.Unacked() }), silenced...)
}

func (m *monitor) show(state api.State) (any, string) {
	var text strings.Builder
	fmt.Fprintf(&text, "%s  %s\n", time.Now().Format(time.TimeOnly), tallyOf(state))
	text.WriteString(problemLines(state.Status))
	if m.refusal != nil {
		fmt.Fprintf(&text, "That did not work: %s\n", session.Plain(m.refusal.Error()))
	}
	open := openAlerts(state)
	for _, event := range open {
		fmt.Fprintf(&text, "\n%s  %s  %s (%s)\n          %s\n",
			clock(event.Time), strings.ToUpper(string(event.Severity)), clip(event.Title), session.Plain(shortPath(event.Dir)), session.Plain(event.Message))
		if event.Kind == session.KindReview {
			fmt.Fprintf(&text, "          Decide with `dogwatch review %s` or `dogwatch kill %[1]s`.\n", event.SessionID)
		}
	}
	return open, text.String()
}

func (m *monitor) press(ctx context.Context, state api.State, key byte) (err error) {
	switch open := openAlerts(state); {
	case key == '\r' && len(open) > 0:
		_, err = m.client.Ack(ctx, api.Ack{IDs: []int64{open[0].ID}})
	case key == 'a':
		_, err = m.client.Ack(ctx, api.Ack{All: true})
	case key == 'm' && state.Status.Muted:
		_, err = m.client.Unmute(ctx)
	case key == 'm':
		_, err = m.client.Mute(ctx, api.Mute{Seconds: time.Hour.Seconds()})
	}
	return err
}
