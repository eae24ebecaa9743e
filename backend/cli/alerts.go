package cli

import (
	"context"
	"errors"
	"fmt"
	"strconv"

	"github.com/spf13/cobra"

	"dogwatch/backend/api"
	"dogwatch/backend/config"
	"dogwatch/backend/session"
)

func newAck(a *app) *cobra.Command {
	var ack api.Ack
	cmd := &cobra.Command{
		Use: "ack [EVENT...]", Short: "Acknowledge alerts, which ends their reminders",
		Long: `Acknowledge alerts, by the numbers that "dogwatch events" shows. The number may be
left out while only one is open. A review is only silenced: it stays red until it is decided.`,
		Example: "  dogwatch ack 12\n  dogwatch ack --all",
		Args: func(_ *cobra.Command, args []string) error {
			if ack.All && len(args) > 0 {
				return errors.New("give events or --all, not both")
			}
			for _, arg := range args {
				id, err := strconv.ParseInt(arg, 10, 64)
				if err != nil {
					return fmt.Errorf("%q is not an event's number", arg)
				}
				ack.IDs = append(ack.IDs, id)
			}
			return nil
		},
		RunE: a.action(needsAnswer, func(ctx context.Context, _ []string) error { return runAck(ctx, a, ack) }),
	}
	cmd.Flags().BoolVar(&ack.All, "all", false, "acknowledge all that are open")
	return cmd
}

func runAck(ctx context.Context, a *app, ack api.Ack) error {
	if !ack.All && len(ack.IDs) == 0 {
		open, err := a.client.Events(ctx, session.Filter{Unacked: true})
		if err != nil {
			return err
		} else if len(open) != 1 {
			return usagef("%s to acknowledge; name them or give --all", plural(len(open), "alert"))
		}
		ack.IDs = []int64{open[0].ID}
	}
	events, err := a.client.Ack(ctx, ack)
	if err != nil {
		return err
	}
	return a.print(events, func() string {
		text := fmt.Sprintf("Acknowledged %s.\n", plural(len(events), "alert"))
		for _, event := range events {
			if event.Open() {
				text += fmt.Sprintf("%s still awaits `dogwatch review %[1]s`.\n", event.SessionID) //nolint:modernize // a line or two
			}
		}
		return text
	})
}

func newMute(a *app) *cobra.Command {
	var mute api.Mute
	return &cobra.Command{
		Use: "mute [DURATION]", Short: "Silence notifications and dialogs, for a while or until unmute",
		Long:    "Silence notifications and dialogs. Limits still hold, and alarms still count in the tray.",
		Example: "  dogwatch mute 30m\n  dogwatch mute",
		Args: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return nil
			}
			length, err := config.ParseDuration(args[0])
			if mute.Seconds = length.Seconds(); err == nil && length == 0 {
				err = errors.New("the duration must be more than 0; leave it out to mute until unmute")
			}
			return errors.Join(err, noArgs(cmd, args[1:]))
		},
		RunE: a.action(needsAnswer, func(ctx context.Context, _ []string) error {
			status, err := a.client.Mute(ctx, mute)
			if err != nil {
				return err
			}
			return a.print(status, func() string { return "Dogwatch is " + muteWords(status) + ".\n" })
		}),
	}
}

func newUnmute(a *app) *cobra.Command {
	return &cobra.Command{
		Use: "unmute", Short: "End a mute", Args: noArgs, Example: "  dogwatch unmute",
		RunE: a.action(needsAnswer, func(ctx context.Context, _ []string) error {
			status, err := a.client.Unmute(ctx)
			if err != nil {
				return err
			}
			return a.print(status, func() string { return "Dogwatch is no longer muted.\n" })
		}),
	}
}
