package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"dogwatch/backend/agent/known"
	"dogwatch/backend/api"
	"dogwatch/backend/process"
	"dogwatch/backend/session"
	"dogwatch/backend/terminal"
)

type runOptions struct {
	detach              bool
	name, title, script string
}

func newRun(a *app) *cobra.Command {
	var options runOptions
	cmd := &cobra.Command{
		Use: "run [flags] -- COMMAND [ARG...]", Short: "Run a program, and freeze it at a limit until you have reviewed it",
		Long: `Run a program in a terminal that Dogwatch hosts, in this folder and environment.
When its time, its file changes or its tokens reach a limit, all its processes are
frozen until you review it. Unless detached, it ends with this terminal, and
dogwatch exits with its status.`,
		Example: `  dogwatch run --max-mutations 5 -- opencode
  dogwatch run -d --name nightly --max-time 6h -c "make migrate && make test"`,
		Args: func(_ *cobra.Command, args []string) error {
			if (len(args) == 0) == (options.script == "") {
				return errors.New("give one command, after -- or with -c")
			}
			return nil
		},
		RunE: a.action(needsConfig, func(ctx context.Context, args []string) error { return runRun(ctx, a, options, args) }),
	}
	cmd.Flags().SetInterspersed(false) // what follows the command is its own
	cmd.Flags().BoolVarP(&options.detach, "detach", "d", false, "run it in the background")
	cmd.Flags().StringVar(&options.name, "name", "", "the session's `id`")
	cmd.Flags().StringVar(&options.title, "title", "", "the `text` that names it in alerts")
	cmd.Flags().StringVarP(&options.script, "command", "c", "", "run this `script` in the shell")
	addLimitFlags(cmd)
	return cmd
}

func runRun(ctx context.Context, a *app, options runOptions, args []string) error {
	if options.script != "" {
		args = process.ShellCommand(options.script)
	}
	command, err := prepare(ctx, args)
	if err != nil {
		return err
	}
	command.Attached = !options.detach
	if err := a.connect(ctx); err != nil {
		return err
	}
	started, err := a.client.Run(ctx, api.Run{
		Command: command, Name: options.name, Title: cmp.Or(options.title, options.script), Limits: a.config.Limits,
	})
	if err != nil {
		return err
	}
	a.warnOfProblems()
	guarding := fmt.Sprintf("Guarding %s. Limits: %s.\n", started.ID, limitWords(started.Limits))
	if options.detach {
		return a.print(started.Session, func() string { return guarding })
	}
	// Standard output is the program's.
	if a.json {
		_ = json.NewEncoder(os.Stderr).Encode(started.Session)
	} else {
		fmt.Fprint(os.Stderr, guarding)
	}
	defer awaitEnd(ctx, a.client, started.ID)
	return attach(ctx, terminal.NewClient(a.paths.State).Program(started.Terminal))
}

// awaitEnd gives the daemon a moment to learn of the exit, so that the caller's
// next command finds the session ended and its name free.
func awaitEnd(ctx context.Context, client *api.Client, id string) {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	_ = client.Subscribe(ctx, false, func(state api.State, _ api.Update) error {
		if s, _ := state.Session(id); !s.Running() {
			cancel()
		}
		return nil
	})
}

// prepare resolves all that the program inherits here, since the daemon's own surroundings are arbitrary.
func prepare(ctx context.Context, args []string) (command terminal.Command, err error) {
	path, err := exec.LookPath(args[0])
	if failure, ok := errors.AsType[*exec.Error](err); ok {
		return command, fmt.Errorf("cannot run %s: %w", args[0], cmp.Or(errors.Unwrap(failure.Err), failure.Err))
	}
	command = terminal.Command{Args: args, Env: os.Environ(), Umask: process.WithUmask(0, func() {}), Size: terminal.SizeOf(os.Stdout, os.Stdin)}
	if command.Path, err = filepath.Abs(path); err != nil {
		return command, err
	}
	if a, isAgent := known.Agents.Running(args[:1]); isAgent {
		command.Args = a.Isolate(ctx, command.Path, args)
	}
	if command.Dir, err = os.Getwd(); err != nil {
		return command, fmt.Errorf("cannot use this folder: %w", err)
	}
	return command, nil
}

func attach(ctx context.Context, program terminal.Handle) error {
	// Signals are caught so that the terminal is put back. The host then ends the program.
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	exit, err := program.Attach(ctx, os.Stdin, os.Stdout, os.Stderr)
	switch {
	case ctx.Err() != nil:
		return exitStatus(130)
	case err != nil:
		return err
	}
	return exitStatus(exit.Code)
}

func limitWords(limits session.Exposure) string {
	var words []string
	for _, gauge := range session.Gauges(limits, limits) {
		words = append(words, strings.ToLower(gauge.Label)+" "+gauge.LimitWords())
	}
	return strings.Join(words, ", ")
}
