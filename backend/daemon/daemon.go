// Package daemon joins the parts: sources observe, the rules decide, the store
// commits, and clients are told. It is the only package that knows them all.
package daemon

import (
	"context"
	"errors"
	"path/filepath"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"dogwatch/backend/agent"
	"dogwatch/backend/api"
	"dogwatch/backend/config"
	"dogwatch/backend/ipc"
	"dogwatch/backend/session"
	"dogwatch/backend/store"
	"dogwatch/backend/terminal"
)

const (
	// gatherFor lets a burst of file changes share one commit.
	gatherFor = 20 * time.Millisecond
	// readyWithin bounds how long a client waits for a large store's first reading.
	readyWithin = 3 * time.Second
)

// Options says where and as what the daemon runs.
type Options struct {
	Paths  config.Paths
	Agents agent.Set
	// Program is the executable that runs the terminal host.
	Program string
}

type daemon struct {
	Options
	store    *store.Store
	follower *agent.Follower
	host     terminal.Client
	stop     context.CancelFunc
	// wake asks for a settling; hostStarted, for a link to the host.
	wake, hostStarted signal
	// adopted is closed once the programs that were hosted before us are guarded again.
	adopted chan struct{}

	mu          sync.Mutex
	entries     map[string]*entry // by session id
	watch       store.Watch
	watchDirty  bool
	config      config.Config
	overrides   []config.Value
	problems    problems
	status      api.Status // as last published
	subscribers map[*subscriber]bool
	settled     chan struct{} // closed and replaced after each settling
	alarmClock  *time.Timer
	// While stopping it starts no program, and once leaving, no watch.
	stopping, leaving bool
}

// signal wakes a goroutine, and never blocks its sender.
type signal chan struct{}

func (s signal) send() {
	select {
	case s <- struct{}{}:
	default:
	}
}

// Serve runs the daemon until it is told to stop or the context ends. It fails
// with ipc.ErrRunning if there is one already.
func Serve(ctx context.Context, options Options) (err error) {
	claim, err := api.Daemon(options.Paths.State).Claim()
	if err != nil {
		return err
	}
	defer claim.Release()
	d := &daemon{
		Options: options, host: terminal.NewClient(options.Paths.State), config: config.Default(),
		wake: make(signal, 1), hostStarted: make(signal, 1), settled: make(chan struct{}), adopted: make(chan struct{}),
		entries: map[string]*entry{}, subscribers: map[*subscriber]bool{},
	}
	if d.store, err = store.Open(filepath.Join(options.Paths.State, "dogwatch.db")); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, d.store.Close()) }()
	if err := d.restore(); err != nil {
		return err
	}
	// Only now, so that a client's start fails with the reason if the store is unusable.
	listener, err := claim.Listen()
	if err != nil {
		return err
	}

	ctx, d.stop = context.WithCancel(ctx)
	defer d.stop()
	// The link outlasts the rest, to say farewell.
	linked, unlink := context.WithCancel(context.WithoutCancel(ctx))
	var link sync.WaitGroup
	link.Go(func() { d.linkHost(linked, sync.OnceFunc(func() { close(d.adopted) })) })
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error { return d.follower.Serve(ctx) })
	group.Go(func() error { return d.settleOnWake(ctx) })
	group.Go(func() error {
		<-d.adopted // before the stores, whose conversations may be hosted programs'
		d.catchUp(ctx, d.locations()...)
		return ipc.Serve(ctx, listener, api.Handler(d))
	})
	err = group.Wait()

	d.leave(func() {
		unlink()
		link.Wait()
	})
	return err
}

// restore takes up the watch where the last daemon left it.
func (d *daemon) restore() (err error) {
	if d.watch, err = d.store.Watch(); err != nil {
		return err
	}
	now := time.Now()
	since := now.Add(-session.Recent)
	records, err := d.store.Current(since)
	if err != nil {
		return err
	}
	for _, record := range records {
		e, err := restoreEntry(record)
		if err != nil {
			return err
		}
		d.entries[e.id] = e
	}
	if d.watch.FirstRun.IsZero() {
		d.watch.FirstRun = now.Truncate(time.Millisecond) // as agents round their times
	} else if d.watch.AliveAt.Before(since) {
		since = d.watch.AliveAt // what failed in our absence is still news
	}
	d.watchDirty = true
	d.follower = agent.NewFollower(d.Agents, since, d.observe)
	d.alarmClock = time.AfterFunc(0, d.wake.send)
	d.reloadConfig()
	return nil
}

func (d *daemon) settleOnWake(ctx context.Context) error {
	for {
		select {
		case <-d.wake:
			d.change(func() {})
			time.Sleep(gatherFor)
		case <-ctx.Done():
			return nil
		}
	}
}

// change makes a change under the lock and settles its consequences.
func (d *daemon) change(apply func()) {
	d.mu.Lock()
	defer d.mu.Unlock()
	apply()
	d.settle()
}

// await returns once the condition, which is tested under the lock, holds.
func (d *daemon) await(ctx context.Context, holds func() bool) error {
	for {
		d.mu.Lock()
		done, settled := holds(), d.settled
		d.mu.Unlock()
		if done {
			return nil
		}
		select {
		case <-settled:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

func (d *daemon) catchUp(ctx context.Context, further ...agent.Location) {
	ctx, cancel := context.WithTimeout(ctx, readyWithin)
	defer cancel()
	d.follower.CatchUp(ctx, further...)
}
