package desktop

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/godbus/dbus/v5"
)

const (
	atspi = "org.a11y.atspi."

	// Bits of a widget's state.
	stateFocusable = 11
	stateModal     = 16
	stateSensitive = 24
)

// role is a kind of widget, by its number: WebKit does not give the names.
type role uint32

const (
	dialog     role = 16
	window     role = 23
	pushButton role = 43
)

func (r role) String() string { return map[role]string{dialog: "dialog", window: "window"}[r] }

// widget is anything that a screen reader can reach, in GTK or in the page.
// One that has just gone answers every question with nothing.
type widget struct {
	conn *dbus.Conn
	dbus.BusObject
}

// children asks for each by its index: GetChildren does not cross from GTK into the page.
func (w widget) children() (children []widget) {
	var count int32
	_ = w.StoreProperty(atspi+"Accessible.ChildCount", &count)
	for i := range count {
		var ref struct {
			Owner string
			Path  dbus.ObjectPath
		}
		if w.Call(atspi+"Accessible.GetChildAtIndex", 0, i).Store(&ref) == nil {
			children = append(children, widget{w.conn, w.conn.Object(ref.Owner, ref.Path)})
		}
	}
	return children
}

func (w widget) descendants() (all []widget) {
	for _, child := range w.children() {
		all = append(append(all, child), child.descendants()...)
	}
	return all
}

func (w widget) name() (name string) {
	_ = w.StoreProperty(atspi+"Accessible.Name", &name)
	return name
}

func (w widget) role() (kind role) {
	_ = w.Call(atspi+"Accessible.GetRole", 0).Store(&kind)
	return kind
}

func (w widget) is(state int) bool {
	var states []uint32
	_ = w.Call(atspi+"Accessible.GetState", 0).Store(&states)
	return len(states) > 0 && states[0]&(1<<state) != 0
}

func (w widget) text() string {
	var lines []string
	for _, part := range w.descendants() {
		var text string
		var interfaces []string
		if _ = part.Call(atspi+"Accessible.GetInterfaces", 0).Store(&interfaces); slices.Contains(interfaces, atspi+"Text") {
			_ = part.Call(atspi+"Text.GetText", 0, int32(0), int32(-1)).Store(&text)
		}
		lines = append(lines, part.name(), text)
	}
	return strings.Join(lines, "\n")
}

// windows returns the app's windows of one role.
func (d *desk) windows(in role) (found []widget) {
	root := widget{d.access, d.access.Object(atspi+"Registry", "/org/a11y/atspi/accessible/root")}
	for _, app := range root.children() {
		if strings.HasPrefix(app.name(), "dogwatch") {
			found = append(found, slices.DeleteFunc(app.children(), func(w widget) bool { return w.role() != in })...)
		}
	}
	return found
}

// expectText waits until the app has just one window of that role, with all of the texts in it.
func (d *desk) expectText(in role, texts ...string) (shown widget) {
	d.Helper()
	d.eventually(fmt.Sprintf("one %s that shows %q", in, texts), func() bool {
		windows := d.windows(in)
		if len(windows) != 1 {
			return false
		}
		shown = windows[0]
		all := shown.text()
		return !slices.ContainsFunc(texts, func(text string) bool { return !strings.Contains(all, text) })
	})
	return shown
}

// button waits for a button to be ready for a press.
func (d *desk) button(in role, label string) (button widget) {
	d.Helper()
	d.eventually(fmt.Sprintf("the button %q in the %s", label, in), func() bool {
		for _, top := range d.windows(in) {
			for _, button = range top.descendants() {
				if button.name() == label && button.role() == pushButton && button.is(stateSensitive) {
					return true
				}
			}
		}
		return false
	})
	return button
}

// press presses a button as a screen reader does.
func (d *desk) press(in role, label string) {
	d.Helper()
	d.must(d.button(in, label).Call(atspi+"Action.DoAction", 0, int32(0)).Err)
}

// click presses a button with the pointer, which a modal grab would block.
func (d *desk) click(in role, label string) {
	d.Helper()
	d.pointAt(in, label)
	d.run("xdotool", "click", "1")
}

func (d *desk) pointAt(in role, label string) {
	d.Helper()
	var box struct{ X, Y, Width, Height int32 }
	d.must(d.button(in, label).Call(atspi+"Component.GetExtents", 0, uint32(0)).Store(&box))
	d.run("xdotool", "mousemove", strconv.Itoa(int(box.X+box.Width/2)), strconv.Itoa(int(box.Y+box.Height/2)))
}
