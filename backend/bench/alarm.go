//go:build linux

package main

import (
	"context"
	"database/sql"
	"fmt"
	"math/rand/v2"
	"sync"
	"time"

	"github.com/fsnotify/fsnotify"

	"dogwatch/backend/agent/opencode/opencodetest"
	"dogwatch/backend/api"
	"dogwatch/backend/e2e/rig"
	"dogwatch/backend/session"
	"dogwatch/backend/sqlitefile"
)

const (
	failures = 300
	// peerInterval is the pace of the polling watchdog that Dogwatch replaces.
	peerInterval = 4 * time.Second
)

func alarmLatency(r *run) {
	fmt.Println("\nFrom the commit of the deciding row to the event at a subscriber")
	for _, sessions := range []int{10, largeSessions} {
		user := rig.NewUser(r)
		store, size := writeHistory(r, user, sessions)
		user.Run("start")
		ctx, stop := context.WithCancel(context.Background())
		alarms := subscribe(ctx, user, session.KindInterrupted)
		peer := startPoller(ctx, r, opencodetest.Path(user.Home))

		var ours samples
		pauses := rand.New(rand.NewPCG(1, 1))
		for i := range failures {
			step := store.Session(fmt.Sprint("new", i), "New work", user.Project).Prompt().Step()
			time.Sleep(time.Duration(pauses.Int64N(int64(80 * time.Millisecond))))
			began := time.Now() // before the write, so the commit itself is counted against us
			step.Fail(500)
			ours = append(ours, (<-alarms).Sub(began))
			peer.expect(step.ID, began)
		}
		polled := peer.wait()
		stop()
		user.Run("stop")
		floor := commitToFileEvent(r, store, user)

		ours.print("Dogwatch, "+size, fmt.Sprintf("%.0fx the floor, %.0fx as fast as the peer", ours.ratioTo(floor), polled.ratioTo(ours)))
		polled.print("peer: a query every 4 s", "")
		floor.print("floor: the commit and its file event", "")
		r.target("median 50 ms, p99 100 ms, and 40x as fast as the peer",
			ours.at(0.5) <= 50*time.Millisecond && ours.at(0.99) <= 100*time.Millisecond && polled.ratioTo(ours) >= 40)
	}
}

// subscribe returns the times at which new events of one kind arrive.
func subscribe(ctx context.Context, user *rig.User, kind session.Kind) <-chan time.Time {
	arrivals, connected := make(chan time.Time, 1), make(chan struct{})
	ready := sync.OnceFunc(func() { close(connected) })
	var last int64
	go user.Client.Subscribe(ctx, true, func(_ api.State, update api.Update) error { //nolint:errcheck // it ends with ctx
		ready()
		for _, event := range update.Events {
			if event.Kind == kind && event.ID > last {
				last = event.ID
				arrivals <- time.Now()
			}
		}
		return nil
	})
	<-connected
	return arrivals
}

// poller finds the same failures by asking the database at intervals.
type poller struct {
	mu      sync.Mutex
	pending map[string]time.Time
	found   samples
}

func startPoller(ctx context.Context, r *run, path string) *poller {
	p := &poller{pending: map[string]time.Time{}}
	db, err := sql.Open("sqlite", sqlitefile.URI(path, "mode=ro"))
	r.check(err)
	go func() {
		defer db.Close() //nolint:errcheck // only read
		for range time.Tick(peerInterval) {
			if ctx.Err() != nil {
				return
			}
			p.mu.Lock()
			for id, began := range p.pending {
				if db.QueryRow(`SELECT 1 FROM message WHERE session_id = ? AND data ->> 'error' IS NOT NULL`, id).Scan(new(int)) == nil {
					p.found = append(p.found, time.Since(began))
					delete(p.pending, id)
				}
			}
			p.mu.Unlock()
		}
	}()
	return p
}

func (p *poller) expect(id string, began time.Time) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.pending[id] = began
}

func (p *poller) wait() samples {
	time.Sleep(peerInterval + time.Second)
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.found
}

func commitToFileEvent(r *run, store *opencodetest.Store, user *rig.User) (floor samples) {
	conversation := store.Session("floor", "Floor", user.Project)
	for range 100 {
		step := conversation.Step()
		watcher, err := fsnotify.NewWatcher()
		r.check(err)
		r.check(watcher.Add(opencodetest.Path(user.Home) + "-wal"))
		time.Sleep(10 * time.Millisecond)
		began := time.Now()
		step.Fail(500)
		<-watcher.Events
		floor = append(floor, time.Since(began))
		r.check(watcher.Close())
	}
	return floor
}
