//go:build !linux

package process

import (
	"slices"
	"time"

	psutil "github.com/shirou/gopsutil/v4/process"
)

func inspect(pid int) *psutil.Process { return &psutil.Process{Pid: int32(pid)} }

func nap(length time.Duration) { time.Sleep(length) }

// Args returns a process's command line, or nothing if it cannot be read.
func Args(pid int) []string {
	args, _ := inspect(pid).CmdlineSlice()
	return args
}

func hasEnv(pid int, entry string) bool {
	env, _ := inspect(pid).Environ()
	return slices.Contains(env, entry)
}

// Dir returns a process's working folder, or nothing if it cannot be read.
func Dir(pid int) string {
	dir, _ := inspect(pid).Cwd()
	return dir
}

// OpenFiles returns the paths that a process holds open, where the OS tells.
func OpenFiles(int) []string { return nil }
