package ipc

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"net"
	"net/http"
	"time"
)

// maxRequestBytes leaves room for the largest command line and environment.
const maxRequestBytes = 8 << 20

// Error is a refusal, with the HTTP status that carries it.
type Error struct {
	Status  int    `json:"-"`
	Message string `json:"error"`
}

func (e *Error) Error() string { return e.Message }

// Refuse returns an Error.
func Refuse(status int, format string, args ...any) error {
	return &Error{status, fmt.Sprintf(format, args...)}
}

// None stands for a request or a reply with no content.
type None struct{}

// Serve answers requests until the context ends, which also ends all streams.
func Serve(ctx context.Context, listener net.Listener, handler http.Handler) error {
	server := &http.Server{
		Handler:           handler,
		BaseContext:       func(net.Listener) context.Context { return ctx },
		ReadHeaderTimeout: 10 * time.Second,
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	// Replies under way may finish; a client that has stopped reading may not hold us.
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Second)
	defer cancel()
	if server.Shutdown(grace) != nil {
		return server.Close()
	}
	return nil
}

// Handle makes a handler of a function from a JSON request to a JSON reply.
func Handle[In, Out any](answer func(*http.Request, In) (Out, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var in In
		err := json.NewDecoder(http.MaxBytesReader(w, r.Body, maxRequestBytes)).Decode(&in)
		if err != nil && !errors.Is(err, io.EOF) {
			Fail(w, Refuse(http.StatusBadRequest, "bad request: %v", err))
			return
		}
		out, err := answer(r, in)
		if err != nil {
			Fail(w, err)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(out) // a client that has left needs no reply
	}
}

// Fail replies with an error.
func Fail(w http.ResponseWriter, err error) {
	status := http.StatusInternalServerError
	if refusal, ok := errors.AsType[*Error](err); ok {
		status = refusal.Status
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(Error{Message: err.Error()})
}

// Stream replies with one JSON object a line, until messages or the client ends.
func Stream[Message any](w http.ResponseWriter, messages iter.Seq[Message]) {
	w.Header().Set("Content-Type", "application/x-ndjson")
	encoder, flusher := json.NewEncoder(w), http.NewResponseController(w)
	for message := range messages {
		if encoder.Encode(message) != nil || flusher.Flush() != nil {
			return
		}
	}
}
