// Package opencode reads the SQLite store of OpenCode, versions 1 and 2.
// docs/opencode.md says what its rows mean.
package opencode

import (
	"cmp"
	"context"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"dogwatch/backend/agent"
)

const name = "opencode"

// Agent is OpenCode.
var Agent = agent.Agent{
	Name:        name,
	Programs:    []string{"opencode", "opencode.exe", "opencode2", ".opencode"},
	ServiceFlag: "--service",
	Locate:      locate,
	Open:        func(path string, since time.Time) agent.Reader { return newReader(path, since) },
	Isolate:     isolate,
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

// isolate gives OpenCode 2 a private server. Otherwise its turns run in a
// shared service, which goes on working when the client is frozen.
func isolate(ctx context.Context, path string, args []string) []string {
	options := args[1:]
	if end := slices.Index(options, "--"); end >= 0 {
		options = options[:end]
	}
	chosen := func(option string) bool { return option == "--standalone" || strings.HasPrefix(option, "--server") }
	if slices.ContainsFunc(options, chosen) || !isNative(path) {
		return args
	}
	// Its own help knows whether this version and this subcommand take the flag.
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	help, _ := exec.CommandContext(ctx, path, append(slices.Clone(options), "--help")...).Output()
	if !strings.Contains(string(help), "  --standalone ") {
		return args
	}
	return slices.Insert(slices.Clone(args), 1+len(options), "--standalone")
}

// isNative tells OpenCode itself from a user's script of that name, which may
// not know --help and would then do its work unguarded.
func isNative(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	start := make([]byte, 2)
	_, err = io.ReadFull(file, start)
	return err == nil && string(start) != "#!"
}
