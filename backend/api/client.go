package api

import (
	"context"
	"net/http"
	"net/url"
	"time"

	"dogwatch/backend/ipc"
	"dogwatch/backend/session"
)

// reconnectEvery is how often a subscriber looks for a daemon that is away.
const reconnectEvery = 250 * time.Millisecond

// Daemon names the daemon of a state folder.
func Daemon(stateDir string) ipc.Service { return ipc.Service{Dir: stateDir, Name: "daemon"} }

// Client calls the daemon. No call starts it; those that find it away fail with ipc.ErrAway.
type Client struct{ link *ipc.Client }

// NewClient returns a client of the daemon of a state folder.
func NewClient(stateDir string) *Client { return &Client{ipc.NewClient(Daemon(stateDir))} }

func sessionPath(id string) string { return root + "/sessions/" + url.PathEscape(id) }

// Hello returns once the stores that it names have been read.
func (c *Client) Hello(ctx context.Context, hello Hello) (Status, error) {
	return ipc.Call[Status](ctx, c.link, http.MethodPost, root+"/hello", hello)
}

// Status returns the state of the watch.
func (c *Client) Status(ctx context.Context) (Status, error) {
	return ipc.Call[Status](ctx, c.link, http.MethodGet, root+"/status", nil)
}

// Sessions returns the live and recent sessions, or with all, old ones too.
func (c *Client) Sessions(ctx context.Context, all bool) ([]session.Session, error) {
	path := root + "/sessions"
	if all {
		path += "?all"
	}
	return ipc.Call[[]session.Session](ctx, c.link, http.MethodGet, path, nil)
}

// Session finds a session by its id or a unique prefix of it.
func (c *Client) Session(ctx context.Context, id string) (session.Session, error) {
	return ipc.Call[session.Session](ctx, c.link, http.MethodGet, sessionPath(id), nil)
}

// Run hosts a program and returns once it is guarded.
func (c *Client) Run(ctx context.Context, run Run) (Started, error) {
	return ipc.Call[Started](ctx, c.link, http.MethodPost, root+"/sessions", run)
}

// Review resets a session's gauges and lets it go on.
func (c *Client) Review(ctx context.Context, id string, review Review) (session.Session, error) {
	return ipc.Call[session.Session](ctx, c.link, http.MethodPost, sessionPath(id)+"/review", review)
}

// Kill returns once the session's processes have ended.
func (c *Client) Kill(ctx context.Context, id string, kill Kill) (session.Session, error) {
	return ipc.Call[session.Session](ctx, c.link, http.MethodPost, sessionPath(id)+"/kill", kill)
}

// Events returns the timeline, oldest first.
func (c *Client) Events(ctx context.Context, filter session.Filter) ([]session.Event, error) {
	return ipc.Call[[]session.Event](ctx, c.link, http.MethodGet, root+"/events?"+encodeFilter(filter), nil)
}

// Ack returns the events as acknowledged.
func (c *Client) Ack(ctx context.Context, ack Ack) ([]session.Event, error) {
	return ipc.Call[[]session.Event](ctx, c.link, http.MethodPost, root+"/events/ack", ack)
}

// Mute silences announcements. Alarms still count in the tray.
func (c *Client) Mute(ctx context.Context, mute Mute) (Status, error) {
	return ipc.Call[Status](ctx, c.link, http.MethodPost, root+"/mute", mute)
}

// Unmute ends a mute.
func (c *Client) Unmute(ctx context.Context) (Status, error) {
	return ipc.Call[Status](ctx, c.link, http.MethodDelete, root+"/mute", nil)
}

// Stop returns once the daemon has gone.
func (c *Client) Stop(ctx context.Context, stop Stop) error {
	if _, err := ipc.Call[ipc.None](ctx, c.link, http.MethodPost, root+"/stop", stop); err != nil {
		return err
	}
	return c.link.AwaitExit(ctx)
}

// Subscribe calls receive with the state and the update that led to it, until
// the context ends or receive fails. It reconnects by itself; in between, the
// state is not Connected. An announcer is a subscriber that shows notifications:
// an event counts as announced only once one has been told.
func (c *Client) Subscribe(ctx context.Context, announcer bool, receive func(State, Update) error) error {
	path := root + "/subscribe"
	if announcer {
		path += "?announcer"
	}
	for firstTry := true; ; firstTry = false {
		var state State
		var stopped error
		_ = ipc.Follow(ctx, c.link, path, func(update Update) error {
			state = state.Apply(update)
			stopped = receive(state, update)
			return stopped
		})
		if stopped == nil && ctx.Err() == nil && (state.Connected || firstTry) {
			stopped = receive(State{}.Apply(Update{}), Update{})
		}
		if stopped != nil {
			return stopped
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(reconnectEvery):
		}
	}
}
