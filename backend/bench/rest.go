//go:build linux

package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"dogwatch/backend/e2e/rig"
	"dogwatch/backend/process"
)

func atRest(r *run) {
	const sessions, length = 10, time.Minute // a whole minute, to take in the one commit of the clocks
	user := rig.NewUser(r)
	_, size := writeHistory(r, user, largeSessions)
	for range sessions {
		user.Run("run", "-d", "--", "sleep", "600")
	}
	status, err := user.Client.Status(context.Background())
	r.check(err)
	hosted, err := user.Client.Sessions(context.Background(), false)
	r.check(err)
	table, err := process.Table()
	r.check(err)
	host := table[slices.IndexFunc(table, func(p process.Info) bool { return p.PID == *hosted[0].PID })].Parent

	time.Sleep(5 * time.Second)
	before := cpuTime(status.PID) + cpuTime(host)
	time.Sleep(length)
	used := cpuTime(status.PID) + cpuTime(host) - before
	fmt.Printf("\nAt rest for %s, with %d quiet hosted sessions and a store of %s\n  daemon and host: %.4f%% of a core, %.1f MB (PSS)\n",
		length, sessions, size, 100*used.Seconds()/length.Seconds(), float64(kilobytes(status.PID)+kilobytes(host))/1024)
}

func cpuTime(pid int) (total time.Duration) {
	threads, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/schedstat", pid))
	for _, thread := range threads {
		content, _ := os.ReadFile(thread)
		var nanoseconds int64
		_, _ = fmt.Sscan(string(content), &nanoseconds)
		total += time.Duration(nanoseconds)
	}
	return total
}

func kilobytes(pid int) (pss int) {
	content, _ := os.ReadFile(fmt.Sprintf("/proc/%d/smaps_rollup", pid))
	_, rest, _ := strings.Cut(string(content), "Pss:")
	_, _ = fmt.Sscan(rest, &pss)
	return pss
}
