package agent

import (
	"path/filepath"
	"slices"
	"strings"
	"time"

	"dogwatch/backend/process"
	"dogwatch/backend/session"
)

const (
	// A prompt reaches the store within afterEnter of the key, or for a command
	// that carries its prompt, within afterStart of the program's start.
	afterEnter = 5 * time.Second
	afterStart = time.Minute
	// clockSlack allows for stores that round their times down.
	clockSlack = 100 * time.Millisecond
)

// Suspect is a hosted program that may have written a conversation.
type Suspect struct {
	session.Program
	Tree process.Tree
	// Agent and Dir are as it was started, which is all that is known once it has ended.
	Agent, Dir string
	// Prompted is set if it has written another conversation.
	Prompted bool
}

// Authors returns the indexes of the suspects that may have given a
// conversation its latest prompt. One is the answer; more means that it cannot be told.
func (s Set) Authors(c session.Conversation, suspects []Suspect) (authors []int) {
	var wereRunning []int
	for i, p := range suspects {
		if p.StartedAt.Before(c.PromptedAt.Add(clockSlack)) && (p.Exit == nil || !p.Exit.At.Before(c.PromptedAt)) {
			wereRunning = append(wereRunning, i)
		}
	}
	if len(wereRunning) == 0 {
		return nil
	}
	table, _ := process.Table() // without one, only the programs that have ended can be told
	rivals := s.workingOn(c, table)
	for _, i := range wereRunning {
		p, before := suspects[i], len(rivals)
		members := slices.Concat(p.Tree.LevelsIn(table)...)
		rivals = slices.DeleteFunc(rivals, func(rival process.Info) bool { return slices.Contains(members, rival) })
		if len(rivals) < before || p.Agent == c.Agent && p.Dir == realPath(c.Dir) {
			authors = append(authors, i)
		}
	}
	if len(authors) <= 1 && len(rivals) == 0 {
		return authors
	}
	// Several agents share the folder, so go by which was just given a prompt.
	justBefore := func(moment time.Time, within time.Duration) bool {
		gap := c.PromptedAt.Sub(moment)
		return gap > -clockSlack && gap < within
	}
	return slices.DeleteFunc(authors, func(i int) bool {
		p := suspects[i]
		return !justBefore(p.SubmittedAt, afterEnter) && (p.Prompted || !justBefore(p.StartedAt, afterStart))
	})
}

// workingOn returns the agent's processes that best fit a conversation: those
// that name it, else those in its folder, else those above or below that.
func (s Set) workingOn(c session.Conversation, table []process.Info) []process.Info {
	var named, inFolder, nearby []process.Info
	dir := realPath(c.Dir)
	for _, p := range table {
		if p.ID == process.ID(c.Process) {
			return []process.Info{p}
		}
		args := process.Args(p.PID)
		if a, ok := s.Running(args); !ok || a.Name != c.Agent || a.isService(args) {
			continue
		}
		switch cwd := process.Dir(p.PID); {
		case slices.Contains(args, c.ID):
			named = append(named, p)
		case cwd == dir:
			inFolder = append(inFolder, p)
		case cwd != "" && (Within(cwd, dir) || Within(dir, cwd)):
			nearby = append(nearby, p)
		}
	}
	for _, fitting := range [][]process.Info{named, inFolder} {
		if len(fitting) > 0 {
			return fitting
		}
	}
	// Nearby is a guess, fit only for a conversation that was resumed from elsewhere in its project.
	if c.PromptedAt.Sub(c.CreatedAt) < afterStart {
		return nil
	}
	return nearby
}

// Within reports whether a path is the folder, or below it.
func Within(path, dir string) bool {
	rest, ok := strings.CutPrefix(path, dir)
	return ok && (rest == "" || rest[0] == filepath.Separator)
}

func realPath(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return path
}
