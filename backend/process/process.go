// Package process identifies, walks, freezes and ends trees of processes. What
// differs by OS is in one file for each.
package process

import (
	"context"
	"time"
)

// ID names one process for good: a pid alone may be used again.
type ID struct {
	PID  int
	Born int64 // the start time, in the OS's own unit
}

// Info is a process's row in the OS's table.
type Info struct {
	ID
	Parent int
	// Session is its terminal session, where the OS has those.
	Session int
	stopped bool
	dead    bool // ended, and waiting to be reaped
}

// Identify returns the ID of the process that has this pid now.
func Identify(pid int) (ID, error) {
	info, err := lookup(pid)
	return info.ID, err
}

// Alive reports whether this very process is still running.
func (id ID) Alive() bool {
	info, err := lookup(id.PID)
	return err == nil && info.ID == id && !info.dead
}

// activity is what a process that was told to stop is doing.
type activity int

const (
	running activity = iota
	// blocked is inside the kernel, and will stop before it runs any more of its own code.
	blocked
	still
)

func (id ID) pollForEnd(ctx context.Context) {
	for ctx.Err() == nil && id.Alive() {
		select {
		case <-time.After(500 * time.Millisecond):
		case <-ctx.Done():
		}
	}
}
