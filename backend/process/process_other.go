//go:build !linux

package process

import (
	"context"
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

// TellsOpenFiles says whether OpenFiles knows anything on this OS.
const TellsOpenFiles = false

// OpenFiles returns the paths that a process holds open, where the OS tells.
func OpenFiles(int) []string { return nil }

// StartedAt returns when the process began.
func (id ID) StartedAt() time.Time { return time.Unix(0, id.Born) }

// Namespace returns the number of our pid namespace, or nothing where the OS has none.
func Namespace() string { return "" }

// CPUTime returns what a process has used.
func CPUTime(pid int) time.Duration {
	times, err := inspect(pid).Times()
	if err != nil {
		return 0
	}
	return time.Duration((times.User + times.System) * float64(time.Second))
}

// AwaitEnd returns once the process has ended, or the context has.
func (id ID) AwaitEnd(ctx context.Context) { id.pollForEnd(ctx) }
