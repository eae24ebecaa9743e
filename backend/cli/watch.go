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
	"golang.org/x/term"

	"dogwatch/backend/api"
	"dogwatch/backend/session"
	"dogwatch/backend/terminal"
)

// panel is a view that is kept up to date: in place on a terminal, and otherwise by printing each change.
type panel struct {
	show    view
	oneLine bool
	// keys names what press does with each key but q.
	keys  string
	press func(api.State, byte)
}

func watch(ctx context.Context, a *app, p panel) error {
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

	inPlace := !a.json && !p.oneLine && terminal.SizeOf(os.Stdout) != terminal.Size{}
	var tick <-chan time.Time
	var keys <-chan byte
	if inPlace {
		var restore func()
		keys, restore = takeTerminal()
		defer restore()
		tick = time.Tick(time.Second) // for the clocks, the reminders and a change of size
	}
	var state api.State
	rung := bell{}
	for shown := ""; ; {
		select {
		case state = <-states:
		case <-tick:
		case key := <-keys:
			if key == 'q' || key == ansi.ETX {
				return nil
			} else if p.press != nil {
				p.press(state, key)
			}
		case <-ctx.Done():
			return nil
		}
		value, text := p.show(state)
		if inPlace {
			text = screen(text, p.keys+"q close (the watch goes on)", terminal.SizeOf(os.Stdout))
			if a.config.Bell && rung.due(state, session.Timing{Repeat: a.config.BellRepeat}, time.Now()) {
				fmt.Print("\a")
			}
		}
		if text != shown {
			shown = text
			if err := a.print(value, func() string { return text }); err != nil {
				return err
			}
		}
	}
}

// takeTerminal switches to a full screen, and to single keys if the input is a terminal too.
func takeTerminal() (keys <-chan byte, restore func()) {
	fmt.Print(ansi.SetModeAltScreenSaveCursor + ansi.HideCursor)
	pressed := make(chan byte)
	before, err := term.MakeRaw(int(os.Stdin.Fd()))
	if err == nil {
		go func() { // it ends with the process: a read of standard input cannot be interrupted
			for typed := make([]byte, 64); ; {
				n, err := os.Stdin.Read(typed)
				if err != nil {
					return
				} else if n == 1 { // more is an arrow key or a paste, whose letters are no commands
					pressed <- typed[0]
				}
			}
		}()
	}
	return pressed, func() {
		if err == nil {
			_ = term.Restore(int(os.Stdin.Fd()), before)
		}
		fmt.Print(ansi.ResetModeAltScreenSaveCursor + ansi.ShowCursor)
	}
}

// bell remembers when it last rang for each event.
type bell map[int64]time.Time

func (b bell) due(state api.State, timing session.Timing, now time.Time) (rings bool) {
	for _, event := range state.Open(session.Alarm) {
		event.AnnouncedAt = b[event.ID]
		if due, ever := event.Due(timing); ever && !due.After(now) && !state.Status.Muted {
			b[event.ID], rings = now, true
		}
	}
	return rings
}

// screen draws text over the last frame, cut to fit, with the footer below it.
func screen(text, footer string, size terminal.Size) string {
	lines := strings.Split(text, "\n")
	lines = append(lines[:min(len(lines), max(size.Rows-1, 0))], footer)
	for i, line := range lines {
		lines[i] = ansi.EraseEntireLine + ansi.Truncate(line, size.Cols-1, "…")
	}
	return ansi.CursorHomePosition + strings.Join(lines, "\r\n") + ansi.EraseScreenBelow
}
