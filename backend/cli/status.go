package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"dogwatch/backend/api"
	"dogwatch/backend/session"
)

type statusOptions struct{ watch, line bool }

func newStatus(a *app) *cobra.Command {
	var options statusOptions
	cmd := &cobra.Command{
		Use: "status [ID]", Short: "Show the watch, its alerts and sessions, or one session in full", Args: optionalID,
		Example: "  dogwatch status\n  dogwatch status shop\n  dogwatch status --watch\n  dogwatch status --line",
		RunE:    a.action(needsConfig, func(ctx context.Context, args []string) error { return runStatus(ctx, a, options, args) }),
	}
	cmd.Flags().BoolVar(&options.watch, "watch", false, "keep the view up to date until q is pressed")
	cmd.Flags().BoolVar(&options.line, "line", false, "print one line for a status bar; never starts the daemon")
	return cmd
}

// view is a state as JSON and as text.
type view func(api.State) (value any, text string)

func runStatus(ctx context.Context, a *app, options statusOptions, args []string) error {
	if !options.line {
		if err := a.connect(ctx); err != nil {
			return err
		}
	}
	show := view(overview)
	if options.line {
		show = func(state api.State) (any, string) { return tallyOf(state), tallyOf(state).String() + "\n" }
	}
	if len(args) > 0 {
		s, err := a.client.Session(ctx, args[0])
		if err != nil {
			return err
		}
		a.warnOfProblems()
		show = oneSession(s, options.line)
	}
	if options.watch {
		return watch(ctx, a, panel{show: show, oneLine: options.line})
	}
	var state api.State
	if err := a.client.Subscribe(ctx, false, func(first api.State, _ api.Update) error {
		state = first
		return io.EOF
	}); !errors.Is(err, io.EOF) {
		return err
	}
	value, text := show(state)
	return a.print(value, func() string { return text })
}

// oneSession shows a session as the state has it, or as it last was.
func oneSession(s session.Session, line bool) view {
	return func(state api.State) (any, string) {
		if current, ok := state.Session(s.ID); ok {
			s = current.At(time.Now())
		}
		switch {
		case !state.Connected:
			return s, tallyOf(state).String() + "\n"
		case line:
			return s, session.Plain(s.ID) + ": " + stateWords(s) + "\n"
		}
		return s, sessionDetails(s)
	}
}

func overview(state api.State) (any, string) {
	var text strings.Builder
	text.WriteString(tallyOf(state).String() + "\n")
	if !state.Connected {
		return state, text.String()
	}
	text.WriteString(problemLines(state.Status))
	for _, source := range state.Status.Sources {
		if source.Problem == "" {
			fmt.Fprintf(&text, "Reading %s's store %s\n", source.Agent, session.Plain(shortPath(source.Path)))
		}
	}
	if open := openAlerts(state); len(open) > 0 {
		text.WriteString("\n" + eventTable(open))
	}
	state.Sessions = slices.Clone(state.Sessions)
	for i, s := range state.Sessions {
		state.Sessions[i] = s.At(time.Now())
	}
	return state, text.String() + "\n" + sessionTable(state.Sessions)
}

// tally is the state in a few numbers.
type tally struct {
	Running  bool `json:"running"`
	Alarms   int  `json:"alarms"`
	Notices  int  `json:"notices"`
	Working  int  `json:"working"`
	Problems int  `json:"problems"`
	Muted    bool `json:"muted"`
	status   api.Status
}

func tallyOf(state api.State) tally {
	t := tally{
		Running: state.Connected, Alarms: len(state.Open(session.Alarm)), Notices: len(state.Open(session.Notice)),
		Problems: len(state.Status.Problems), Muted: state.Status.Muted, status: state.Status,
	}
	for _, s := range state.Sessions {
		if s.State == session.Working {
			t.Working++
		}
	}
	return t
}

func (t tally) String() string {
	if !t.Running {
		return "Dogwatch: not running"
	}
	var parts []string
	add := func(applies bool, words string) {
		if applies {
			parts = append(parts, words)
		}
	}
	add(t.Alarms > 0, plural(t.Alarms, "alarm"))
	add(t.Problems > 0, plural(t.Problems, "problem"))
	add(t.Notices > 0, fmt.Sprintf("%d completed", t.Notices))
	add(t.Working > 0, fmt.Sprintf("%d working", t.Working))
	add(len(parts) == 0, "all quiet")
	add(t.Muted, muteWords(t.status))
	return "Dogwatch: " + strings.Join(parts, ", ")
}
