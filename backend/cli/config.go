package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"dogwatch/backend/config"
)

func newConfig(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use: "config", Short: "Print the settings in force and where each came from", Args: noArgs,
		Long:    "Print the settings in force. A flag overrides the environment, which overrides the file.",
		Example: "  dogwatch config\n  DOGWATCH_MAX_TOKENS=2M dogwatch config --max-time 30m",
		RunE:    a.action(needsConfig, func(ctx context.Context, _ []string) error { return runConfig(ctx, a) }),
	}
	addLimitFlags(cmd)
	return cmd
}

func runConfig(ctx context.Context, a *app) error {
	values := a.config.Values
	status, _ := a.client.Status(ctx) // a daemon that is not running overrides nothing
	for _, override := range status.Overrides {
		index := slices.IndexFunc(values, func(v config.Value) bool { return v.Key == override.Key })
		if index >= 0 && (values[index].Source == config.FromDefault || values[index].Source == config.FromFile && a.configFile == "") {
			override.Origin += ", given to the running daemon"
			values[index] = override
		}
	}
	return a.print(values, func() string {
		rows := [][]string{{"SETTING", "VALUE", "FROM"}}
		for _, value := range values {
			rows = append(rows, []string{value.Key, value.Value, strings.TrimSpace(string(value.Source) + " " + value.Origin)})
		}
		return fmt.Sprintf("%s\nConfig file:  %s\nState folder: %s\n", table(rows), cmp.Or(a.configFile, a.paths.File), a.paths.State)
	})
}
