//go:build unix

package process

import (
	"os"
	"strconv"
	"sync"
	"syscall"

	"golang.org/x/sys/unix"
)

// Detached returns the attributes of a process that outlives its starter's terminal.
func Detached() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }

// ShellCommand returns the command line that runs a script.
func ShellCommand(script string) []string { return []string{"/bin/sh", "-c", script} }

var umaskLock sync.Mutex

// WithUmask runs start with the mask that its child is to inherit, and returns our own.
func WithUmask(mask int, start func()) (own int) {
	umaskLock.Lock()
	defer umaskLock.Unlock()
	own = syscall.Umask(mask)
	defer syscall.Umask(own)
	start()
	return own
}

// ExitStatus returns the code that a shell would report, and the signal that ended the process, if one did.
func ExitStatus(state *os.ProcessState) (code int, signal string) {
	if status, ok := state.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return 128 + int(status.Signal()), unix.SignalName(status.Signal())
	}
	return state.ExitCode(), ""
}

func suspend(id ID, _ bool) error { return signal(id, syscall.SIGSTOP) }

func resume(id ID) error { return signal(id, syscall.SIGCONT) }

// askToEnd also hangs up, since an interactive shell ignores SIGTERM.
func askToEnd(id ID) {
	for _, sig := range []os.Signal{syscall.SIGTERM, syscall.SIGHUP, syscall.SIGCONT} {
		_ = signal(id, sig)
	}
}

// KeepFilesPrivate makes all files that this process creates the user's alone.
func KeepFilesPrivate() { syscall.Umask(0o077) }

// PassOnNoFiles keeps the descriptors that this process inherited from its own
// children. A daemon that held a script's pipe would keep it from ever closing.
func PassOnNoFiles() {
	entries, _ := os.ReadDir("/dev/fd")
	for _, entry := range entries {
		if fd, err := strconv.Atoi(entry.Name()); err == nil && fd > syscall.Stderr {
			syscall.CloseOnExec(fd)
		}
	}
}
