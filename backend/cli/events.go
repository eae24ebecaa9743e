package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"dogwatch/backend/api"
	"dogwatch/backend/ipc"
	"dogwatch/backend/session"
)

func newEvents(a *app) *cobra.Command {
	var filter session.Filter
	var follow bool
	cmd := &cobra.Command{
		Use: "events [ID]", Short: "Print the timeline, oldest first",
		Args: func(cmd *cobra.Command, args []string) error {
			if cmd.Flags().Changed("last") && filter.Last < 1 {
				return fmt.Errorf("--last: %d is less than 1", filter.Last)
			}
			return optionalID(cmd, args)
		},
		Example: "  dogwatch events --unacked\n  dogwatch events shop --since 14:30\n  dogwatch events --follow --json",
		RunE: a.action(needsDaemon, func(ctx context.Context, args []string) error {
			return runEvents(ctx, a, filter, follow, args)
		}),
	}
	cmd.Flags().IntVar(&filter.Last, "last", 0, "only the last `N`")
	cmd.Flags().Var(timeFlag{&filter.Since}, "since", "from this time: 14:30, an ISO time, or 10m for that long ago")
	cmd.Flags().Var(timeFlag{&filter.Until}, "until", "up to this time")
	cmd.Flags().BoolVar(&filter.Unacked, "unacked", false, "only open alarms and notices that are not acknowledged")
	cmd.Flags().BoolVarP(&follow, "follow", "f", false, "go on printing events as they happen")
	return cmd
}

func runEvents(ctx context.Context, a *app, filter session.Filter, follow bool, args []string) error {
	if len(args) > 0 {
		s, err := a.client.Session(ctx, args[0])
		if err != nil {
			return err
		}
		filter.SessionID = s.ID
	}
	a.warnOfProblems()
	if follow {
		return followEvents(ctx, a, filter)
	}
	events, err := a.client.Events(ctx, filter)
	if err != nil {
		return err
	}
	return a.print(events, func() string {
		if len(events) == 0 {
			return "No events.\n"
		}
		return eventTable(events)
	})
}

// followEvents asks for what is new whenever there may be something, so that
// no event is missed or repeated, even across a restart of the daemon.
func followEvents(ctx context.Context, a *app, filter session.Filter) error {
	return a.client.Subscribe(ctx, false, func(_ api.State, update api.Update) error {
		if !update.Whole && !slices.ContainsFunc(update.Events, func(e session.Event) bool { return e.ID > filter.AfterID }) {
			return nil
		}
		events, err := a.client.Events(ctx, filter)
		if errors.Is(err, ipc.ErrAway) {
			return nil
		}
		for _, event := range events {
			filter.AfterID = event.ID
			if err := a.print(event, func() string { return table([][]string{eventRow(event)}) }); err != nil {
				return err
			}
		}
		filter.Last = 0
		return err
	})
}
