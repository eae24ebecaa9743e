package tray

import (
	"image"
	"image/png"
	"io"

	"fyne.io/systray"
)

// start adds the icon to the application whose loop Wails is about to run.
func start(ready func()) (remove func()) {
	add, remove := systray.RunWithExternalLoop(ready, nil)
	add()
	return remove
}

func encode(w io.Writer, img image.Image) error { return png.Encode(w, img) }

func literal(label string) string { return label }
