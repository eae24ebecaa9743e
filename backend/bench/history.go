//go:build linux

package main

import (
	"fmt"
	"os"
	"strings"
	"time"

	"dogwatch/backend/agent/opencode/opencodetest"
	"dogwatch/backend/e2e/rig"
)

const (
	stepsPerSession = 25
	largeSessions   = 2000
)

// writeHistory gives the user a store of finished sessions, half an hour apart
// and up to now, and returns it with its size in words.
func writeHistory(r *run, user *rig.User, sessions int) (*opencodetest.Store, string) {
	path := opencodetest.Path(user.Home)
	store := opencodetest.Open(r, path)
	output := strings.Repeat("a line of a tool's output\n", 160)
	store.Exec("BEGIN")
	for i := range sessions {
		store.Ago = time.Duration(sessions-i) * 30 * time.Minute
		conversation := store.Session(fmt.Sprint("old", i), "Old work", user.Project).Prompt()
		for range stepsPerSession - 1 {
			conversation.Step().Tool("read", opencodetest.Fields{"status": "completed", "output": output}).Finish("tool-calls", 1000)
		}
		conversation.Step().Text("Done").Finish("stop", 1000)
	}
	store.Exec("COMMIT; PRAGMA wal_checkpoint(TRUNCATE)")
	store.Ago = 0
	info, err := os.Stat(path)
	r.check(err)
	return store, fmt.Sprintf("%d sessions, %d MB", sessions, info.Size()>>20)
}
