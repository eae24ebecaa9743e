package agent

import (
	"slices"
	"time"

	"dogwatch/backend/process"
	"dogwatch/backend/session"
)

// Workers returns the processes of which at least one is doing a conversation's
// open turn, so that the turn has died when all have gone. It goes by the
// agent's own word, else by who holds the store open, else by the folder.
func (s Set) Workers(c session.Conversation) []process.ID {
	named := process.ID(c.Process)
	if named.Alive() {
		return []process.ID{named}
	}
	table, _ := process.Table() // without one, none is found
	var holders, plausible []process.ID
	dir := realPath(c.Dir)
	for _, p := range table {
		args := process.Args(p.PID)
		a, isAgent := s.Running(args)
		if !isAgent || a.Name != c.Agent || p.StartedAt().After(c.UpdatedAt.Add(time.Second)) {
			continue
		}
		isService := a.isService(args)
		fits := !isService && (slices.Contains(args, c.ID) || process.Dir(p.PID) == dir)
		if (fits || isService || !a.SharesStore) && slices.Contains(process.OpenFiles(p.PID), c.Store) {
			holders = append(holders, p.ID)
		}
		if fits || isService && !process.TellsOpenFiles {
			plausible = append(plausible, p.ID)
		}
	}
	switch {
	case len(holders) > 0:
		return holders
	case len(plausible) == 0 && named.PID != 0:
		return []process.ID{named} // its word may be stale, so only if nothing else fits
	}
	return plausible
}
