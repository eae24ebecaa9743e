package daemon

import (
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"time"

	"dogwatch/backend/api"
	"dogwatch/backend/session"
	"dogwatch/backend/store"
)

const retryCommit = time.Second

// draft is what a session's new evidence comes to, before it is committed.
type draft struct {
	entry   *entry
	view    session.Session
	verdict session.Verdict
}

// settle judges the sessions whose evidence has changed, commits what follows,
// and only then tells the clients.
func (d *daemon) settle() {
	now := time.Now()
	d.expireMute(now)
	var update api.Update
	var next time.Time
	if d.problems.store = d.commitChanges(now, &update); d.problems.store != nil {
		next = now.Add(retryCommit)
	}
	next = session.Earliest(next, d.watch.MutedUntil, d.retire(now, &update), d.announce(now, &update))
	if status := d.currentStatus(); !reflect.DeepEqual(status, d.status) {
		d.status, update.Status = status, &status
	}
	d.publish(update)

	if d.alarmClock.Stop(); !next.IsZero() {
		d.alarmClock.Reset(time.Until(next))
	}
	close(d.settled)
	d.settled = make(chan struct{})
}

func (d *daemon) commitChanges(now time.Time, update *api.Update) (err error) {
	var batch store.Batch
	var drafts []draft
	defer func() {
		if err != nil { // to be judged again; the guards hold their limits meanwhile
			for _, draft := range drafts {
				draft.entry.stale.Store(true)
			}
		}
	}()
	for _, e := range d.entries {
		if e.starting() || !e.stale.Swap(false) && (e.expires.IsZero() || e.expires.After(now)) {
			continue
		}
		drafts = append(drafts, d.judge(e, now))
		if err := d.addTo(&batch, drafts[len(drafts)-1]); err != nil {
			return err
		}
	}
	if len(batch.Sessions)+len(batch.Events)+len(batch.Removed) > 0 || d.watchDirty {
		d.watch.AliveAt, batch.Watch = now, &d.watch
		if err := d.store.Commit(batch); err != nil {
			return err
		}
	}
	update.Events, d.watchDirty = batch.Events, false
	for _, event := range batch.Events {
		d.entries[event.SessionID].events[event.Key] = event
	}
	for _, draft := range drafts {
		d.adopt(draft, update)
	}
	return nil
}

func (d *daemon) judge(e *entry, now time.Time) draft {
	if e.guard != nil {
		e.Ledger = new(e.guard.Ledger())
	}
	d.supervise(e)
	verdict := session.Judge(e.facts(), d.config.Timing, now)
	return draft{e, e.present(verdict, d.config.Limits), verdict}
}

// addTo adds a session's changed events to the batch, and the session itself
// unless its agent's store will tell the same again.
func (d *daemon) addTo(batch *store.Batch, draft draft) error {
	e := draft.entry
	if err := d.loadEvents(e, draft.verdict.Incidents); err != nil {
		return err
	}
	events := session.Reconcile(draft.view, draft.verdict.Incidents, e.events, d.watch.FirstRun)
	batch.Events = append(batch.Events, events...)
	switch {
	case e.Launch == nil && len(e.Conversations) == 0:
		batch.Removed = append(batch.Removed, e.id)
	case e.Launch != nil || len(events) > 0 || draft.view.State != e.view.State || draft.view.Title != e.view.Title || !slices.Equal(draft.view.Evidence, e.view.Evidence):
		evidence, err := json.Marshal(e.evidence)
		batch.Sessions = append(batch.Sessions, store.Record{View: draft.view, Evidence: evidence})
		return err
	}
	return nil
}

// loadEvents makes sure that an entry knows every event that bears on its incidents.
func (d *daemon) loadEvents(e *entry, incidents []session.Incident) error {
	if e.events == nil {
		unresolved, err := d.store.Unresolved(e.id)
		if err != nil {
			return err
		}
		e.events = map[string]session.Event{}
		e.remember(unresolved)
	}
	for _, incident := range incidents {
		if _, known := e.events[incident.Key]; !known {
			stored, err := d.store.EventByKey(incident.Key)
			if err != nil {
				return err
			}
			e.remember(stored)
		}
	}
	return nil
}

func (e *entry) remember(events []session.Event) {
	for _, event := range events {
		e.events[event.Key] = event
	}
}

// adopt makes a committed draft the entry's state.
func (d *daemon) adopt(draft draft, update *api.Update) {
	e := draft.entry
	maps.DeleteFunc(e.events, func(key string, event session.Event) bool {
		calledFor := slices.ContainsFunc(draft.verdict.Incidents, func(i session.Incident) bool { return i.Key == key })
		return !calledFor && (event.Resolved || event.Severity == session.Log)
	})
	if e.Launch == nil && len(e.Conversations) == 0 {
		delete(d.entries, e.id)
		update.Removed = append(update.Removed, e.id)
		return
	}
	draft.view.ReviewID = e.pendingReview()
	if !reflect.DeepEqual(draft.view, e.view) {
		update.Sessions = append(update.Sessions, draft.view)
	}
	e.view, e.expires = draft.view, draft.verdict.Expires
}

// retire leaves to the store the sessions that are no longer recent, and
// returns when the clock will next change any of the rest.
func (d *daemon) retire(now time.Time, update *api.Update) (next time.Time) {
	for id, e := range d.entries {
		if e.stale.Load() || e.starting() {
			continue
		}
		next = session.Earliest(next, e.expires)
		if e.running() || e.hasOpenEvent() {
			continue
		}
		if until := e.view.UpdatedAt.Add(session.Recent); until.After(now) {
			next = session.Earliest(next, until)
			continue
		}
		e.stopWatch()
		delete(d.entries, id)
		update.Removed = append(update.Removed, id)
		update.Sessions = slices.DeleteFunc(update.Sessions, func(s session.Session) bool { return s.ID == id })
	}
	return next
}
