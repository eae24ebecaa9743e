// Package cli is the command line. Each command is a constructor and a plain
// function, and errors become exit statuses in one place.
package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"dogwatch/backend/session"
)

// The exit statuses.
const (
	exitFailed = 1
	exitUsage  = 2
)

// usageError is a mistake in how a command was called.
type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// exitStatus ends the command with a status, all having been said already.
type exitStatus int

func (e exitStatus) Error() string { return fmt.Sprintf("exit status %d", int(e)) }

// Main runs the command line and returns its exit status.
func Main() int {
	a := &app{}
	cmd, err := newRoot(a).ExecuteContextC(context.Background())
	if status, ok := errors.AsType[exitStatus](err); ok || err == nil {
		return int(status)
	}
	message, status := err.Error(), exitFailed
	if _, ok := errors.AsType[usageError](err); ok || !a.began {
		message, status = fmt.Sprintf("%s (see `%s --help`)", message, cmd.CommandPath()), exitUsage
	}
	fmt.Fprintln(os.Stderr, "dogwatch:", strings.Join(strings.Fields(session.Plain(message)), " "))
	return status
}

func newRoot(a *app) *cobra.Command {
	root := &cobra.Command{
		Use:   "dogwatch",
		Short: "Keep watch over AI coding agents that run unattended",
		Long: `Dogwatch tells you at once when an agent fails or needs you, and freezes one
that reaches your limits until you have reviewed what it did.`,
		Example: `  dogwatch start
  dogwatch run --max-mutations 20 -- opencode
  dogwatch status --watch`,
		SilenceErrors: true, SilenceUsage: true, DisableSuggestions: true,
	}
	root.PersistentFlags().BoolVar(&a.json, "json", false, "print JSON")
	root.PersistentFlags().StringVar(&a.configFile, "config", "", "read this config `file` instead of the usual one")
	cobra.EnableCommandSorting = false
	for _, group := range []struct {
		title    string
		commands []*cobra.Command
	}{
		{"See what is going on:", []*cobra.Command{newList(a), newStatus(a), newEvents(a), newScan(a)}},
		{"Answer alerts:", []*cobra.Command{newAck(a), newMute(a), newUnmute(a), newMonitor(a)}},
		{"Guard a program:", []*cobra.Command{newRun(a), newReview(a), newKill(a)}},
		{"The watch itself:", []*cobra.Command{newStart(a), newStop(a), newConfig(a), newDoctor(a), newDaemon(a), newHost(a)}},
	} {
		root.AddGroup(&cobra.Group{ID: group.title, Title: group.title})
		for _, cmd := range group.commands {
			cmd.GroupID = group.title
			root.AddCommand(cmd)
		}
	}
	return root
}
