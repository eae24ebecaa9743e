package terminal

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"time"

	"golang.org/x/term"

	"dogwatch/backend/ipc"
	"dogwatch/backend/session"
)

const ctrlD = 0x04

// SizeOf returns the size of the first of the files that is a terminal, or zero.
func SizeOf(files ...*os.File) Size {
	for _, file := range files {
		if cols, rows, err := term.GetSize(int(file.Fd())); err == nil {
			return Size{cols, rows}
		}
	}
	return Size{}
}

// Attach joins the user's terminal to the program until that ends, and leaves
// the terminal as it found it. It speaks to the host alone, and so outlives the daemon.
func (h Handle) Attach(ctx context.Context, in, out, notices *os.File) (session.Exit, error) {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	if fd := int(in.Fd()); term.IsTerminal(fd) {
		before, err := term.MakeRaw(fd)
		if err != nil {
			return session.Exit{}, err
		}
		defer term.Restore(fd, before) //nolint:errcheck // it fails only for a terminal that has gone
	}
	modes := newModes()
	isScreen := term.IsTerminal(int(out.Fd()))
	if isScreen {
		defer func() { fmt.Fprint(out, modes.reset()) }()
	}
	go h.forwardInput(ctx, in)
	go h.forwardSize(ctx, out, in)

	var exit session.Exit
	notice := ""
	err := ipc.Follow(ctx, h.client.Client, root+h.path+"output", func(f frame) error {
		if f.Skipped > 0 {
			fmt.Fprintf(notices, "\r\nDogwatch skipped %d bytes of output that this terminal fell too far behind to show.\r\n", f.Skipped)
		}
		if isScreen {
			modes.observe(f.Output)
		}
		if _, err := out.Write(f.Output); err != nil {
			return err
		}
		if f.Exit != nil {
			exit = *f.Exit
			return io.EOF
		}
		// Output that was on its way when the freeze came may have drawn over the banner.
		switch overdrawn := len(f.Output) > 0 && modes.fullScreen(); {
		case f.Notice != "" && (f.Notice != notice || overdrawn):
			fmt.Fprint(notices, modes.banner(f.Notice, SizeOf(notices)))
		case f.Notice != notice && modes.fullScreen():
			h.repaint(SizeOf(out))
		}
		notice = f.Notice
		return nil
	})
	switch {
	case errors.Is(err, ipc.ErrAway):
		return exit, errors.New("the terminal host has gone, and the program with it")
	case errors.Is(err, io.EOF):
		return exit, nil
	}
	return exit, err
}

// repaint has a full-screen program draw over our banner. Only a change of
// size makes every such program draw all of its screen.
func (h Handle) repaint(size Size) {
	_ = h.resize(Size{size.Cols - 1, size.Rows})
	time.Sleep(200 * time.Millisecond) // programs wait for a resize to settle
	_ = h.resize(size)
}

// forwardInput ends with the process: a read of standard input cannot be interrupted.
func (h Handle) forwardInput(ctx context.Context, in *os.File) {
	end := []byte{ctrlD}
	for buffer := make([]byte, 32<<10); ; {
		n, err := in.Read(buffer)
		if n > 0 {
			if h.write(ctx, buffer[:n]) != nil {
				return
			}
			// In the middle of a line, the first Ctrl+D only sends the line.
			if end = []byte{ctrlD}; buffer[n-1] != '\n' {
				end = []byte{ctrlD, ctrlD}
			}
		}
		if err != nil {
			_ = h.write(ctx, end)
			return
		}
	}
}

func (h Handle) forwardSize(ctx context.Context, files ...*os.File) {
	resized := make(chan os.Signal, 1)
	for _, sig := range resizeSignals {
		signal.Notify(resized, sig)
	}
	defer signal.Stop(resized)
	for {
		if size := SizeOf(files...); size != (Size{}) {
			_ = h.resize(size) // it fails only for a program that has ended
		}
		select {
		case <-resized:
		case <-ctx.Done():
			return
		}
	}
}
