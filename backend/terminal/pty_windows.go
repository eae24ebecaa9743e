package terminal

import (
	"errors"
	"os"
	"os/exec"

	"github.com/charmbracelet/x/xpty"
)

// resizeSignals is empty: a Windows console does not signal a change of size.
var resizeSignals []os.Signal

// console is the host's end of a program's terminal.
type console struct{ *xpty.ConPty }

func startOnConsole(cmd *exec.Cmd, size Size) (console, error) {
	conpty, err := xpty.NewConPty(size.Cols, size.Rows)
	if err != nil {
		return console{}, err
	}
	if err := conpty.Start(cmd); err != nil {
		return console{}, errors.Join(err, conpty.Close())
	}
	return console{conpty}, nil
}
