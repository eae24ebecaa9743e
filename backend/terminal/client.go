package terminal

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"time"

	"dogwatch/backend/ipc"
)

// callTimeout keeps a host that hangs from hanging the daemon.
const callTimeout = 15 * time.Second

// Client calls the host.
type Client struct{ *ipc.Client }

// NewClient returns a client of the host of a state folder.
func NewClient(stateDir string) Client { return Client{ipc.NewClient(Service(stateDir))} }

func post[Out any](c Client, path string, in any) (Out, error) {
	ctx, cancel := context.WithTimeout(context.Background(), callTimeout)
	defer cancel()
	return ipc.Call[Out](ctx, c.Client, http.MethodPost, root+path, in)
}

// Watch makes the caller the host's daemon, and passes it all that the host
// holds, at once and after each change. If the watch ends without a Farewell,
// the host starts a new daemon.
func (c Client) Watch(ctx context.Context, receive func([]Held)) error {
	return ipc.Follow(ctx, c.Client, fmt.Sprintf("%s/watch/%d", root, os.Getpid()), func(all []Held) error {
		receive(all)
		return nil
	})
}

// Farewell says that the daemon is about to stop on purpose.
func (c Client) Farewell() error {
	_, err := post[ipc.None](c, "/farewell", nil)
	return err
}

// Spawn starts a program.
func (c Client) Spawn(spawn Spawn) (Held, error) { return post[Held](c, "/programs", spawn) }

// Program returns the handle of a hosted program.
func (c Client) Program(key string) Handle { return Handle{c, "/programs/" + key + "/"} }

// Handle acts on one hosted program. What needs it running fails with os.ErrProcessDone once it is not.
type Handle struct {
	client Client
	path   string
}

func (h Handle) do(verb string, in any) error {
	_, err := post[ipc.None](h.client, h.path+verb, in)
	if refusal, ok := errors.AsType[*ipc.Error](err); ok && refusal.Status == http.StatusGone {
		return os.ErrProcessDone
	}
	return err
}

// Freeze returns nil once the whole tree is verified to be stopped. An attached terminal shows the notice.
func (h Handle) Freeze(notice string) error { return h.do("freeze", notice) }

// Thaw lets the tree go on.
func (h Handle) Thaw() error { return h.do("thaw", nil) }

// End returns once the tree has ended.
func (h Handle) End() error { return h.do("end", nil) }

// Collect tells the host that the program's exit is stored and can be forgotten.
func (h Handle) Collect() error { return h.do("collect", nil) }

func (h Handle) resize(size Size) error { return h.do("resize", size) }

// write has no timeout: a program may take as long as it likes to read.
func (h Handle) write(ctx context.Context, input []byte) error {
	_, err := ipc.Call[ipc.None](ctx, h.client.Client, http.MethodPost, root+h.path+"input", input)
	return err
}
