package cli

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"time"

	"github.com/charmbracelet/x/ansi"

	"dogwatch/backend/api"
	"dogwatch/backend/session"
	"dogwatch/backend/terminal"
)

// watch keeps a view up to date: in place on a terminal, and otherwise by printing each change.
func watch(ctx context.Context, a *app, show view, oneLine bool) error {
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	defer stop()
	states := make(chan api.State)
	go a.client.Subscribe(ctx, false, func(state api.State, _ api.Update) error { //nolint:errcheck // it ends only with ctx
		select {
		case states <- state:
		case <-ctx.Done():
		}
		return nil
	})

	inPlace := !a.json && !oneLine && terminal.SizeOf(os.Stdout) != terminal.Size{}
	var tick <-chan time.Time
	if inPlace {
		fmt.Print(ansi.SetModeAltScreenSaveCursor + ansi.HideCursor)
		defer fmt.Print(ansi.ResetModeAltScreenSaveCursor + ansi.ShowCursor)
		tick = time.Tick(time.Second) // for the clocks, and a change of size
	}
	var state api.State
	for shown := ""; ; {
		select {
		case next := <-states:
			if inPlace && state.Connected && !next.Status.Muted && len(next.Open(session.Alarm)) > len(state.Open(session.Alarm)) {
				fmt.Print("\a")
			}
			state = next
		case <-tick:
		case <-ctx.Done():
			return nil
		}
		value, text := show(state)
		if inPlace {
			text = screen(text, terminal.SizeOf(os.Stdout))
		}
		if text != shown {
			shown = text
			if err := a.print(value, func() string { return text }); err != nil {
				return err
			}
		}
	}
}

// screen draws text over the last frame, cut to fit, with the keys below it.
func screen(text string, size terminal.Size) string {
	lines := strings.Split(text, "\n")
	lines = append(lines[:min(len(lines), max(size.Rows-1, 0))], "Ctrl+C closes this view. The watch goes on.")
	for i, line := range lines {
		lines[i] = ansi.EraseEntireLine + ansi.Truncate(line, size.Cols-1, "…")
	}
	return ansi.CursorHomePosition + strings.Join(lines, "\n") + ansi.EraseScreenBelow
}
