package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"dogwatch/backend/agent/known"
	"dogwatch/backend/api"
	"dogwatch/backend/daemon"
	"dogwatch/backend/ipc"
	"dogwatch/backend/process"
	"dogwatch/backend/terminal"
)

func newStart(a *app) *cobra.Command {
	return &cobra.Command{
		Use: "start", Short: "Start the daemon, if it is not running", Args: noArgs,
		Long: `Start the daemon, if it is not running, and tell it where this environment keeps
agents' stores. Most other commands, and the app, do the same.`,
		Example: "  dogwatch start\n  OPENCODE_DB=/data/opencode.db dogwatch start",
		RunE: a.action(needsDaemon, func(context.Context, []string) error {
			a.warnOfProblems()
			return a.print(a.status, func() string { return fmt.Sprintf("Dogwatch is watching (pid %d).\n", a.status.PID) })
		}),
	}
}

func newStop(a *app) *cobra.Command {
	var stop api.Stop
	cmd := &cobra.Command{
		Use: "stop", Short: "Stop the daemon", Args: noArgs,
		Long:    "Stop the daemon. While it guards sessions, it names them and wants --all or --unguard.",
		Example: "  dogwatch stop\n  dogwatch stop --unguard",
		RunE:    a.action(needsPaths, func(ctx context.Context, _ []string) error { return runStop(ctx, a, stop) }),
	}
	cmd.Flags().BoolVar(&stop.All, "all", false, "end all hosted programs")
	cmd.Flags().BoolVar(&stop.Unguard, "unguard", false, "thaw hosted programs and let them go on unguarded")
	return cmd
}

func runStop(ctx context.Context, a *app, stop api.Stop) error {
	if stop.All && stop.Unguard {
		return usagef("give --all or --unguard, not both")
	}
	// A host with no daemon still holds programs, or is about to start another.
	if terminal.Service(a.paths.State).Running(ctx) {
		if err := startDaemon(ctx, a.paths); err != nil {
			return err
		}
	}
	err := a.client.Stop(ctx, stop)
	if err != nil && !errors.Is(err, ipc.ErrAway) {
		return err
	}
	return a.print(map[string]bool{"stopped": true, "was_running": err == nil}, func() string {
		if err != nil {
			return "Dogwatch was not running.\n"
		}
		return "Dogwatch has stopped. Nothing is being watched.\n"
	})
}

func newDaemon(a *app) *cobra.Command {
	return serviceCommand(a, "daemon", func(ctx context.Context, self string) error {
		return daemon.Serve(ctx, daemon.Options{Paths: a.paths, Agents: known.Agents, Program: self})
	})
}

func newHost(a *app) *cobra.Command {
	return serviceCommand(a, "host", func(ctx context.Context, self string) error {
		return terminal.Serve(ctx, a.paths.State, func(ctx context.Context) error { return api.Daemon(a.paths.State).Start(ctx, self) })
	})
}

// serviceCommand is what ipc.Service.Start runs.
func serviceCommand(a *app, name string, serve func(ctx context.Context, self string) error) *cobra.Command {
	return &cobra.Command{
		Use: name, Short: "Run the " + name + " in the foreground", Hidden: true, Args: noArgs,
		RunE: a.action(needsPaths, func(ctx context.Context, _ []string) error {
			self, err := os.Executable()
			if err != nil {
				return err
			}
			// Handling these also keeps hosted programs from inheriting them as ignored.
			ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
			defer stop()
			process.KeepFilesPrivate()
			if err = serve(ctx, self); errors.Is(err, ipc.ErrRunning) {
				return nil
			}
			return err
		}),
	}
}
