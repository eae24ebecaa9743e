//go:build !darwin

package workspace

import "github.com/fsnotify/fsnotify"

// watchBudget is in folders. It leaves the user's other programs their share of the OS's limit.
const watchBudget = 50_000

func watchCost(int) int { return 1 }

// mayEndRename reports whether a creation is the second half of a rename.
// fsnotify keeps the old name in an unexported field, which still makes the event unequal to a bare one.
func mayEndRename(event fsnotify.Event) bool {
	return event != fsnotify.Event{Name: event.Name, Op: event.Op}
}
