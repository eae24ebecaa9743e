//go:build !linux

package notifier

import (
	"context"
	"errors"
	"strconv"
	"sync"

	"github.com/wailsapp/wails/v2/pkg/runtime"

	"dogwatch/backend/desktop/view"
)

// wailsCenter uses Wails' notifications.
type wailsCenter struct {
	wails context.Context
	do    func(view.Action)
	setUp error
	// buttons holds the []view.Button of each note that is out, by its id.
	buttons sync.Map
}

// NewCenter returns the desktop's notification service, which passes presses to do.
func NewCenter(wails context.Context, do func(view.Action)) Center {
	c := &wailsCenter{wails: wails, do: do, setUp: runtime.InitializeNotifications(wails)}
	if c.setUp == nil {
		runtime.OnNotificationResponse(wails, c.pressed)
		_, _ = runtime.RequestNotificationAuthorization(wails) // Show reports a refusal
	}
	return c
}

func noteID(eventID int64) string { return "dogwatch-" + strconv.FormatInt(eventID, 10) }

func (c *wailsCenter) Show(note view.Note) error {
	if c.setUp != nil {
		return c.setUp
	}
	if allowed, err := runtime.CheckNotificationAuthorization(c.wails); err != nil {
		return err
	} else if !allowed {
		return errors.New("they are turned off for Dogwatch in the system's settings")
	}
	category := runtime.NotificationCategory{ID: "dogwatch"}
	for _, button := range note.Buttons {
		verb := string(button.Action.Verb)
		category.ID += "-" + verb
		category.Actions = append(category.Actions, runtime.NotificationAction{ID: verb, Title: button.Label})
	}
	if err := runtime.RegisterNotificationCategory(c.wails, category); err != nil {
		return err
	}
	id := noteID(note.EventID)
	c.buttons.Store(id, note.Buttons)
	return runtime.SendNotificationWithActions(c.wails, runtime.NotificationOptions{
		ID: id, CategoryID: category.ID, Title: insideCDATA(note.Title), Body: insideCDATA(note.Body),
	})
}

// pressed opens the window for all but a button of a note that is still out.
func (c *wailsCenter) pressed(result runtime.NotificationResult) {
	if result.Error != nil {
		return
	}
	stored, _ := c.buttons.Load(result.Response.ID)
	buttons, _ := stored.([]view.Button)
	for _, button := range buttons {
		if string(button.Action.Verb) == result.Response.ActionIdentifier {
			c.do(button.Action)
			return
		}
	}
	c.do(view.Action{Verb: view.Open})
}

func (c *wailsCenter) Withdraw(eventID int64) {
	if _, out := c.buttons.LoadAndDelete(noteID(eventID)); out {
		_ = runtime.RemoveDeliveredNotification(c.wails, noteID(eventID)) // it may have gone already
	}
}

func (c *wailsCenter) Close() { runtime.CleanupNotifications(c.wails) }
