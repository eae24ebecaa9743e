package desktop

import (
	"errors"
	"os"
)

// needDisplay says in one line what GTK would say with a panic.
func needDisplay() error {
	if os.Getenv("DISPLAY") == "" && os.Getenv("WAYLAND_DISPLAY") == "" {
		return errors.New("there is no display; in a terminal, use `dogwatch status --watch`")
	}
	return nil
}
