package supervise

import (
	"fmt"
	"slices"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

const timeout = 15 * time.Minute

// timed runs a script beside a turn on a fake clock, and returns its findings and when they came.
func timed(t *testing.T, quietFor time.Duration, script func(turn *Turn, work *atomic.Int64)) (found []string) {
	synctest.Test(t, func(t *testing.T) {
		turn, began := &Turn{progress: make(chan struct{}, 1)}, time.Now()
		var work atomic.Int64
		go turn.time(t.Context(), quietFor, timeout, func() time.Duration { return time.Duration(work.Load()) }, func(f Finding) {
			found = append(found, fmt.Sprint([]string{"gone", "stalled", "moving"}[f], " at ", time.Since(began)))
		})
		script(turn, &work)
		synctest.Wait()
	})
	return found
}

func working(work *atomic.Int64, length, perSecond time.Duration) {
	time.Sleep(time.Millisecond) // out of step with the looks
	for range length / time.Second {
		work.Add(int64(perSecond))
		time.Sleep(time.Second)
	}
}

func TestTiming(t *testing.T) {
	for name, c := range map[string]struct {
		quietFor time.Duration
		script   func(*Turn, *atomic.Int64)
		want     []string
	}{
		"a stall is reported once": {0, func(*Turn, *atomic.Int64) { time.Sleep(8 * time.Hour) }, []string{"stalled at 15m0s"}},
		"the store grows": {0, func(turn *Turn, _ *atomic.Int64) {
			time.Sleep(14 * time.Minute)
			turn.Progress()
			time.Sleep(time.Hour)
		}, []string{"stalled at 29m0s"}},
		"a long compile":       {0, func(_ *Turn, w *atomic.Int64) { working(w, 2*time.Hour, time.Second) }, nil},
		"an idle server":       {0, func(_ *Turn, w *atomic.Int64) { working(w, time.Hour, 100*time.Microsecond) }, []string{"stalled at 15m0s"}},
		"found quiet":          {time.Hour, func(*Turn, *atomic.Int64) { time.Sleep(time.Minute) }, []string{"stalled at 5s"}},
		"found quiet, at work": {time.Hour, func(_ *Turn, w *atomic.Int64) { working(w, time.Hour, time.Second) }, nil},
		"work after a stall": {0, func(_ *Turn, w *atomic.Int64) {
			time.Sleep(16 * time.Minute)
			working(w, 5*time.Minute, time.Second)
		}, []string{"stalled at 15m0s", "moving at 16m30s"}},
	} {
		if got := timed(t, c.quietFor, c.script); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}
