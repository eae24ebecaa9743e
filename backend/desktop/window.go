package desktop

import (
	"time"

	"github.com/wailsapp/wails/v2/pkg/runtime"

	"dogwatch/backend/desktop/view"
)

// frame is the least time between two snapshots, so that a burst reaches the page as one.
const frame = 50 * time.Millisecond

func (d *Desktop) serveWindow() {
	var title string
	for snapshot := range d.snapshot.Follow(d.life) {
		if next := view.WindowTitle(snapshot.State); next != title {
			title = next
			runtime.WindowSetTitle(d.wails, title)
		}
		runtime.EventsEmit(d.wails, "snapshot", snapshot)
		time.Sleep(frame)
	}
}

// raise brings the window to the front, from hidden or minimised.
func (d *Desktop) raise(visit Visit) {
	d.change(func(s *Snapshot) {
		visit.Serial = s.Visit.Serial + 1
		s.Visit = visit
	})
	runtime.WindowShow(d.wails)
	unbury(d.wails)
}
