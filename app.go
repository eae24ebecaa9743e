package main

import (
	"dogwatch/backend/desktop"
	"dogwatch/backend/desktop/view"
)

// App is what the page may call.
type App struct{ desk *desktop.Desktop }

// Snapshot returns all that the page shows. Later ones arrive as events.
func (a *App) Snapshot() desktop.Snapshot { return a.desk.Snapshot() }

// Do carries out an action.
func (a *App) Do(action view.Action) error { return a.desk.Do(action) }
