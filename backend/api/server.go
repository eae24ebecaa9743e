package api

import (
	"context"
	"iter"
	"net/http"

	"dogwatch/backend/ipc"
	"dogwatch/backend/session"
)

const root = "/api/v1"

// Backend answers the API. Client documents each call.
type Backend interface {
	Hello(context.Context, Hello) (Status, error)
	Status() Status
	Sessions(all bool) ([]session.Session, error)
	Session(id string) (session.Session, error)
	Run(context.Context, Run) (Started, error)
	Review(id string, review Review) (session.Session, error)
	Kill(ctx context.Context, id string, kill Kill) (session.Session, error)
	Events(session.Filter) ([]session.Event, error)
	Ack(Ack) ([]session.Event, error)
	Mute(Mute) (Status, error)
	Unmute() (Status, error)
	Stop(context.Context, Stop) error
	Subscribe(ctx context.Context, announcer bool) iter.Seq[Update]
}

// Handler serves the API's routes.
func Handler(b Backend) http.Handler {
	mux := http.NewServeMux()
	route := func(method, path string, handler http.HandlerFunc) { mux.Handle(method+" "+root+path, handler) }

	route("POST", "/hello", ipc.Handle(func(r *http.Request, hello Hello) (Status, error) {
		return b.Hello(r.Context(), hello)
	}))
	route("GET", "/status", ipc.Handle(func(*http.Request, ipc.None) (Status, error) {
		return b.Status(), nil
	}))
	route("GET", "/sessions", ipc.Handle(func(r *http.Request, _ ipc.None) ([]session.Session, error) {
		return b.Sessions(r.URL.Query().Has("all"))
	}))
	route("POST", "/sessions", ipc.Handle(func(r *http.Request, run Run) (Started, error) {
		return b.Run(r.Context(), run)
	}))
	route("GET", "/sessions/{id}", ipc.Handle(func(r *http.Request, _ ipc.None) (session.Session, error) {
		return b.Session(r.PathValue("id"))
	}))
	route("POST", "/sessions/{id}/review", ipc.Handle(func(r *http.Request, review Review) (session.Session, error) {
		return b.Review(r.PathValue("id"), review)
	}))
	route("POST", "/sessions/{id}/kill", ipc.Handle(func(r *http.Request, kill Kill) (session.Session, error) {
		return b.Kill(r.Context(), r.PathValue("id"), kill)
	}))
	route("GET", "/events", ipc.Handle(func(r *http.Request, _ ipc.None) ([]session.Event, error) {
		filter, err := decodeFilter(r.URL.Query())
		if err != nil {
			return nil, err
		}
		return b.Events(filter)
	}))
	route("POST", "/events/ack", ipc.Handle(func(_ *http.Request, ack Ack) ([]session.Event, error) {
		return b.Ack(ack)
	}))
	route("POST", "/mute", ipc.Handle(func(_ *http.Request, mute Mute) (Status, error) {
		return b.Mute(mute)
	}))
	route("DELETE", "/mute", ipc.Handle(func(*http.Request, ipc.None) (Status, error) {
		return b.Unmute()
	}))
	route("POST", "/stop", ipc.Handle(func(r *http.Request, stop Stop) (ipc.None, error) {
		return ipc.None{}, b.Stop(r.Context(), stop)
	}))
	route("GET", "/subscribe", func(w http.ResponseWriter, r *http.Request) {
		ipc.Stream(w, b.Subscribe(r.Context(), r.URL.Query().Has("announcer")))
	})
	return mux
}
