package ipc

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"dogwatch/backend/process"
)

const (
	startTimeout = 20 * time.Second
	maxLogBytes  = 1 << 20
)

// inherited is all that a service keeps of the environment of whoever happens
// to start it. Keys, and the mark of a hosted session, stay behind.
var inherited = []string{
	"HOME", "PATH", "TMPDIR", "TZ", "XDG_CONFIG_HOME", "XDG_STATE_HOME", "GORACE", "GOCOVERDIR",
	"USERPROFILE", "APPDATA", "LOCALAPPDATA", "SYSTEMROOT", "TEMP", "TMP",
}

// Start runs "program NAME" in the background unless the service is running,
// and returns once it takes connections. Callers that race start only one.
func (s Service) Start(ctx context.Context, program string) error {
	if s.Running(ctx) {
		return nil
	}
	if err := s.makeDir(); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	starting := flock.New(s.file(".start"))
	if _, err := starting.TryLockContext(ctx, 2*time.Millisecond); err != nil {
		return fmt.Errorf("cannot start the %s: %w", s.Name, err)
	}
	defer starting.Close()

	var exited <-chan error
	for !s.Running(ctx) {
		if exited == nil {
			var err error
			if exited, err = s.spawn(program); err != nil {
				return fmt.Errorf("cannot start the %s: %w", s.Name, err)
			}
		}
		select {
		case err := <-exited:
			if err != nil {
				return fmt.Errorf("cannot start the %s: %s", s.Name, s.lastWords(err))
			}
			exited = nil // it gave way to one that is still shutting down
		case <-ctx.Done():
			return fmt.Errorf("the %s did not start in time; see %s", s.Name, s.LogPath())
		case <-time.After(time.Millisecond):
		}
	}
	return nil
}

func (s Service) spawn(program string) (<-chan error, error) {
	flags := os.O_WRONLY | os.O_CREATE | os.O_APPEND
	if info, err := os.Stat(s.LogPath()); err == nil && info.Size() > maxLogBytes {
		flags |= os.O_TRUNC
	}
	log, err := os.OpenFile(s.LogPath(), flags, 0o600)
	if err != nil {
		return nil, err
	}
	defer log.Close()

	process.PassOnNoFiles()
	cmd := exec.Command(program, s.Name)
	cmd.Dir, cmd.Stderr, cmd.SysProcAttr = s.Dir, log, process.Detached()
	cmd.Env = slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return !slices.Contains(inherited, strings.ToUpper(name))
	})
	if os.Getenv("DOGWATCH_HOME") != "" {
		cmd.Env = append(cmd.Env, "DOGWATCH_HOME="+s.Dir) // absolute, as the caller's may not be
	}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	exited := make(chan error, 1)
	go func() { exited <- cmd.Wait() }()
	return exited, nil
}

// lastWords is the last line of the log, where a service says why it gave up.
func (s Service) lastWords(exit error) string {
	log, _ := os.ReadFile(s.LogPath())
	lines := strings.Split(strings.TrimSpace(string(log)), "\n")
	if reason, ok := strings.CutPrefix(lines[len(lines)-1], "dogwatch: "); ok {
		return reason
	}
	return fmt.Sprintf("%v; see %s", exit, s.LogPath())
}

// AwaitExit returns once the service has given up its name.
func (s Service) AwaitExit(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	lock := flock.New(s.file(".lock"))
	if _, err := lock.TryLockContext(ctx, 2*time.Millisecond); err != nil {
		return fmt.Errorf("the %s has not stopped: %w", s.Name, err)
	}
	return lock.Close()
}

// Beside returns the named program in the folder of the running one.
func Beside(name string) (string, error) {
	self, err := os.Executable()
	if err == nil {
		self, err = filepath.EvalSymlinks(self)
	}
	if err != nil {
		return "", err
	}
	path, err := exec.LookPath(filepath.Join(filepath.Dir(self), name))
	if errors.Is(err, os.ErrNotExist) {
		return "", fmt.Errorf("%s is missing from %s", name, filepath.Dir(self))
	}
	return path, err
}
