// Package icon draws the tray's looks. Each differs in shape or glyph as well
// as in colour, and the count is drawn in because some trays show no text.
package icon

import (
	"image"
	"math"
	"strconv"
	"sync"

	"github.com/fogleman/gg"
	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/gobold"
	"golang.org/x/image/font/opentype"

	"dogwatch/backend/desktop/view"
)

// Size is the side of an icon in pixels, and the grid that shapes are placed on.
const Size = 64

const (
	red   = "#dc2f33"
	green = "#1a9450"
	amber = "#f5a90b"
	slate = "#56637a"
	grey  = "#8b93a1"
	navy  = "#1d2a44"
	white = "#ffffff"
)

// Draw returns the icon for a look.
func Draw(look view.Look) *image.RGBA {
	img := image.NewRGBA(image.Rect(0, 0, Size, Size))
	c := canvas{gg.NewContextForRGBA(img)}
	switch look.Face {
	case view.Alarmed:
		c.DrawRoundedRectangle(2, 2, 60, 60, 10)
		c.fill(red)
		c.count(look.Count, func() { c.exclamation(white, 12, 52) })
	case view.Noticed:
		c.disc(green, 32, 32, 31)
		c.count(look.Count, c.tick)
	case view.Degraded:
		c.warning()
	case view.Muted:
		c.moon()
	case view.Calm:
		c.disc(slate, 32, 32, 31)
		c.paw(white)
	case view.Unreachable:
		c.DrawCircle(32, 32, 26)
		c.DrawLine(14, 50, 50, 14)
		c.stroke(grey, 8)
	}
	if look.DegradedBadge {
		c.badge(0, c.warning)
	}
	if look.MutedBadge {
		c.badge(Size-badgeSize, c.moon)
	}
	return img
}

// App returns the application's own icon.
func App(side int) image.Image {
	c := canvas{gg.NewContext(side, side)}
	c.Scale(float64(side)/Size, float64(side)/Size)
	c.DrawRoundedRectangle(4, 4, 56, 56, 13)
	c.fill(navy)
	c.ScaleAbout(0.9, 0.9, 32, 32)
	c.paw(white)
	return c.Image()
}

type canvas struct{ *gg.Context }

func (c canvas) fill(colour string) {
	c.SetHexColor(colour)
	c.Fill()
}

func (c canvas) stroke(colour string, width float64) {
	c.SetHexColor(colour)
	c.SetLineWidth(width)
	c.Stroke()
}

func (c canvas) disc(colour string, x, y, radius float64) {
	c.DrawCircle(x, y, radius)
	c.fill(colour)
}

const badgeSize = 26

// badge draws a face small at the bottom edge, on white so that it shows on any colour.
func (c canvas) badge(left float64, face func()) {
	c.Push()
	defer c.Pop()
	c.Translate(left, Size-badgeSize)
	c.Scale(badgeSize/float64(Size), badgeSize/float64(Size))
	c.DrawRoundedRectangle(0, 0, Size, Size, 16)
	c.fill(white)
	c.ScaleAbout(0.85, 0.85, 32, 32)
	face()
}

func (c canvas) paw(colour string) {
	for _, toe := range [][3]float64{{15.5, 30, -28}, {25.5, 19.5, -10}, {38.5, 19.5, 10}, {48.5, 30, 28}} {
		c.Push()
		c.RotateAbout(gg.Radians(toe[2]), toe[0], toe[1])
		c.DrawEllipse(toe[0], toe[1], 4.8, 6.6)
		c.Pop()
	}
	c.MoveTo(32, 30)
	c.CubicTo(39, 30, 40, 36, 44, 40)
	c.CubicTo(49, 45, 45, 52, 39, 50.5)
	c.QuadraticTo(32, 48.5, 25, 50.5)
	c.CubicTo(19, 52, 15, 45, 20, 40)
	c.CubicTo(24, 36, 25, 30, 32, 30)
	c.fill(colour)
}

func (c canvas) moon() {
	c.disc(slate, 32, 32, 31)
	c.disc(white, 31, 33, 19)
	c.disc(slate, 41, 24, 16)
}

func (c canvas) warning() {
	const corner = 5
	for i, at := range [][2]float64{{32, 7}, {59, 55}, {5, 55}} {
		from := gg.Radians(float64(210 + 120*i))
		c.DrawArc(at[0], at[1], corner, from, from+2*math.Pi/3)
	}
	c.fill(amber)
	c.exclamation(navy, 19, 55)
}

func (c canvas) exclamation(colour string, top, bottom float64) {
	c.DrawRoundedRectangle(27.5, top, 9, bottom-top-13, 4)
	c.fill(colour)
	c.disc(colour, 32, bottom-5, 5)
}

func (c canvas) tick() {
	c.MoveTo(18, 33)
	c.LineTo(28, 43)
	c.LineTo(46, 22)
	c.stroke(white, 8)
}

var typeface = sync.OnceValue(func() *opentype.Font { return must(opentype.Parse(gobold.TTF)) })

// count draws a number as large as it fits, or else the face's own glyph.
func (c canvas) count(n int, glyph func()) {
	if n == 0 {
		glyph()
		return
	}
	text := strconv.Itoa(n)
	if n > 99 {
		text = "99+"
	}
	points := []float64{58, 46, 32}[len(text)-1]
	face := must(opentype.NewFace(typeface(), &opentype.FaceOptions{Size: points, DPI: 72}))
	ink, _ := font.BoundString(face, text)
	middle := ink.Min.Add(ink.Max)
	c.SetFontFace(face)
	c.SetHexColor(white)
	for smear := -1.0; smear <= 1; smear++ { // even bold is thin at a panel's size
		c.DrawString(text, float64(Size-middle.X.Round())/2+smear, float64(Size-middle.Y.Round())/2)
	}
}

// must is for the embedded font, which only a bug could fail to load.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
