package daemon

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"time"

	"dogwatch/backend/agent"
	"dogwatch/backend/api"
	"dogwatch/backend/config"
	"dogwatch/backend/ipc"
	"dogwatch/backend/session"
	"dogwatch/backend/store"
)

const (
	// A location is followed until no client has named it for keepLocation.
	keepLocation  = 30 * 24 * time.Hour
	mostLocations = 100
)

// problems are the daemon's own troubles.
type problems struct{ store, config error }

func (d *daemon) Hello(ctx context.Context, hello api.Hello) (status api.Status, err error) {
	for _, location := range hello.Locations {
		if _, known := d.Agents.Named(location.Agent); !known || !filepath.IsAbs(location.Dir) {
			return status, ipc.Refuse(http.StatusBadRequest, "cannot follow %q stores in %q", location.Agent, location.Dir)
		}
	}
	checked := config.Default()
	if err := checked.Set(hello.Settings...); err != nil {
		return status, ipc.Refuse(http.StatusBadRequest, "%v", err)
	}
	d.change(func() {
		for _, value := range checked.Shared(config.FromFile, config.FromEnv, config.FromFlag) {
			d.overrides = append(slices.DeleteFunc(d.overrides, func(old config.Value) bool { return old.Key == value.Key }), value)
		}
		d.reloadConfig()
		for _, location := range hello.Locations {
			d.rememberLocation(location)
		}
	})
	d.catchUp(ctx, hello.Locations...)
	return d.Status(), nil
}

// reloadConfig keeps the old config if the file has gone bad.
func (d *daemon) reloadConfig() {
	loaded, err := config.Load(d.Paths.File, false, func(string) string { return "" })
	if d.problems.config = err; err != nil {
		loaded = d.config
	}
	_ = loaded.Set(d.overrides...) // Hello has checked them
	if loaded.Timing != d.config.Timing || loaded.Limits != d.config.Limits {
		for _, e := range d.entries {
			e.stale.Store(true)
		}
	}
	d.config = loaded
}

func (d *daemon) rememberLocation(location agent.Location) {
	known := d.watch.Locations
	if index := slices.IndexFunc(known, func(l store.Location) bool { return l.Location == location }); index >= 0 {
		if time.Since(known[index].NamedAt) < session.Recent {
			return
		}
		known = slices.Delete(known, index, index+1)
	}
	known = append(known, store.Location{Location: location, NamedAt: time.Now()})
	d.watch.Locations, d.watchDirty = known[max(len(known)-mostLocations, 0):], true
}

// locations returns where clients have said that stores are.
func (d *daemon) locations() (locations []agent.Location) {
	d.mu.Lock()
	defer d.mu.Unlock()
	for _, location := range d.watch.Locations {
		if time.Since(location.NamedAt) < keepLocation {
			locations = append(locations, location.Location)
		}
	}
	return locations
}

func (d *daemon) Status() api.Status {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.currentStatus()
}

func (d *daemon) currentStatus() api.Status {
	status := api.Status{
		PID: os.Getpid(), Muted: d.watch.Muted, MutedUntil: d.watch.MutedUntil,
		Problems: []string{}, Overrides: append([]config.Value{}, d.overrides...),
	}
	report := func(format string, err error) {
		if err != nil {
			status.Problems = append(status.Problems, session.Plain(fmt.Sprintf(format, err)))
		}
	}
	var polled error
	status.Sources, polled = d.follower.Sources()
	for _, source := range agent.Broken(status.Sources) {
		status.Problems = append(status.Problems, source.Describe())
	}
	report("Agents' stores are checked only every few seconds: %v", polled)
	report("Nothing new can be recorded, though limits still hold: %v", d.problems.store)
	report("The config is wrong, so the last good one stays in force: %v", d.problems.config)
	return status
}

func (d *daemon) Mute(mute api.Mute) (api.Status, error) {
	var until time.Time
	if mute.Seconds < 0 || mute.Seconds > config.MaxDuration.Seconds() {
		return api.Status{}, ipc.Refuse(http.StatusBadRequest, "cannot mute for %g seconds", mute.Seconds)
	} else if mute.Seconds > 0 {
		until = time.Now().Add(time.Duration(mute.Seconds * float64(time.Second))).UTC()
	}
	return d.setMute(true, until), nil
}

func (d *daemon) Unmute() (api.Status, error) { return d.setMute(false, time.Time{}), nil }

func (d *daemon) setMute(muted bool, until time.Time) api.Status {
	d.change(func() { d.watch.Muted, d.watch.MutedUntil, d.watchDirty = muted, until, true })
	return d.Status()
}

func (d *daemon) expireMute(now time.Time) {
	if until := d.watch.MutedUntil; !until.IsZero() && !until.After(now) {
		d.watch.Muted, d.watch.MutedUntil, d.watchDirty = false, time.Time{}, true
	}
}
