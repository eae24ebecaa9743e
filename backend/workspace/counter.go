package workspace

import (
	"maps"
	"slices"
	"time"

	"dogwatch/backend/session"
)

const (
	// oneSave is the gap under which edits to one path are one change.
	oneSave = time.Second
	// mostListed is how many changed files are listed by name.
	mostListed = 200
)

// Counter turns edits into the number of changes that a person would say were
// made, and into the list of changed files. Its zero value is ready to use.
type Counter struct {
	Count   int64            `json:"count"`
	Changes []session.Change `json:"changes,omitempty"`
	// Unlisted is the number of changes to files beyond the list.
	Unlisted int `json:"unlisted,omitempty"`

	bursts  map[string]burst
	sweptAt time.Time
}

// burst is a run of edits to one path that counts once.
type burst struct {
	last time.Time
	// isNew marks a file that began with the burst, and so may be a temporary one.
	isNew bool
	// reviewed marks one that was counted before the last Reset.
	reviewed bool
}

// Add counts an edit.
func (c *Counter) Add(edit Edit) {
	if c.bursts == nil {
		c.bursts = map[string]burst{}
	}
	ongoing := func(b burst) bool { return edit.At.Sub(b.last).Abs() < oneSave }
	if edit.At.Sub(c.sweptAt) > oneSave {
		c.sweptAt = edit.At
		maps.DeleteFunc(c.bursts, func(_ string, b burst) bool { return !ongoing(b) })
	}
	target, source := c.bursts[edit.Path], c.bursts[edit.From]
	delete(c.bursts, edit.From)
	next := burst{isNew: edit.Kind == session.Created}
	counted := false
	switch {
	case edit.Kind == session.Renamed && ongoing(source) && source.isNew:
		// A save by way of a temporary file, which was counted when that was made.
		if ongoing(target) && !source.reviewed {
			c.Count--
		}
		c.unlist(edit.From)
		edit.From, edit.Kind, next.reviewed = "", session.Created, source.reviewed
		if edit.Replaced {
			edit.Kind = session.Modified
		}
	case ongoing(target) && (edit.Kind == session.Created || edit.Kind == session.Modified):
		next = target
	default:
		c.Count++
		counted = true
	}
	next.last = edit.At
	c.bursts[edit.Path] = next
	if !c.list(edit, false) && counted {
		c.Unlisted++
	}
}

// AddOutside lists an edit that is not the agent's, and does not count it.
func (c *Counter) AddOutside(edit Edit) {
	// Room is left for the changes that the review is about.
	if len(c.Changes) < mostListed/2 || c.Lists(edit.Path) || c.Lists(edit.From) {
		c.list(edit, true)
	}
}

// Lists reports whether a file is among the changed ones.
func (c *Counter) Lists(path string) bool { return c.find(path) >= 0 }

func (c *Counter) find(path string) int {
	return slices.IndexFunc(c.Changes, func(change session.Change) bool { return change.Path == path })
}

func (c *Counter) unlist(path string) (old session.Change, wasListed bool) {
	index := c.find(path)
	if index < 0 {
		return old, false
	}
	old = c.Changes[index]
	c.Changes = slices.Delete(c.Changes, index, index+1)
	return old, true
}

// list keeps one line for each file, which says what has become of it since the review.
func (c *Counter) list(edit Edit, outside bool) (hadRoom bool) {
	change := session.Change{Path: edit.Path, Kind: edit.Kind, From: edit.From, Outside: outside}
	if old, wasListed := c.unlist(edit.From); wasListed {
		change.Outside = outside && old.Outside
		switch {
		case old.Kind == session.Created && edit.Replaced, old.From == edit.Path:
			change.Kind, change.From = session.Modified, ""
		case old.Kind == session.Created, old.Kind == session.Renamed:
			change.Kind, change.From = old.Kind, old.From
		}
	}
	index := c.find(edit.Path)
	if index < 0 {
		if hadRoom = len(c.Changes) < mostListed; hadRoom {
			c.Changes = append(c.Changes, change)
		}
		return hadRoom
	}
	old := c.Changes[index]
	change.Outside = change.Outside && old.Outside
	switch {
	case change.Kind == session.Modified && old.Kind != session.Deleted:
		change.Kind, change.From = old.Kind, old.From
	case change.Kind == session.Created && old.Kind == session.Deleted:
		change.Kind = session.Modified
	}
	c.Changes[index] = change
	return true
}

// Reset starts the count anew after a pause. The pause is not part of any gap
// between edits, so a save that the freeze cut in two stays one.
func (c *Counter) Reset(paused time.Duration) {
	for path, b := range c.bursts {
		c.bursts[path] = burst{b.last.Add(paused), b.isNew, true}
	}
	c.Count, c.Changes, c.Unlisted = 0, nil, 0
}

// Clone returns a copy of the count and the list that later edits do not touch.
func (c *Counter) Clone() Counter {
	return Counter{Count: c.Count, Changes: slices.Clone(c.Changes), Unlisted: c.Unlisted}
}
