package agent

import (
	"slices"

	"dogwatch/backend/process"
)

// Inside is what a look at a hosted tree's processes shows.
type Inside struct {
	// Agent is the agent that the tree's first process runs, if any.
	Agent string
	// HoldsStore is set when a member has one of the stores open, so that its turns are sure to be seen.
	HoldsStore bool
	// RunsTools is set when a member other than the agent has a terminal
	// session of its own. Shell tools do; language and MCP servers do not.
	RunsTools bool
}

// Inspect looks at a tree.
func (s Set) Inspect(tree process.Tree, stores []Source) (inside Inside) {
	levels, _ := tree.Levels() // with no table, nothing is known
	for _, p := range slices.Concat(levels...) {
		a, isAgent := s.Running(process.Args(p.PID))
		if p.ID == tree.Root {
			inside.Agent = a.Name
		}
		inside.RunsTools = inside.RunsTools || !isAgent && p.Session != tree.Root.PID
		inside.HoldsStore = inside.HoldsStore || holdsAny(p.PID, stores)
	}
	return inside
}

// ServiceHolds reports whether an agent's shared service has one of the stores open.
func (s Set) ServiceHolds(stores []Source) bool {
	table, _ := process.Table()
	return slices.ContainsFunc(table, func(p process.Info) bool {
		args := process.Args(p.PID)
		a, isAgent := s.Running(args)
		return isAgent && a.isService(args) && holdsAny(p.PID, stores)
	})
}

func holdsAny(pid int, stores []Source) bool {
	if len(stores) == 0 {
		return false
	}
	open := process.OpenFiles(pid)
	return slices.ContainsFunc(stores, func(store Source) bool {
		return slices.ContainsFunc(open, func(path string) bool { return Within(path, store.Path) })
	})
}
