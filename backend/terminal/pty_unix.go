//go:build unix

package terminal

import (
	"os"
	"os/exec"
	"syscall"

	"github.com/creack/pty"
	"golang.org/x/sys/unix"
)

// resizeSignals tell a program that its terminal has changed size.
var resizeSignals = []os.Signal{syscall.SIGWINCH}

// console is the host's end of a program's terminal.
type console struct{ *os.File }

func startOnConsole(cmd *exec.Cmd, size Size) (console, error) {
	master, err := pty.StartWithSize(cmd, &pty.Winsize{Cols: uint16(size.Cols), Rows: uint16(size.Rows)})
	if err != nil {
		return console{}, err
	}
	defer master.Close()
	// The library's file blocks, which would cost a thread for each program and
	// keep Close from ending a read.
	fd, err := unix.FcntlInt(master.Fd(), unix.F_DUPFD_CLOEXEC, 0)
	if err == nil {
		err = unix.SetNonblock(fd, true)
	}
	if err != nil {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
		return console{}, err
	}
	return console{os.NewFile(uintptr(fd), master.Name())}, nil
}

func (c console) Resize(cols, rows int) error {
	raw, err := c.SyscallConn()
	if err != nil {
		return err
	}
	if closed := raw.Control(func(fd uintptr) {
		err = unix.IoctlSetWinsize(int(fd), unix.TIOCSWINSZ, &unix.Winsize{Col: uint16(cols), Row: uint16(rows)})
	}); closed != nil {
		return closed
	}
	return err
}
