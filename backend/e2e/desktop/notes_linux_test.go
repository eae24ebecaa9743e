package desktop

import (
	"fmt"
	"os"
	"path/filepath"
	"sync"

	"github.com/godbus/dbus/v5"
)

const notificationServer = "org.freedesktop.Notifications"

// note is a notification as it was sent to the server.
type note struct {
	title, body string
	replaces    uint32
}

// notes listens in on the session bus.
type notes struct {
	server *program
	mu     sync.Mutex
	sent   []note
}

func (n *notes) record(d *desk, conn *dbus.Conn) {
	rules := []string{"type='method_call',member='Notify',interface='" + notificationServer + "'"}
	d.must(conn.BusObject().Call("org.freedesktop.DBus.Monitoring.BecomeMonitor", 0, rules, uint32(0)).Err)
	messages := make(chan *dbus.Message, 256)
	conn.Eavesdrop(messages)
	go func() {
		for message := range messages { // until the connection closes
			if message.Type == dbus.TypeMethodCall {
				n.mu.Lock()
				n.sent = append(n.sent, note{message.Body[3].(string), message.Body[4].(string), message.Body[1].(uint32)})
				n.mu.Unlock()
			}
		}
	}()
}

func (n *notes) titled(title string) (found []note) {
	n.mu.Lock()
	defer n.mu.Unlock()
	for _, sent := range n.sent {
		if sent.title == title {
			found = append(found, sent)
		}
	}
	return found
}

func (d *desk) startNotificationServer() {
	d.notes.server = d.start(d.user.Command("dunst"))
	d.eventually("the notification server", func() bool { return d.onBus(notificationServer) })
}

// expectNote waits until a title has been sent that many times, and returns that sending.
func (d *desk) expectNote(title string, times int) note {
	d.Helper()
	d.eventually(fmt.Sprintf("notification %d of %q", times, title), func() bool { return len(d.notes.titled(title)) >= times })
	return d.notes.titled(title)[times-1]
}

func (d *desk) dunst() dbus.BusObject {
	return d.bus.Object(notificationServer, "/org/freedesktop/Notifications")
}

func (d *desk) expectNotesOnScreen(want uint32) {
	d.Helper()
	d.eventually(fmt.Sprintf("%d notifications on screen", want), func() bool {
		var shown uint32
		d.must(d.dunst().StoreProperty("org.dunstproject.cmd0.displayedLength", &shown))
		return shown == want
	})
}

// pressInNote presses a button of the one notification that is on screen.
func (d *desk) pressInNote(label string) {
	d.Helper()
	d.expectNotesOnScreen(1)
	d.must(os.WriteFile(filepath.Join(d.user.Home, "press"), []byte("#"+label+" ("), 0o644))
	d.must(d.dunst().Call("org.dunstproject.cmd0.ContextMenuCall", 0).Err)
}

func (d *desk) dismissNotes() {
	d.Helper()
	d.must(d.dunst().Call("org.dunstproject.cmd0.NotificationCloseAll", 0).Err)
}
