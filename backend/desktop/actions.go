package desktop

import (
	"fmt"
	"sync"

	"github.com/wailsapp/wails/v2/pkg/runtime"

	"dogwatch/backend/api"
	"dogwatch/backend/desktop/view"
)

// Do carries out an action, whichever part of the app it came from.
func (d *Desktop) Do(action view.Action) (err error) {
	if action.Verb.Decides() && action.EventID == 0 {
		// The daemon would take that for an order that answers no review.
		return fmt.Errorf("%s needs the id of a review", action.Verb)
	}
	ack := api.Ack{IDs: []int64{action.EventID}}
	switch action.Verb {
	case view.Open:
		d.raise(Visit{})
	case view.OpenReview:
		d.raise(Visit{ReviewID: action.EventID})
		// Its dialog and reminders would cover what the user has come to read.
		_, err = d.client.Ack(d.life, ack)
	case view.Ack:
		_, err = d.client.Ack(d.life, ack)
	case view.AckAll:
		_, err = d.client.Ack(d.life, api.Ack{All: true})
	case view.Approve:
		_, err = d.client.Review(d.life, action.SessionID, api.Review{ReviewID: action.EventID})
	case view.StopAgent:
		_, err = d.client.Kill(d.life, action.SessionID, api.Kill{ReviewID: action.EventID})
	case view.Mute:
		_, err = d.client.Mute(d.life, api.Mute{Seconds: action.Seconds})
	case view.Unmute:
		_, err = d.client.Unmute(d.life)
	case view.Start:
		d.startDaemon()
	case view.Quit:
		go runtime.Quit(d.wails) // it calls Stop, which waits for this action
	default:
		err = fmt.Errorf("unknown action %q", action.Verb)
	}
	return err
}

// submit takes an action from a part that cannot wait for it or show its failure.
func (d *Desktop) submit(action view.Action) {
	select {
	case d.actions <- action:
	case <-d.life.Done():
	}
}

// serveActions runs them side by side, as stopping an agent can take seconds.
func (d *Desktop) serveActions() {
	var running sync.WaitGroup
	defer running.Wait()
	for {
		select {
		case <-d.life.Done():
			return
		case action := <-d.actions:
			running.Go(func() {
				if err := d.Do(action); err != nil && d.life.Err() == nil {
					d.raise(Visit{Refusal: err.Error()})
				}
			})
		}
	}
}
