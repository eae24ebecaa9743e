package desktop

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"dogwatch/backend/e2e/rig"
)

const (
	mainTitle   = `^(\([0-9]+\) )?Dogwatch$`
	dialogTitle = `^Dogwatch review$`
)

// onScreen returns the X id of the visible window whose title matches, or nothing.
func (d *desk) onScreen(title string) string {
	out, _ := d.user.Command("xdotool", "search", "--onlyvisible", "--name", title).Output() // it fails when there is none
	return strings.TrimSpace(string(out))
}

func (d *desk) expectOnScreen(title string) (id string) {
	d.Helper()
	d.eventually("a window titled "+title, func() bool {
		id = d.onScreen(title)
		return id != ""
	})
	return id
}

func (d *desk) expectGone(title string) {
	d.Helper()
	d.eventually("no window titled "+title, func() bool { return d.onScreen(title) == "" })
}

func (d *desk) expectTitle(title string) {
	d.Helper()
	d.expectOnScreen("^" + regexp.QuoteMeta(title) + "$")
}

// typeInto gives a window the focus and types keys on the keyboard.
func (d *desk) typeInto(title, keys string) {
	d.Helper()
	id := d.expectOnScreen(title)
	d.run("xdotool", "windowactivate", id)
	d.eventually("the focus to reach "+title, func() bool {
		focused, _ := d.user.Command("xdotool", "getwindowfocus").Output()
		return strings.TrimSpace(string(focused)) == id
	})
	d.run("xdotool", append([]string{"key"}, strings.Fields(keys)...)...)
}

func (d *desk) screenshot(name string) { d.photograph(name, "root") }

func (d *desk) photograph(name, id string) {
	dir := filepath.Join(rig.Root(), "build", "screenshots")
	d.must(os.MkdirAll(dir, 0o755))
	time.Sleep(300 * time.Millisecond) // painting gives no signal, and nothing is asserted of it
	d.run("import", "-silent", "-window", id, filepath.Join(dir, name+".png"))
}
