// Package tray keeps the system tray's icon and menu in step with the state.
package tray

import (
	"bytes"
	"context"
	"log"
	"reflect"
	"sync"

	"fyne.io/systray"

	"dogwatch/backend/api"
	"dogwatch/backend/desktop/icon"
	"dogwatch/backend/desktop/latest"
	"dogwatch/backend/desktop/view"
)

// Tray is the process's one tray icon.
type Tray struct {
	ready  chan struct{}
	remove func()
	// listeners each wait on a menu item, and end when it is removed.
	listeners sync.WaitGroup
}

// Open adds the icon. Call it on the main thread, before the main loop runs.
func Open() *Tray {
	t := &Tray{ready: make(chan struct{})}
	t.remove = start(func() { close(t.ready) })
	return t
}

// Close removes the icon.
func (t *Tray) Close() { t.remove() }

// Serve shows each state, touching only what differs, since a menu that is
// rebuilt closes under the pointer. It passes clicks to do.
func (t *Tray) Serve(ctx context.Context, states *latest.Value[api.State], do func(view.Action)) {
	select {
	case <-t.ready:
	case <-ctx.Done():
		return
	}
	var look *view.Look
	var menu []view.Item
	for state := range states.Follow(ctx) {
		if next := view.LookOf(state); look == nil || next != *look {
			look = &next
			setIcon(next)
		}
		if next := view.Menu(state); !reflect.DeepEqual(next, menu) {
			menu = next
			systray.SetTooltip("Dogwatch: " + view.Headline(state))
			t.setMenu(menu, do)
		}
	}
	systray.ResetMenu()
	t.listeners.Wait()
}

func setIcon(look view.Look) {
	var file bytes.Buffer
	if err := encode(&file, icon.Draw(look)); err != nil {
		log.Printf("cannot draw the tray's icon: %v", err)
		return
	}
	systray.SetIcon(file.Bytes())
}

func (t *Tray) setMenu(menu []view.Item, do func(view.Action)) {
	listen := func(entry *systray.MenuItem, action view.Action) {
		t.listeners.Go(func() {
			// Removing an item closes its channel, which is not a click.
			for range entry.ClickedCh {
				do(action)
			}
		})
	}
	systray.ResetMenu()
	for _, item := range menu {
		if item.Label == "" {
			systray.AddSeparator()
			continue
		}
		entry := systray.AddMenuItem(literal(item.Label), "")
		for _, child := range item.Children {
			listen(entry.AddSubMenuItem(literal(child.Label), ""), child.Action)
		}
		if item.Action.Verb != "" {
			listen(entry, item.Action)
		} else if item.Children == nil {
			entry.Disable()
		}
	}
}
