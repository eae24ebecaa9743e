package daemon

import (
	"context"
	"iter"
	"log/slog"
	"slices"
	"time"

	"dogwatch/backend/api"
	"dogwatch/backend/session"
	"dogwatch/backend/store"
)

// backlog is how far a subscriber may fall behind. Past that it is dropped,
// and loses nothing: it reconnects, and starts with the whole state.
const backlog = 1024

type subscriber struct {
	updates   chan api.Update
	announcer bool
}

func (d *daemon) Subscribe(ctx context.Context, announcer bool) iter.Seq[api.Update] {
	return func(yield func(api.Update) bool) {
		s := &subscriber{make(chan api.Update, backlog), announcer}
		d.change(func() { d.welcome(s) })
		defer d.change(func() { delete(d.subscribers, s) })
		for {
			select {
			case update, open := <-s.updates:
				if !open || !yield(update) {
					return
				}
			case <-ctx.Done():
				return
			}
		}
	}
}

func (d *daemon) welcome(s *subscriber) {
	alerts, err := d.store.Alerts(api.RecentAlerts)
	if err != nil {
		slog.Error("cannot read the alerts", "error", err)
		close(s.updates) // its client then shows the daemon as unreachable, not all as well
		return
	}
	s.updates <- api.Update{Whole: true, Status: new(d.currentStatus()), Sessions: d.views(), Events: alerts}
	d.subscribers[s] = true
	if !s.announcer {
		return
	}
	// A new app has none of the old one's notifications, so each alarm is due again.
	for _, e := range d.entries {
		for key, event := range e.events {
			if event.Severity == session.Alarm {
				event.AnnouncedAt = time.Time{}
				e.events[key] = event
			}
		}
	}
}

func (d *daemon) publish(update api.Update) {
	if update.Status == nil && len(update.Sessions)+len(update.Removed)+len(update.Events)+len(update.Announce) == 0 {
		return
	}
	for s := range d.subscribers {
		select {
		case s.updates <- update:
		default:
			delete(d.subscribers, s)
			close(s.updates)
		}
	}
}

func (d *daemon) hasAnnouncer() bool {
	for s := range d.subscribers {
		if s.announcer {
			return true
		}
	}
	return false
}

// announce names the events that are due, and returns when the next one is.
func (d *daemon) announce(now time.Time, update *api.Update) (next time.Time) {
	if !d.hasAnnouncer() {
		return next
	}
	var notices []session.Event
	for _, e := range d.entries {
		for key, event := range e.events {
			due, ever := event.Due(d.config.Timing)
			if !ever || d.watch.Muted && event.Severity == session.Alarm {
				continue // an alarm outlasts a mute; a notice is swallowed by it
			}
			if !due.After(now) {
				if !d.watch.Muted {
					update.Announce = append(update.Announce, event.ID)
				}
				event.AnnouncedAt = now
				if e.events[key] = event; event.Severity == session.Notice {
					notices = append(notices, event)
				}
			}
			if due, ever := event.Due(d.config.Timing); ever {
				next = session.Earliest(next, due)
			}
		}
	}
	slices.Sort(update.Announce)
	if len(notices) > 0 {
		if err := d.store.Commit(store.Batch{Events: notices}); err != nil {
			slog.Error("a notice may be announced again after a restart", "error", err)
		}
	}
	return next
}
