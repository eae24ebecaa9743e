package workspace

import "github.com/fsnotify/fsnotify"

// watchBudget is in descriptors: kqueue needs one for every file.
const watchBudget = 8000

func watchCost(entries int) int { return 1 + entries }

// mayEndRename is true of any creation, since kqueue does not pair a rename's two events.
func mayEndRename(fsnotify.Event) bool { return true }
