package cli

import (
	"context"

	"github.com/spf13/cobra"
)

func newList(a *app) *cobra.Command {
	var all bool
	cmd := &cobra.Command{
		Use: "list", Short: "List live and recent sessions, those that need you first", Args: noArgs,
		Example: "  dogwatch list\n  dogwatch list --all --json",
		RunE: a.action(needsDaemon, func(ctx context.Context, _ []string) error {
			sessions, err := a.client.Sessions(ctx, all)
			if err != nil {
				return err
			}
			a.warnOfProblems()
			return a.print(sessions, func() string { return sessionTable(sessions) })
		}),
	}
	cmd.Flags().BoolVar(&all, "all", false, "also those with no activity for 24 hours")
	return cmd
}
