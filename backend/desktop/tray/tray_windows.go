package tray

import (
	"image"
	"io"
	"runtime"
	"strings"
	"time"

	"fyne.io/systray"
	ico "github.com/sergeymakinen/go-ico"
)

// start runs the icon's message loop on a thread of its own.
func start(ready func()) (remove func()) {
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		runtime.LockOSThread()
		systray.Run(ready, nil)
	}()
	return func() {
		systray.Quit()
		select {
		case <-ended:
		case <-time.After(time.Second): // a loop that never started never ends
		}
	}
}

func encode(w io.Writer, img image.Image) error { return ico.Encode(w, img) }

// literal keeps an ampersand from being taken as an access key.
func literal(label string) string { return strings.ReplaceAll(label, "&", "&&") }
