package process

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

func procFile(pid int, name string) string { return "/proc/" + strconv.Itoa(pid) + "/" + name }

func names(dir string) ([]string, error) {
	file, err := os.Open(dir)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return file.Readdirnames(-1)
}

// Table lists the machine's processes.
func Table() ([]Info, error) {
	entries, err := names("/proc")
	if err != nil {
		return nil, fmt.Errorf("cannot list processes: %w", err)
	}
	table := make([]Info, 0, len(entries))
	for _, entry := range entries {
		if entry[0] > '9' {
			continue
		}
		pid, _ := strconv.Atoi(entry)
		if info, err := lookup(pid); err == nil {
			table = append(table, info)
		}
	}
	return table, nil
}

// Indexes into what follows the name in a stat file; see proc_pid_stat(5).
const statState, statParent, statSession, statTimes, statThreads, statStart = 0, 1, 3, 11, 17, 19

// readStat makes three system calls where os.ReadFile makes nine. A freeze
// reads this file for every process on the machine.
func readStat(path string) ([]string, error) {
	fd, err := unix.Open(path, unix.O_RDONLY|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil, err
	}
	defer unix.Close(fd) //nolint:errcheck // only read
	var buffer [512]byte
	n, err := unix.Read(fd, buffer[:])
	if err != nil {
		return nil, err
	}
	// The name may itself hold spaces and brackets.
	fields := strings.Fields(string(buffer[bytes.LastIndexByte(buffer[:n], ')')+1 : n]))
	if len(fields) <= statStart {
		return nil, fmt.Errorf("%s is cut short", path)
	}
	return fields, nil
}

func lookup(pid int) (Info, error) {
	stat, err := readStat(procFile(pid, "stat"))
	if err != nil {
		return Info{}, err
	}
	info := Info{ID: ID{PID: pid}, stopped: stat[statState] == "T"}
	// A process whose first thread has ended shows as a zombie while the others run.
	info.dead = stat[statState] == "X" || stat[statState] == "Z" && stat[statThreads] == "1"
	info.Parent, _ = strconv.Atoi(stat[statParent])
	info.Session, _ = strconv.Atoi(stat[statSession])
	info.Born, err = strconv.ParseInt(stat[statStart], 10, 64)
	return info, err
}

// activityOf looks at every thread: each stops on its own.
func activityOf(id ID) activity {
	threads, _ := names(procFile(id.PID, "task"))
	doing := still
	for _, thread := range threads {
		stat, err := readStat(procFile(id.PID, "task/"+thread+"/stat"))
		switch {
		case err != nil, strings.ContainsAny(stat[statState], "TtZX"):
		case stat[statState] == "D":
			doing = blocked
		case id.Alive():
			return running
		}
	}
	return doing
}

// nap sleeps for less than the millisecond that Go's timers round up to.
func nap(length time.Duration) {
	_ = unix.Nanosleep(new(unix.NsecToTimespec(int64(length))), nil)
}

func readList(pid int, name string) []string {
	content, _ := os.ReadFile(procFile(pid, name))
	return strings.FieldsFunc(string(content), func(r rune) bool { return r == 0 })
}

// Args returns a process's command line, or nothing if it cannot be read.
func Args(pid int) []string { return readList(pid, "cmdline") }

func hasEnv(pid int, entry string) bool { return slices.Contains(readList(pid, "environ"), entry) }

// Dir returns a process's working folder, or nothing if it cannot be read.
func Dir(pid int) string {
	dir, _ := os.Readlink(procFile(pid, "cwd"))
	return dir
}

// TellsOpenFiles says whether OpenFiles knows anything on this OS.
const TellsOpenFiles = true

// OpenFiles returns the paths that a process holds open, where the OS tells.
func OpenFiles(pid int) (paths []string) {
	descriptors, _ := names(procFile(pid, "fd"))
	for _, descriptor := range descriptors {
		if path, err := os.Readlink(procFile(pid, "fd/"+descriptor)); err == nil {
			paths = append(paths, path)
		}
	}
	return paths
}

// ticksPerSecond is USER_HZ, which is 100 on every architecture that Go supports.
const ticksPerSecond = 100

// StartedAt returns when the process began.
func (id ID) StartedAt() time.Time {
	var uptime unix.Timespec
	_ = unix.ClockGettime(unix.CLOCK_BOOTTIME, &uptime)
	return time.Now().Add(time.Duration(id.Born)*(time.Second/ticksPerSecond) - time.Duration(uptime.Nano()))
}

// Namespace returns the number of our pid namespace, or nothing where the OS has none.
func Namespace() string {
	link, _ := os.Readlink("/proc/self/ns/pid")
	return strings.Trim(link, "pid:[]")
}

// CPUTime returns what a process, and the children that it has reaped, have used.
func CPUTime(pid int) (used time.Duration) {
	stat, err := readStat(procFile(pid, "stat"))
	if err != nil {
		return 0
	}
	for _, field := range stat[statTimes : statTimes+4] {
		ticks, _ := strconv.ParseInt(field, 10, 64)
		used += time.Duration(ticks) * (time.Second / ticksPerSecond)
	}
	return used
}

// AwaitEnd returns once the process has ended, or the context has.
func (id ID) AwaitEnd(ctx context.Context) {
	if fd, err := unix.PidfdOpen(id.PID, unix.O_NONBLOCK); err == nil {
		handle := os.NewFile(uintptr(fd), "pidfd")
		defer handle.Close()
		defer context.AfterFunc(ctx, func() { _ = handle.Close() })()
		if raw, err := handle.SyscallConn(); err == nil {
			_ = raw.Read(func(uintptr) bool { return !id.Alive() })
		}
	}
	id.pollForEnd(ctx) // at once done, unless the kernel is older than 5.10
}
