package desktop

import (
	"fmt"
	"image/color"
	"slices"
	"strings"

	"github.com/godbus/dbus/v5"

	"dogwatch/backend/desktop/icon"
	"dogwatch/backend/desktop/view"
)

const trayHost = "org.kde.StatusNotifierWatcher"

// look is what a person sees in the tray: a colour, and the drawing for a state.
type look struct {
	colour  string
	drawing view.Look
}

var (
	calm        = look{"grey", view.Look{Face: view.Calm}}
	unreachable = look{"grey", view.Look{Face: view.Unreachable}}
	degraded    = look{"amber", view.Look{Face: view.Degraded}}
)

func red(count int) look   { return look{"red", view.Look{Face: view.Alarmed, Count: count}} }
func green(count int) look { return look{"green", view.Look{Face: view.Noticed, Count: count}} }

func (d *desk) tray() dbus.BusObject {
	return d.bus.Object(fmt.Sprintf("org.kde.StatusNotifierItem-%d-1", d.app.Process.Pid), "/StatusNotifierItem")
}

func (d *desk) expectTray(want look) {
	d.Helper()
	drawn := icon.Draw(want.drawing)
	d.eventually(fmt.Sprintf("the tray to be %+v", want), func() bool {
		var pixmaps []struct {
			Width, Height int32
			ARGB          []byte
		}
		if d.tray().StoreProperty("org.kde.StatusNotifierItem.IconPixmap", &pixmaps) != nil || len(pixmaps[0].ARGB) != len(drawn.Pix) {
			return false
		}
		area := map[string]int{}
		for i := range icon.Size * icon.Size {
			p := pixmaps[0].ARGB[4*i:]
			got, expected := color.RGBA{R: p[1], G: p[2], B: p[3], A: p[0]}, drawn.RGBAAt(i%icon.Size, i/icon.Size)
			if edge := expected.A > 0 && expected.A < 255; !edge && got != expected {
				return false
			}
			if got.A > 0 {
				area[hue(got)]++
			}
		}
		return area[want.colour] > area["red"]+area["green"]+area["amber"]+area["grey"]-area[want.colour]
	})
}

func hue(c color.RGBA) string {
	switch r, g, b := int(c.R), int(c.G), int(c.B); {
	case r > g+100 && r > b+100:
		return "red"
	case r > b+100 && g > b+100:
		return "amber"
	case g > r+50 && g > b+50:
		return "green"
	}
	return "grey"
}

type menuItem struct {
	ID         int32
	Properties map[string]dbus.Variant
	Children   []dbus.Variant
}

func (d *desk) menu(method string, args ...any) *dbus.Call {
	return d.bus.Object(d.tray().Destination(), "/StatusNotifierItem/menu").Call("com.canonical.dbusmenu."+method, 0, args...)
}

// child finds an item by the start of its label as a panel shows it, where one
// underscore marks an access key and two are an underscore.
func (m menuItem) child(prefix string) (menuItem, bool) {
	for _, variant := range m.Children {
		var item menuItem
		if variant.Store(&item) != nil {
			continue
		}
		label, _ := item.Properties["label"].Value().(string)
		if strings.HasPrefix(strings.NewReplacer("__", "_", "_", "").Replace(label), prefix) {
			return item, true
		}
	}
	return menuItem{}, false
}

// expectInMenu waits for the item at the end of a path of labels.
func (d *desk) expectInMenu(path ...string) (item menuItem) {
	d.Helper()
	d.eventually(fmt.Sprintf("%q in the tray's menu", path), func() bool {
		var revision uint32
		var root menuItem
		d.must(d.menu("GetLayout", int32(0), int32(-1), []string{}).Store(&revision, &root))
		_, whole := root.child("Quit")
		item = root
		return whole && !slices.ContainsFunc(path, func(label string) bool {
			var found bool
			item, found = item.child(label)
			return !found
		})
	})
	return item
}

func (d *desk) clickInMenu(path ...string) {
	d.Helper()
	d.must(d.menu("Event", d.expectInMenu(path...).ID, "clicked", dbus.MakeVariant(""), uint32(0)).Err)
}
