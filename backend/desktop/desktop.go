// Package desktop joins one subscription to the daemon with the tray, the
// notifications, the review dialog and the window. Each of those follows the
// latest state at its own pace, so none can hold up another.
package desktop

import (
	"context"
	"net"
	"sync"
	"time"

	"dogwatch/backend/api"
	"dogwatch/backend/desktop/dialog"
	"dogwatch/backend/desktop/latest"
	"dogwatch/backend/desktop/notifier"
	"dogwatch/backend/desktop/tray"
	"dogwatch/backend/desktop/view"
)

// stopGrace is how long quitting waits for a part that is stuck, as on a hung notification server.
const stopGrace = 3 * time.Second

// Desktop is the running app.
type Desktop struct {
	client   *api.Client
	launches net.Listener
	release  func()
	tray     *tray.Tray
	notifier notifier.Notifier

	// state is the daemon's, and snapshot is that with what only the app knows.
	state    latest.Value[api.State]
	snapshot latest.Value[Snapshot]
	// actions come from the tray, the notifications and the dialog.
	actions chan view.Action

	life    context.Context
	end     context.CancelFunc
	stopped chan struct{}
	// wails is the context for Wails' runtime, which Serve is given before the page loads.
	wails context.Context
}

// Open claims the state folder's one app, or returns ErrRaised. Call it on the
// main thread, before the main loop runs.
func Open(stateDir string) (*Desktop, error) {
	launches, release, err := claim(stateDir)
	if err != nil {
		return nil, err
	}
	if err := needDisplay(); err != nil {
		release()
		return nil, err
	}
	d := &Desktop{
		client:   api.NewClient(stateDir),
		launches: launches,
		release:  release,
		tray:     tray.Open(),
		actions:  make(chan view.Action, 16),
		stopped:  make(chan struct{}),
	}
	d.life, d.end = context.WithCancel(context.Background())
	d.change(func(s *Snapshot) { s.Starting = true })
	return d, nil
}

// Serve starts the daemon and runs every part until Stop.
func (d *Desktop) Serve(wails context.Context) {
	d.wails = wails
	defer close(d.stopped)
	var parts sync.WaitGroup
	defer parts.Wait()

	parts.Go(d.startDaemon)
	parts.Go(d.subscribe)
	parts.Go(d.serveLaunches)
	parts.Go(d.serveWindow)
	parts.Go(d.serveActions)
	parts.Go(func() { d.tray.Serve(d.life, &d.state, d.submit) })
	parts.Go(func() { d.notifier.Serve(d.life, notifier.NewCenter(wails, d.submit), d.notified) })
	parts.Go(func() {
		dialog.Serve(d.life, &d.state, func(review view.Review) dialog.Dialog { return dialog.Open(wails, review) }, d.submit)
	})
}

func (d *Desktop) subscribe() {
	// It ends only with the app.
	_ = d.client.Subscribe(d.life, true, func(state api.State, update api.Update) error {
		d.change(func(s *Snapshot) { s.receive(state) })
		d.notifier.Tell(state, update.Announce)
		return nil
	})
}

// Stop ends every part. The daemon goes on.
func (d *Desktop) Stop() {
	d.end()
	select {
	case <-d.stopped:
	case <-time.After(stopGrace):
	}
}

// Close gives up what Open took.
func (d *Desktop) Close() {
	d.release()
	d.tray.Close()
}
