package cli

import (
	"context"
	"fmt"
	"os"
	"strconv"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"dogwatch/backend/agent"
	"dogwatch/backend/agent/known"
	"dogwatch/backend/session"
)

func newScan(a *app) *cobra.Command {
	var since time.Time
	cmd := &cobra.Command{
		Use: "scan", Short: "Read the agents' stores once, with no daemon", Args: noArgs,
		Long: `Read the agents' stores once, with no daemon, and print how each session's last
turn ended. If a store cannot be read, the rest is printed and the status is 1.`,
		Example: "  dogwatch scan\n  dogwatch scan --since 24h --json",
		RunE:    a.action(needsConfig, func(ctx context.Context, _ []string) error { return runScan(ctx, a, since) }),
	}
	cmd.Flags().Var(timeFlag{&since}, "since", "only sessions active since this time: 14:30, an ISO time, or 24h for that long ago")
	return cmd
}

func runScan(ctx context.Context, a *app, since time.Time) error {
	locations, err := locate()
	if err != nil {
		return err
	}
	conversations, sources := known.Agents.Scan(ctx, locations, since)
	broken := agent.Broken(sources)
	if err := a.print(conversations, func() string { return scanTable(conversations) }); err != nil {
		return err
	}
	for _, source := range broken {
		fmt.Fprintln(os.Stderr, "dogwatch:", source.Describe())
	}
	if len(broken) > 0 {
		return exitStatus(exitFailed)
	}
	return nil
}

func scanTable(conversations []session.Conversation) string {
	if len(conversations) == 0 {
		return "No sessions found.\n"
	}
	rows := [][]string{{"ID", "UPDATED", "TURN", "TITLE", "TOKENS", "CACHE READS", "FILES", "AGENT", "FOLDER"}}
	var total session.Tokens
	for _, c := range conversations {
		total = total.Plus(c.Tokens)
		rows = append(rows, []string{
			c.ID, clock(c.UpdatedAt), withCause(c.Turn, c.Cause), clip(c.Title),
			humanize.Comma(c.Tokens.Counted()), humanize.Comma(c.Tokens.CacheRead), strconv.Itoa(c.FilesChanged), c.Agent, shortPath(c.Dir),
		})
	}
	return table(append(rows, []string{plural(len(conversations), "session"), "", "", "", humanize.Comma(total.Counted()), humanize.Comma(total.CacheRead)}))
}
