// Package ipc is how Dogwatch's processes find, start and call each other:
// HTTP and JSON on sockets that only the user can open.
package ipc

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
)

// ErrRunning is returned by Listen when another process holds the name.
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

// Listen claims the service's name. The claim lasts until release is called or
// the process ends, so a crash leaves nothing to clean up.
func (s Service) Listen() (listener net.Listener, release func(), err error) {
	if err := s.makeDir(); err != nil {
		return nil, nil, err
	}
	lock := flock.New(s.file(".lock"))
	if held, err := lock.TryLock(); err != nil {
		return nil, nil, fmt.Errorf("cannot lock the state folder: %w", err)
	} else if !held {
		return nil, nil, fmt.Errorf("the %s is %w", s.Name, ErrRunning)
	}
	socket, err := s.bind()
	if err != nil {
		return nil, nil, errors.Join(fmt.Errorf("cannot open the %s's socket: %w", s.Name, err), lock.Unlock())
	}
	return socket, func() {
		_ = socket.Close()
		_ = os.Remove(s.file(".sock"))
		_ = lock.Unlock()
	}, nil
}

func (s Service) bind() (socket *net.UnixListener, err error) {
	path := s.file(".sock")
	if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	err = withShortPath(path, func(short string) (err error) {
		socket, err = net.ListenUnix("unix", &net.UnixAddr{Name: short, Net: "unix"})
		return err
	})
	if err != nil {
		return nil, err
	}
	socket.SetUnlinkOnClose(false) // the short path is no longer valid by then
	return socket, os.Chmod(path, 0o600)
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
