package ipc

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
)

// Client calls one service.
type Client struct {
	Service
	transport *http.Transport
}

// NewClient returns a client that connects when it is first used.
func NewClient(service Service) *Client {
	return &Client{service, &http.Transport{
		DialContext:        func(ctx context.Context, _, _ string) (net.Conn, error) { return service.dial(ctx) },
		DisableCompression: true,
	}}
}

// Open sends a request and returns the reply's body, which the caller closes.
func (c *Client) Open(ctx context.Context, method, path string, body io.Reader) (io.ReadCloser, error) {
	request, err := http.NewRequestWithContext(ctx, method, "http://dogwatch"+path, body)
	if err != nil {
		return nil, err
	}
	reply, err := c.transport.RoundTrip(request)
	switch {
	case ctx.Err() != nil && err != nil:
		return nil, ctx.Err()
	case err != nil:
		return nil, awayError{c.Name, err}
	case reply.StatusCode == http.StatusOK:
		return reply.Body, nil
	}
	defer reply.Body.Close()
	refusal := &Error{Status: reply.StatusCode}
	if json.NewDecoder(reply.Body).Decode(refusal) != nil {
		refusal.Message = fmt.Sprintf("the running %s does not know this request, and may be of another version; restart it with `dogwatch stop`", c.Name)
	}
	return nil, refusal
}

type awayError struct {
	name  string
	cause error
}

func (e awayError) Error() string   { return fmt.Sprintf("the %s is %v", e.name, ErrAway) }
func (e awayError) Unwrap() []error { return []error{ErrAway, e.cause} }

// Call sends in as JSON, unless it is nil, and decodes the reply.
func Call[Out any](ctx context.Context, c *Client, method, path string, in any) (out Out, err error) {
	var request io.Reader
	if in != nil {
		encoded, err := json.Marshal(in)
		if err != nil {
			return out, err
		}
		request = bytes.NewReader(encoded)
	}
	body, err := c.Open(ctx, method, path, request)
	if err != nil {
		return out, err
	}
	defer body.Close()
	reply, err := io.ReadAll(body)
	if err != nil {
		return out, awayError{c.Name, err}
	}
	return out, json.Unmarshal(reply, &out)
}

// Follow passes each message of a stream to receive, until the stream ends,
// the context does or receive fails. It always returns an error.
func Follow[Message any](ctx context.Context, c *Client, path string, receive func(Message) error) error {
	body, err := c.Open(ctx, http.MethodGet, path, nil)
	if err != nil {
		return err
	}
	defer body.Close()
	for decoder := json.NewDecoder(body); ; {
		var message Message
		if err := decoder.Decode(&message); ctx.Err() != nil {
			return ctx.Err()
		} else if err != nil {
			return awayError{c.Name, err}
		}
		if err := receive(message); err != nil {
			return err
		}
	}
}
