package cli

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"dogwatch/backend/agent"
	"dogwatch/backend/agent/known"
	"dogwatch/backend/ipc"
	"dogwatch/backend/session"
)

func newDoctor(a *app) *cobra.Command {
	return &cobra.Command{
		Use: "doctor", Short: "Say which agents and stores were found, what is degraded and how to mend it", Args: noArgs,
		Long:    "Check the set-up, starting nothing. The status is 1 if anything is degraded.",
		Example: "  dogwatch doctor",
		RunE:    a.action(needsPaths, func(ctx context.Context, _ []string) error { return runDoctor(ctx, a) }),
	}
}

// check is one finding. It has a remedy if something is degraded.
type check struct {
	Subject string `json:"subject"`
	Finding string `json:"finding"`
	Remedy  string `json:"remedy,omitempty"`
}

func runDoctor(ctx context.Context, a *app) error {
	locations, err := locate()
	if err != nil {
		return err
	}
	checks := []check{{Subject: "config", Finding: "good"}}
	if err := a.loadConfig(); err != nil {
		checks[0] = check{"config", err.Error(), "Correct or remove that value."}
	}
	checks = append(checks, checkDaemon(ctx, a)...)
	for _, each := range known.Agents {
		own := slices.DeleteFunc(slices.Clone(locations), func(l agent.Location) bool { return l.Agent != each.Name })
		checks = append(checks, checkAgent(ctx, each, own)...)
	}
	if _, err := exec.LookPath("git"); err != nil {
		checks = append(checks, check{"git", "not found, so your global ignore rules and tracked files that match a rule are unknown", "Install git."})
	}

	err = a.print(checks, func() string {
		var rows [][]string
		for _, c := range checks {
			if c.Remedy == "" {
				rows = append(rows, []string{"ok", c.Subject, c.Finding})
			} else {
				rows = append(rows, []string{"!!", c.Subject, c.Finding}, []string{"", "", c.Remedy})
			}
		}
		return table(rows)
	})
	if err == nil && slices.ContainsFunc(checks, func(c check) bool { return c.Remedy != "" }) {
		return exitStatus(exitFailed)
	}
	return err
}

func checkDaemon(ctx context.Context, a *app) []check {
	status, err := a.client.Status(ctx)
	if errors.Is(err, ipc.ErrAway) {
		return []check{{"daemon", "not running, so nothing is being watched", "Run `dogwatch start`, or launch the app."}}
	} else if err != nil {
		return []check{{"daemon", err.Error(), "Restart it with `dogwatch stop` and `dogwatch start`."}}
	}
	checks := []check{{Subject: "daemon", Finding: fmt.Sprintf("running as pid %d", status.PID)}}
	for _, problem := range status.Problems {
		checks = append(checks, check{"daemon", problem, "It clears by itself once its cause is gone."})
	}
	return checks
}

func checkAgent(ctx context.Context, a agent.Agent, locations []agent.Location) (checks []check) {
	recent, sources := known.Agents.Scan(ctx, locations, time.Now().Add(-session.Recent))
	for _, source := range sources {
		if source.Problem != "" {
			checks = append(checks, check{a.Name, shortPath(source.Path) + ": " + source.Problem,
				"Dogwatch understands " + a.Versions + ". If the agent itself still works with this store, update Dogwatch."})
			continue
		}
		sessions := slices.DeleteFunc(slices.Clone(recent), func(c session.Conversation) bool { return !agent.Within(c.Store, source.Path) })
		checks = append(checks, check{Subject: a.Name,
			Finding: fmt.Sprintf("%s, %s in the last 24 hours; understands %s", shortPath(source.Path), plural(len(sessions), "session"), a.Versions)})
	}
	if len(checks) > 0 {
		return checks
	}
	finding := "not on the PATH, and no store in "
	if _, err := exec.LookPath(a.Programs[0]); err == nil {
		finding = "installed, with no store yet in "
	}
	return []check{{Subject: a.Name, Finding: finding + shortPath(locations[0].Dir)}}
}
