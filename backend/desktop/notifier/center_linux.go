package notifier

import (
	"context"
	"fmt"
	"io"
	"log"
	"slices"
	"strings"
	"sync"

	"github.com/esiqveland/notify"
	"github.com/godbus/dbus/v5"

	"dogwatch/backend/desktop/icon"
	"dogwatch/backend/desktop/view"
)

const serverName = "org.freedesktop.Notifications"

// busCenter talks to the notification server itself: Wails' notifications
// cannot be replaced in place, and report a dismissal as a click.
type busCenter struct {
	do func(view.Action)

	mu     sync.Mutex
	conn   *dbus.Conn
	server notify.Notifier
	// owner is the server process that gave out the ids in posted.
	owner  string
	posted map[int64]*posting
}

type posting struct {
	id      uint32
	buttons []view.Button
	closed  bool
}

// NewCenter returns the desktop's notification service, which passes presses to do.
func NewCenter(_ context.Context, do func(view.Action)) Center {
	return &busCenter{do: do, posted: map[int64]*posting{}}
}

// connect opens a connection of our own, since the tray library stops
// listening on the shared one at the first signal that it does not know.
func (c *busCenter) connect() error {
	if c.conn != nil && c.conn.Connected() {
		return nil
	}
	conn, err := dbus.ConnectSessionBus(dbus.WithSignalHandler(dbus.NewSequentialSignalHandler()))
	if err != nil {
		return err
	}
	quiet := notify.WithLogger(log.New(io.Discard, "", 0)) // it logs only that it is closing, or a signal that it ignores
	server, err := notify.New(conn, notify.WithOnAction(c.pressed), notify.WithOnClosed(c.closed), quiet)
	if err != nil {
		_ = conn.Close()
		return err
	}
	c.conn, c.server = conn, server
	return nil
}

// forgetIfRestarted drops ids that a new server may have given to other programs.
func (c *busCenter) forgetIfRestarted() {
	var owner string
	_ = c.conn.BusObject().Call("org.freedesktop.DBus.GetNameOwner", 0, serverName).Store(&owner) // empty if there is none
	if owner != c.owner {
		c.owner = owner
		clear(c.posted)
	}
}

var markup = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;")

func (c *busCenter) Show(note view.Note) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if err := c.connect(); err != nil {
		return err
	}
	capabilities, err := c.server.GetCapabilities() // also starts a server that runs on demand
	if err != nil {
		return err
	}
	c.forgetIfRestarted()

	message := compose(note)
	if slices.Contains(capabilities, "body-markup") {
		message.Body = markup.Replace(message.Body)
	}
	if earlier := c.posted[note.EventID]; earlier != nil && !earlier.closed {
		message.ReplacesID = earlier.id
	}
	id, err := c.server.SendNotification(message)
	if err == nil {
		c.posted[note.EventID] = &posting{id: id, buttons: note.Buttons}
	}
	return err
}

func compose(note view.Note) notify.Notification {
	message := notify.Notification{
		AppName: "Dogwatch",
		Summary: note.Title,
		Body:    note.Body,
		// Without a default action, some servers take a click on the body for the first button.
		Actions:       []notify.Action{notify.NewDefaultAction("Open")},
		ExpireTimeout: notify.ExpireTimeoutSetByNotificationServer,
	}
	for _, button := range note.Buttons {
		message.Actions = append(message.Actions, notify.Action{Key: key(button), Label: button.Label})
	}
	message.AddHint(notify.HintImageDataRGBA(icon.Draw(note.Look)))
	message.AddHint(notify.Hint{ID: "desktop-entry", Variant: dbus.MakeVariant("dogwatch")})
	if note.Urgent() {
		message.SetUrgency(notify.UrgencyCritical)
	}
	return message
}

// key names the event too, as every program's presses reach every listener.
func key(button view.Button) string {
	return fmt.Sprintf("dogwatch-%s-%d", button.Action.Verb, button.Action.EventID)
}

func (c *busCenter) Withdraw(eventID int64) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.posted[eventID] == nil {
		return
	}
	c.forgetIfRestarted()
	if p := c.posted[eventID]; p != nil && !p.closed {
		_, _ = c.server.CloseNotification(p.id) // fails only if it has just gone
	}
	delete(c.posted, eventID)
}

func (c *busCenter) pressed(signal *notify.ActionInvokedSignal) {
	c.withPosting(signal.ID, func(p *posting) {
		if signal.ActionKey == "default" {
			c.do(view.Action{Verb: view.Open})
		}
		for _, button := range p.buttons {
			if key(button) == signal.ActionKey {
				c.do(button.Action)
			}
		}
	})
}

func (c *busCenter) closed(signal *notify.NotificationClosedSignal) {
	c.withPosting(signal.ID, func(p *posting) { p.closed = true })
}

func (c *busCenter) withPosting(id uint32, use func(*posting)) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.forgetIfRestarted()
	for _, p := range c.posted {
		if p.id == id {
			use(p)
		}
	}
}

func (c *busCenter) Close() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.conn != nil {
		_ = c.server.Close()
		_ = c.conn.Close()
	}
}
