// Package opencode reads the SQLite store of OpenCode, versions 1 and 2.
// docs/agents.md says what its rows mean.
package opencode

import (
	"cmp"
	"path/filepath"
	"time"

	"dogwatch/backend/agent"
)

const name = "opencode"

// Agent is OpenCode.
var Agent = agent.Agent{
	Name:        name,
	Versions:    "1.2 to 2.2",
	Programs:    []string{"opencode", "opencode.exe", "opencode2", ".opencode"},
	ServiceFlag: "--service",
	Locate:      locate,
	Open:        func(path string, since time.Time) agent.Reader { return newReader(path, since) },
	PrivateFlag: "--standalone",
	SharesStore: true,
}

// locate follows OpenCode, which uses ~/.local/share on every OS.
func locate(getenv func(string) string, home string) []agent.Location {
	dir := filepath.Join(cmp.Or(getenv("XDG_DATA_HOME"), filepath.Join(home, ".local", "share")), name)
	locations := []agent.Location{{Agent: name, Dir: dir, Prefix: "opencode", Suffix: ".db"}}
	if path := getenv("OPENCODE_DB"); path != "" && path != ":memory:" {
		if !filepath.IsAbs(path) {
			path = filepath.Join(dir, path)
		}
		locations = append(locations, agent.Location{Agent: name, Dir: filepath.Dir(path), Prefix: filepath.Base(path)})
	}
	return locations
}
