package process

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"
)

const (
	stopTimeout = 2 * time.Second
	// blockedTimeout lets a write that is under way finish. The parent of a
	// vfork, though, stays blocked for as long as its child is frozen.
	blockedTimeout = 100 * time.Millisecond
	// mostRounds bounds the chase after children that are forked meanwhile.
	mostRounds = 100
)

// Tree is a program and all that it has started, however those have since
// changed their parent, group or session.
type Tree struct {
	Root ID
	// Mark is an environment entry that only this tree inherits. It finds the
	// orphans that have also left the root's session.
	Mark string
	// Spare are pids that never belong to the tree, even if it started them.
	Spare []int
}

// Levels returns the living members, parents a level before their children.
func (t Tree) Levels() ([][]Info, error) {
	table, err := Table()
	return t.LevelsIn(table), err
}

// LevelsIn is Levels within a table that the caller has read.
func (t Tree) LevelsIn(table []Info) (levels [][]Info) {
	byPID := make(map[int]Info, len(table))
	for _, p := range table {
		byPID[p.PID] = p
	}
	hasRoot := t.Root != ID{} && byPID[t.Root.PID].ID == t.Root
	const outside = -1
	depths := make(map[int]int, len(table))
	var depthOf func(Info) int
	depthOf = func(p Info) int {
		if depth, known := depths[p.PID]; known {
			return depth
		}
		depth := outside
		depths[p.PID] = depth // a table read while pids are reused may hold a cycle
		parent, hasParent := byPID[p.Parent]
		switch {
		case p.ID == t.Root:
			depth = 0
		case p.Born < t.Root.Born, p.PID == os.Getpid(), slices.Contains(t.Spare, p.PID):
		case hasParent && parent.Born <= p.Born && depthOf(parent) >= 0:
			depth = depthOf(parent) + 1
		case hasRoot && p.Session == t.Root.PID, t.Mark != "" && hasEnv(p.PID, t.Mark):
			depth = 0
		}
		depths[p.PID] = depth
		return depth
	}
	for _, p := range table {
		if depth := depthOf(p); depth >= 0 && !p.dead {
			for len(levels) <= depth {
				levels = append(levels, nil)
			}
			levels[depth] = append(levels[depth], p)
		}
	}
	return levels
}

// Freeze stops every member and verifies it. It returns the processes that it
// stopped, in that order, also when it fails to stop them all. Held are those
// of an earlier Freeze that has not been thawed.
//
// A parent is seen to have stopped before its children are signalled. A shell
// that saw its job stop would take the terminal back from it.
func (t Tree) Freeze(held []ID) ([]ID, error) {
	var failure error
	tried := map[ID]bool{}
	var levels [][]Info
	if root, err := lookup(t.Root.PID); err == nil && root.ID == t.Root {
		levels = [][]Info{{root}} // without waiting for the table, which is slow to read
	}
	for round := range mostRounds {
		found := false
		for _, level := range levels {
			var stopping []ID
			for _, p := range level {
				// One that the user had stopped is not ours to thaw. One that
				// we stopped may have been continued by a sibling.
				if p.stopped || tried[p.ID] && (failure != nil || activityOf(p.ID) != running) {
					continue
				}
				tried[p.ID], found = true, true
				if err := suspend(p.ID, slices.Contains(held, p.ID)); err != nil && p.Alive() {
					failure = cmp.Or(failure, fmt.Errorf("%s cannot be stopped: %w", describe(p.ID), err))
				} else if err == nil {
					stopping = append(stopping, p.ID)
				}
			}
			failure = cmp.Or(failure, awaitStill(stopping))
			held = append(held, slices.DeleteFunc(stopping, func(id ID) bool { return slices.Contains(held, id) })...)
		}
		if !found && round > 0 {
			return held, failure
		}
		var err error
		if levels, err = t.Levels(); err != nil {
			return held, err
		}
	}
	return held, cmp.Or(failure, errors.New("new processes keep appearing"))
}

func awaitStill(ids []ID) error {
	began := time.Now()
	for _, id := range ids {
		for pause := 20 * time.Microsecond; ; pause = min(2*pause, 5*time.Millisecond) {
			doing, waited := activityOf(id), time.Since(began)
			if doing == still || doing == blocked && waited > blockedTimeout {
				break
			}
			if waited > stopTimeout {
				return fmt.Errorf("%s does not stop", describe(id))
			}
			nap(pause)
		}
	}
	return nil
}

// Thaw continues what Freeze stopped, children first, so that no parent ever sees a stopped child.
func Thaw(held []ID) error {
	var failure error
	for _, id := range slices.Backward(held) {
		if err := resume(id); err != nil && id.Alive() {
			failure = cmp.Or(failure, fmt.Errorf("%s cannot be continued: %w", describe(id), err))
		}
	}
	return failure
}

// End asks every member to end, and after the grace kills those that remain.
// With no grace they never run again.
func (t Tree) End(grace time.Duration) error {
	var members []ID
	if grace > 0 {
		levels, err := t.Levels()
		if err != nil {
			return err
		}
		for _, p := range slices.Concat(levels...) {
			members = append(members, p.ID)
			askToEnd(p.ID)
		}
		awaitGone(members, grace)
	}
	// Frozen first, or a child forked during the kill would be missed.
	_, _ = t.Freeze(nil)
	levels, err := t.Levels()
	for _, p := range slices.Concat(levels...) {
		members = append(members, p.ID)
	}
	for _, id := range slices.Backward(members) {
		_ = signal(id, os.Kill) // what matters is whether it has gone
	}
	if survivor, survives := awaitGone(members, stopTimeout); survives {
		return fmt.Errorf("%s cannot be ended", describe(survivor))
	}
	return err
}

func awaitGone(ids []ID, timeout time.Duration) (survivor ID, survives bool) {
	deadline := time.Now().Add(timeout)
	for _, id := range ids {
		for ; id.Alive(); time.Sleep(2 * time.Millisecond) {
			if time.Now().After(deadline) {
				return id, true
			}
		}
	}
	return ID{}, false
}

// signal reaches this very process or none: where the OS has handles, the one
// taken before the check stays with the process whatever becomes of its pid.
func signal(id ID, sig os.Signal) error {
	handle, err := os.FindProcess(id.PID)
	if err != nil {
		return err
	}
	defer handle.Release() //nolint:errcheck // nothing to be done about it
	if !id.Alive() {
		return os.ErrProcessDone
	}
	return handle.Signal(sig)
}

func describe(id ID) string {
	if args := Args(id.PID); len(args) > 0 {
		return fmt.Sprintf("pid %d (%s)", id.PID, filepath.Base(args[0]))
	}
	return fmt.Sprintf("pid %d", id.PID)
}
