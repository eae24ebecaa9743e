//go:build linux

package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"dogwatch/backend/e2e/rig"
	"dogwatch/backend/session"
)

func freezeLatency(r *run) {
	fmt.Println("\nFrom the change that trips a limit to the review at a subscriber, which follows the verified freeze")
	for _, files := range []int{0, 100_000} {
		user := rig.NewUser(r)
		for i := range files {
			dir := filepath.Join(user.Project, fmt.Sprint(i/1000), fmt.Sprint(i/20))
			r.check(os.MkdirAll(dir, 0o755))
			r.check(os.WriteFile(filepath.Join(dir, fmt.Sprint(i)), nil, 0o644))
		}
		user.Run("start")
		began := time.Now()
		user.Run("run", "-d", "--max-mutations", "1", "-c", "sleep 600 & setsid sh -c 'sleep 600 & wait' & wait")
		guarding := time.Since(began)
		ctx, stop := context.WithCancel(context.Background())
		reviews := subscribe(ctx, user, session.KindReview)

		var ours samples
		for i := range 100 {
			time.Sleep(50 * time.Millisecond)
			began := time.Now()
			r.check(os.WriteFile(filepath.Join(user.Project, fmt.Sprint("new", i)), nil, 0o644))
			ours = append(ours, (<-reviews).Sub(began))
			user.Run("review")
		}
		stop()
		user.Run("stop", "--all")
		ours.print(fmt.Sprintf("Dogwatch, 4 processes, %d files", files), fmt.Sprintf("`run -d` took %d ms", guarding.Milliseconds()))
	}
}
