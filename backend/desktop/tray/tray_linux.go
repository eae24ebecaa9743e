package tray

import (
	"image"
	"image/draw"
	"image/png"
	"io"
	"strings"

	"fyne.io/systray"

	"dogwatch/backend/desktop/view"
)

// start exports the icon on the session bus, which needs no loop of its own.
// Until that returns, the library can lose an icon that is set.
func start(ready func()) (remove func()) {
	systray.SetTitle("Dogwatch")
	setIcon(view.Look{Face: view.Unreachable})
	export, _ := systray.RunWithExternalLoop(nil, nil)
	export()
	ready()
	// The icon goes with the process. The library's own ending panics if there was no bus.
	return systray.Quit
}

// encode makes each pixel opaque or clear, because the library garbles the
// colour of any in between. Scaling to the panel smooths the edge again.
func encode(w io.Writer, img image.Image) error {
	hard := image.NewNRGBA(img.Bounds())
	draw.Draw(hard, hard.Rect, img, image.Point{}, draw.Src)
	for alpha := 3; alpha < len(hard.Pix); alpha += 4 {
		hard.Pix[alpha] = hard.Pix[alpha] / 128 * 255
	}
	return png.Encode(w, hard)
}

// literal keeps an underscore from being taken as an access key.
func literal(label string) string { return strings.ReplaceAll(label, "_", "__") }
