package daemon

import (
	"net/http"
	"slices"
	"strings"
	"time"

	"dogwatch/backend/api"
	"dogwatch/backend/ipc"
	"dogwatch/backend/session"
	"dogwatch/backend/store"
)

// views returns the live and recent sessions, the most urgent first.
func (d *daemon) views() []session.Session {
	views, now := make([]session.Session, 0, len(d.entries)), time.Now()
	for _, e := range d.entries {
		if e.view.ID != "" {
			views = append(views, e.view.At(now))
		}
	}
	slices.SortFunc(views, session.CompareUrgency)
	return views
}

// withOld adds the stored sessions with that prefix that are no longer recent.
func (d *daemon) withOld(views []session.Session, prefix string) ([]session.Session, error) {
	records, err := d.store.WithPrefix(prefix)
	slices.SortFunc(records, func(a, b store.Record) int { return b.View.UpdatedAt.Compare(a.View.UpdatedAt) })
	for _, record := range records {
		if d.entries[record.View.ID] == nil {
			views = append(views, record.View)
		}
	}
	return views, err
}

func (d *daemon) Sessions(all bool) ([]session.Session, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if all {
		return d.withOld(d.views(), "")
	}
	return d.views(), nil
}

func (d *daemon) Session(id string) (session.Session, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.find(id)
}

// find takes an id, the id of a hosted agent's conversation, or a unique prefix.
func (d *daemon) find(id string) (session.Session, error) {
	if e := d.holder(id); e != nil && e.view.ID != "" {
		return e.view.At(time.Now()), nil
	}
	recent := slices.DeleteFunc(d.views(), func(s session.Session) bool { return !strings.HasPrefix(s.ID, id) })
	matches, err := d.withOld(recent, id)
	exact := slices.IndexFunc(matches, func(s session.Session) bool { return s.ID == id })
	switch {
	case err != nil:
		return session.Session{}, err
	case exact >= 0:
		return matches[exact], nil
	case len(matches) == 1, len(recent) == 1:
		return matches[0], nil
	case len(matches) == 0:
		return session.Session{}, ipc.Refuse(http.StatusNotFound, "no session %q; `dogwatch list --all` shows them", id)
	}
	return session.Session{}, ipc.Refuse(http.StatusConflict, "%q could be any of %s", id, session.Names(matches))
}

func (d *daemon) Events(filter session.Filter) ([]session.Event, error) {
	if filter.SessionID != "" {
		found, err := d.Session(filter.SessionID)
		if err != nil {
			return nil, err
		}
		filter.SessionID = found.ID
	}
	return d.store.Events(filter)
}

func (d *daemon) Ack(ack api.Ack) (events []session.Event, err error) {
	d.change(func() {
		if events, err = d.toAcknowledge(ack); err != nil {
			return
		}
		for i := range events {
			events[i].Acked = true
		}
		if err = d.store.Commit(store.Batch{Events: events}); err != nil {
			return
		}
		for _, event := range events {
			if e := d.entries[event.SessionID]; e != nil && e.events != nil {
				e.events[event.Key] = event
			}
		}
		d.publish(api.Update{Events: events})
	})
	return events, err
}

func (d *daemon) toAcknowledge(ack api.Ack) ([]session.Event, error) {
	if ack.All {
		return d.store.Events(session.Filter{Unacked: true})
	}
	events := []session.Event{}
	for _, id := range ack.IDs {
		found, err := d.store.EventByID(id)
		if err != nil {
			return nil, err
		} else if len(found) == 0 {
			return nil, ipc.Refuse(http.StatusNotFound, "no event %d; `dogwatch events --unacked` shows the open ones", id)
		}
		events = append(events, found...)
	}
	return events, nil
}
