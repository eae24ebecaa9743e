package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"dogwatch/backend/agent"
	"dogwatch/backend/agent/known"
	"dogwatch/backend/api"
	"dogwatch/backend/config"
	"dogwatch/backend/ipc"
	"dogwatch/backend/session"
)

// app is what all commands share.
type app struct {
	json       bool
	configFile string
	// began is set once cobra has accepted the command line.
	began bool

	paths  config.Paths
	config config.Config
	client *api.Client
	status api.Status // as of connect
}

// needs says how much is made ready before a command runs.
type needs int

const (
	// needsDaemon is a checked config and a running daemon.
	needsDaemon needs = iota
	// needsAnswer is a daemon even if the config is wrong: a typo there must
	// not keep anyone from silencing an alarm or freeing an agent.
	needsAnswer
	needsConfig
	needsPaths
)

func (a *app) action(need needs, run func(ctx context.Context, args []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) (err error) {
		a.began = true
		if a.paths, err = config.FindPaths(); err != nil {
			return err
		}
		a.client = api.NewClient(a.paths.State)
		if need != needsPaths {
			if err := a.loadConfig(); err != nil && need != needsAnswer {
				return err
			}
			if err := a.applyFlags(cmd); err != nil {
				return usageError{err}
			}
		}
		if need == needsDaemon || need == needsAnswer {
			if err := a.connect(cmd.Context()); err != nil {
				return err
			}
		}
		return run(cmd.Context(), args)
	}
}

func (a *app) loadConfig() (err error) {
	if a.config, err = config.Load(cmp.Or(a.configFile, a.paths.File), a.configFile != "", os.Getenv); err != nil {
		a.config = config.Default()
	}
	return err
}

// addLimitFlags adds the flags that applyFlags reads.
func addLimitFlags(cmd *cobra.Command) {
	for _, setting := range config.Settings {
		if setting.Flag != "" {
			cmd.Flags().String(setting.Flag, "", setting.Usage)
		}
	}
}

func (a *app) applyFlags(cmd *cobra.Command) error {
	var values []config.Value
	for _, setting := range config.Settings {
		if flag := cmd.Flags().Lookup(setting.Flag); flag != nil && flag.Changed {
			values = append(values, config.Value{Key: setting.Key, Value: flag.Value.String(), Source: config.FromFlag, Origin: "--" + flag.Name})
		}
	}
	return a.config.Set(values...)
}

// connect starts the daemon if need be, and tells it what this environment knows.
func (a *app) connect(ctx context.Context) error {
	locations, err := locate()
	if err != nil {
		return err
	}
	sources := []config.Source{config.FromEnv, config.FromFlag}
	if a.configFile != "" {
		sources = append(sources, config.FromFile) // the daemon reads only the usual one
	}
	hello := api.Hello{Locations: locations, Settings: a.config.Shared(sources...)}
	// Twice, as the daemon that answers may be one on its way out.
	for tries := 0; ; tries++ {
		if a.status, err = a.client.Hello(ctx, hello); !errors.Is(err, ipc.ErrAway) || tries == 2 {
			return err
		}
		if err := startDaemon(ctx, a.paths); err != nil {
			return err
		}
	}
}

func startDaemon(ctx context.Context, paths config.Paths) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	return api.Daemon(paths.State).Start(ctx, self)
}

func locate() ([]agent.Location, error) {
	home, err := os.UserHomeDir()
	if err != nil {
		return nil, fmt.Errorf("cannot find the agents' stores: %w", err)
	}
	locations := known.Agents.Locate(os.Getenv, home)
	for i := range locations {
		if locations[i].Dir, err = filepath.Abs(locations[i].Dir); err != nil {
			return nil, err
		}
	}
	return locations, nil
}

// pick finds the session that the arguments name or, if they name none, the
// only one that fits the first of the tests that any fits.
func (a *app) pick(ctx context.Context, args []string, tests ...func(session.Session) bool) (session.Session, error) {
	if len(args) > 0 {
		return a.client.Session(ctx, args[0])
	}
	all, err := a.client.Sessions(ctx, false)
	if err != nil {
		return session.Session{}, err
	}
	for _, fits := range tests {
		switch fitting := slices.DeleteFunc(slices.Clone(all), func(s session.Session) bool { return !fits(s) }); len(fitting) {
		case 0:
		case 1:
			return fitting[0], nil
		default:
			return session.Session{}, usagef("name one of %s", session.Names(fitting))
		}
	}
	return session.Session{}, errors.New("no session started by `dogwatch run` is running")
}

// optionalID accepts at most one session id.
func optionalID(_ *cobra.Command, args []string) error {
	if len(args) > 1 {
		return fmt.Errorf("unexpected argument %q", args[1])
	} else if len(args) == 1 && (args[0] == "" || args[0] == "." || args[0] == "..") {
		return fmt.Errorf("%q is not a session id", args[0])
	}
	return nil
}

func noArgs(_ *cobra.Command, args []string) error {
	if len(args) > 0 {
		return fmt.Errorf("unexpected argument %q", args[0])
	}
	return nil
}

// print writes the value as JSON, or else the text for people.
func (a *app) print(value any, text func() string) error {
	if a.json {
		encoder := json.NewEncoder(os.Stdout)
		encoder.SetEscapeHTML(false)
		return encoder.Encode(value)
	}
	_, err := fmt.Print(text())
	return err
}

// warnOfProblems keeps a short list from being taken for "all is well".
func (a *app) warnOfProblems() {
	for _, problem := range a.status.Problems {
		fmt.Fprintln(os.Stderr, "dogwatch: problem:", problem)
	}
}
