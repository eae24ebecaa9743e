//go:build linux

package main

import (
	"fmt"
	"time"

	"dogwatch/backend/agent/opencode/opencodetest"
	"dogwatch/backend/e2e/rig"
)

func timed(times int, do func()) (taken samples) {
	for range times {
		began := time.Now()
		do()
		taken = append(taken, time.Since(began))
	}
	return taken
}

func commands(r *run) {
	user := rig.NewUser(r)
	_, size := writeHistory(r, user, largeSessions)
	fmt.Printf("\nWhole commands, beside a store of %s\n", size)
	dogwatch := func(times int, args ...string) samples { return timed(times, func() { user.Run(args...) }) }

	var starts samples
	for range 10 {
		user.Run("stop")
		starts = append(starts, dogwatch(1, "start")...)
	}
	starts.print("start, until the last 24 hours are read", "")
	floor := dogwatch(200, "mute", "--help")
	floor.print("floor: the program's own start", "")
	for _, args := range [][]string{{"list"}, {"status", "--line"}, {"events"}} {
		ours := dogwatch(200, args...)
		ours.print(fmt.Sprint(args), fmt.Sprintf("%.1fx the floor", ours.ratioTo(floor)))
	}
	read := timed(5, func() { r.check(user.Command("wc", "-l", opencodetest.Path(user.Home)).Run()) })
	read.print("floor: wc -l on the store", "")
	scan := dogwatch(5, "scan", "--json")
	scan.print("scan, all history", fmt.Sprintf("%.0fx the floor", scan.ratioTo(read)))
}
