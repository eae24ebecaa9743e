package agent

import (
	"bytes"
	"context"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"
)

func (a Agent) isService(args []string) bool {
	return a.ServiceFlag != "" && slices.Contains(args, a.ServiceFlag)
}

// Isolate rewrites a command, where it must, so that the agent works inside its
// own process tree. A shared service would go on working when the client is frozen.
func (a Agent) Isolate(ctx context.Context, path string, args []string) []string {
	options := args[1:]
	if end := slices.Index(options, "--"); end >= 0 {
		options = options[:end]
	}
	chosen := func(option string) bool {
		return option == a.PrivateFlag || strings.HasPrefix(option, "--server") || strings.HasPrefix(option, "--remote")
	}
	if a.PrivateFlag == "" || slices.ContainsFunc(options, chosen) || isUsersScript(path) {
		return args
	}
	// Its own help knows whether this version and this subcommand take the flag.
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	help, _ := exec.CommandContext(ctx, path, append(slices.Clone(options), "--help")...).Output()
	if !slices.Contains(strings.Fields(string(help)), a.PrivateFlag) {
		return args
	}
	return slices.Insert(slices.Clone(args), 1+len(options), a.PrivateFlag)
}

// isUsersScript tells a script of the agent's name from the agent or its npm
// launcher. A script may not know --help, and would then do its work unguarded.
func isUsersScript(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return true
	}
	defer file.Close()
	start, _ := io.ReadAll(io.LimitReader(file, 64))
	return bytes.HasPrefix(start, []byte("#!")) && !bytes.HasPrefix(start, []byte("#!/usr/bin/env node\n"))
}
