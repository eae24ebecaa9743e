// Package ipc is how Dogwatch's processes find, start and call each other:
// HTTP and JSON on sockets that only the user can open.
package ipc

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
)

// ErrRunning is returned when another process holds the name.
var ErrRunning = errors.New("already running")

// ErrAway marks a call that failed because nothing answered.
var ErrAway = errors.New("not running")

// Service names a process of which one runs for each state folder.
type Service struct {
	Dir  string
	Name string
}

func (s Service) file(suffix string) string { return filepath.Join(s.Dir, s.Name+suffix) }

// LogPath is the file that takes the service's standard error.
func (s Service) LogPath() string { return s.file(".log") }

func (s Service) makeDir() error {
	if err := os.MkdirAll(s.Dir, 0o700); err != nil {
		return fmt.Errorf("cannot make the state folder: %w", err)
	}
	return nil
}

// Claim is one process's hold on a service's name. It lasts until it is
// released or the process ends, so a crash leaves nothing to clean up.
type Claim struct {
	service Service
	lock    *flock.Flock
	socket  *net.UnixListener
}

// Claim takes the service's name.
func (s Service) Claim() (*Claim, error) {
	if err := s.makeDir(); err != nil {
		return nil, err
	}
	lock := flock.New(s.file(".lock"))
	if held, err := lock.TryLock(); err != nil {
		return nil, fmt.Errorf("cannot lock the state folder: %w", err)
	} else if !held {
		return nil, fmt.Errorf("the %s is %w", s.Name, ErrRunning)
	}
	return &Claim{service: s, lock: lock}, nil
}

// Listen opens the service's socket, from when on it counts as running.
func (c *Claim) Listen() (net.Listener, error) {
	path := c.service.file(".sock")
	_ = os.Remove(path) // left by a crash, if it is there
	err := withShortPath(path, func(short string) (err error) {
		c.socket, err = net.ListenUnix("unix", &net.UnixAddr{Name: short, Net: "unix"})
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("cannot open the %s's socket: %w", c.service.Name, err)
	}
	c.socket.SetUnlinkOnClose(false) // the short path is no longer valid by then
	return c.socket, os.Chmod(path, 0o600)
}

// Release closes the socket and gives up the name.
func (c *Claim) Release() {
	if c.socket != nil {
		_ = c.socket.Close()
		_ = os.Remove(c.service.file(".sock"))
	}
	_ = c.lock.Unlock()
}

// Listen claims the name and opens the socket at once.
func (s Service) Listen() (listener net.Listener, release func(), err error) {
	claim, err := s.Claim()
	if err != nil {
		return nil, nil, err
	}
	if listener, err = claim.Listen(); err != nil {
		claim.Release()
		return nil, nil, err
	}
	return listener, claim.Release, nil
}

func (s Service) dial(ctx context.Context) (conn net.Conn, err error) {
	err = withShortPath(s.file(".sock"), func(short string) (err error) {
		conn, err = new(net.Dialer).DialContext(ctx, "unix", short)
		return err
	})
	return conn, err
}

// Running reports whether the service takes connections.
func (s Service) Running(ctx context.Context) bool {
	conn, err := s.dial(ctx)
	if err == nil {
		_ = conn.Close()
	}
	return err == nil
}
