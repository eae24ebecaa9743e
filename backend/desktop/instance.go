package desktop

import (
	"context"
	"errors"
	"fmt"
	"log"
	"net"
	"net/http"
	"time"

	"dogwatch/backend/ipc"
)

// ErrRaised says that the app was running already, and has shown its window.
var ErrRaised = errors.New("the app is already running")

const (
	raisePath    = "/raise"
	claimTimeout = 20 * time.Second
)

// claim makes this the state folder's one app, or raises the one that is.
// Wails' own lock would allow one for the whole desktop, and fail the second.
func claim(stateDir string) (launches net.Listener, release func(), err error) {
	ctx, cancel := context.WithTimeout(context.Background(), claimTimeout)
	defer cancel()
	app := ipc.Service{Dir: stateDir, Name: "app"}
	for {
		if launches, release, err = app.Listen(); !errors.Is(err, ipc.ErrRunning) {
			return launches, release, err
		}
		_, err = ipc.Call[ipc.None](ctx, ipc.NewClient(app), http.MethodPost, raisePath, nil)
		if err == nil {
			return nil, nil, ErrRaised
		}
		if !errors.Is(err, ipc.ErrAway) {
			return nil, nil, fmt.Errorf("the app is already running, but does not answer: %w", err)
		}
		time.Sleep(50 * time.Millisecond) // it is just starting, or just quitting
	}
}

func (d *Desktop) serveLaunches() {
	routes := http.NewServeMux()
	routes.Handle("POST "+raisePath, ipc.Handle(func(*http.Request, ipc.None) (ipc.None, error) {
		d.raise(Visit{})
		return ipc.None{}, nil
	}))
	if err := ipc.Serve(d.life, d.launches, routes); err != nil {
		log.Printf("a second launch will not raise this window: %v", err)
	}
}
