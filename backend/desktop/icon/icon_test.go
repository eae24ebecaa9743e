package icon

import (
	"image"
	"image/color"
	"testing"

	"golang.org/x/image/draw"

	"dogwatch/backend/desktop/view"
)

const panelSize = 22

// outline is an icon at a panel's size with its colours taken away: each pixel
// is clear, white or ink.
func outline(look view.Look) []byte {
	small := image.NewNRGBA(image.Rect(0, 0, panelSize, panelSize))
	full := Draw(look)
	draw.CatmullRom.Scale(small, small.Rect, full, full.Rect, draw.Src, nil)
	var pixels []byte
	for i := range panelSize * panelSize {
		switch c := small.NRGBAAt(i%panelSize, i/panelSize); {
		case c.A < 128:
			pixels = append(pixels, ' ')
		case color.GrayModel.Convert(c).(color.Gray).Y > 200:
			pixels = append(pixels, '.')
		default:
			pixels = append(pixels, '#')
		}
	}
	return pixels
}

func TestLooksDifferWithoutColourAtPanelSize(t *testing.T) {
	looks := []view.Look{
		{Face: view.Unreachable}, {Face: view.Calm}, {Face: view.Muted}, {Face: view.Degraded},
		{Face: view.Noticed, Count: 1}, {Face: view.Alarmed, Count: 1}, {Face: view.Alarmed, Count: 2},
		{Face: view.Alarmed, Count: 12}, {Face: view.Alarmed, Count: 1200},
		{Face: view.Alarmed, Count: 1, MutedBadge: true}, {Face: view.Alarmed, Count: 1, DegradedBadge: true},
	}
	for i, a := range looks {
		for _, b := range looks[:i] {
			differing, other := 0, outline(b)
			for at, pixel := range outline(a) {
				if pixel != other[at] {
					differing++
				}
			}
			if differing < 10 {
				t.Errorf("%+v and %+v differ in only %d pixels", a, b, differing)
			}
		}
	}
}
