package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"dogwatch/backend/api"
	"dogwatch/backend/config"
	"dogwatch/backend/session"
)

func newReview(a *app) *cobra.Command {
	var reviewID int64
	cmd := &cobra.Command{
		Use: "review [ID]", Short: "Approve what a session has done: reset its gauges and let it go on", Args: optionalID,
		Long: `Approve what a session has done since its last review: reset its three gauges and
thaw it. To see the changes first, use "dogwatch status ID". Limits given here
replace the session's.`,
		Example: "  dogwatch review\n  dogwatch review shop --max-mutations 200",
		RunE: a.action(needsAnswer, func(ctx context.Context, args []string) error {
			return runReview(ctx, a, reviewID, args)
		}),
	}
	cmd.Flags().Int64Var(&reviewID, "event", 0, "approve only if the pending review is event `N`")
	addLimitFlags(cmd)
	return cmd
}

func runReview(ctx context.Context, a *app, reviewID int64, args []string) error {
	before, err := a.pick(ctx, args, func(s session.Session) bool { return s.ReviewID != 0 }, session.Session.Running)
	if err != nil {
		return err
	}
	if reviewID == 0 {
		reviewID = before.ReviewID
	}
	// Only the limits that were given as flags replace the session's.
	limits := config.Default()
	limits.Limits = before.Limits
	for _, value := range a.config.Values {
		if value.Source == config.FromFlag {
			if err := limits.Set(value); err != nil {
				return err
			}
		}
	}
	after, err := a.client.Review(ctx, before.ID, api.Review{ReviewID: reviewID, Limits: &limits.Limits})
	if err != nil {
		return err
	}
	return a.print(after, func() string {
		var rows [][]string
		for _, gauge := range session.Gauges(before.Exposure, before.Limits) {
			rows = append(rows, []string{gauge.Label, gauge.Reading()})
		}
		return fmt.Sprintf("%s%s\nApproved. %s goes on. Limits: %s.\n", table(rows), changeList(before), after.ID, limitWords(after.Limits))
	})
}

func newKill(a *app) *cobra.Command {
	return &cobra.Command{
		Use: "kill [ID]", Short: "End a session and all its processes", Args: optionalID,
		Long: `End a session that "dogwatch run" started. Its processes are asked to end, and
killed after 2 seconds. Frozen ones are killed at once, so that they change nothing more.`,
		Example: "  dogwatch kill shop",
		RunE: a.action(needsAnswer, func(ctx context.Context, args []string) error {
			before, err := a.pick(ctx, args, session.Session.Running)
			if err != nil {
				return err
			}
			after, err := a.client.Kill(ctx, before.ID, api.Kill{})
			if err != nil {
				return err
			}
			return a.print(after, func() string {
				if !before.Running() {
					return after.ID + " had already ended.\n"
				}
				return "Ended " + after.ID + ".\n"
			})
		}),
	}
}
