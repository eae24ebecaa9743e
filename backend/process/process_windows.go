package process

import (
	"fmt"
	"os"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

// Detached returns the attributes of a process that outlives its starter's terminal.
func Detached() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: windows.DETACHED_PROCESS | windows.CREATE_NEW_PROCESS_GROUP}
}

// ShellCommand returns the command line that runs a script.
func ShellCommand(script string) []string { return []string{"cmd", "/c", script} }

// WithUmask runs start. Windows has no mask to inherit.
func WithUmask(_ int, start func()) int {
	start()
	return 0
}

// ExitStatus returns the process's exit code. Windows has no signals.
func ExitStatus(state *os.ProcessState) (code int, signal string) { return state.ExitCode(), "" }

// Table lists the processes that the user may look at.
func Table() ([]Info, error) {
	snapshot, err := windows.CreateToolhelp32Snapshot(windows.TH32CS_SNAPPROCESS, 0)
	if err != nil {
		return nil, fmt.Errorf("cannot list processes: %w", err)
	}
	defer windows.CloseHandle(snapshot) //nolint:errcheck // only read
	var table []Info
	entry := windows.ProcessEntry32{Size: uint32(unsafe.Sizeof(windows.ProcessEntry32{}))}
	for err := windows.Process32First(snapshot, &entry); err == nil; err = windows.Process32Next(snapshot, &entry) {
		if info, err := lookup(int(entry.ProcessID)); err == nil {
			info.Parent = int(entry.ParentProcessID)
			table = append(table, info)
		}
	}
	return table, nil
}

func open(pid int, access uint32) (windows.Handle, Info, error) {
	handle, err := windows.OpenProcess(access|windows.PROCESS_QUERY_LIMITED_INFORMATION|windows.SYNCHRONIZE, false, uint32(pid))
	if err != nil {
		return 0, Info{}, err
	}
	var created, ended, kernel, user windows.Filetime
	if err := windows.GetProcessTimes(handle, &created, &ended, &kernel, &user); err != nil {
		_ = windows.CloseHandle(handle)
		return 0, Info{}, err
	}
	waited, _ := windows.WaitForSingleObject(handle, 0)
	return handle, Info{ID: ID{pid, created.Nanoseconds()}, dead: waited == windows.WAIT_OBJECT_0}, nil
}

func lookup(pid int) (Info, error) {
	handle, info, err := open(pid, 0)
	if err != nil {
		return info, err
	}
	return info, windows.CloseHandle(handle)
}

var ntdll = windows.NewLazySystemDLL("ntdll.dll")

func callOn(id ID, function string) error {
	handle, info, err := open(id.PID, windows.PROCESS_SUSPEND_RESUME)
	if err != nil {
		return err
	}
	defer windows.CloseHandle(handle) //nolint:errcheck // nothing to be done about it
	if info.ID != id {
		return os.ErrProcessDone
	}
	if status, _, _ := ntdll.NewProc(function).Call(uintptr(handle)); status != 0 {
		return windows.NTStatus(status)
	}
	return nil
}

// suspend leaves a held process alone, because suspensions add up.
func suspend(id ID, held bool) error {
	if held {
		return nil
	}
	return callOn(id, "NtSuspendProcess")
}

func resume(id ID) error { return callOn(id, "NtResumeProcess") }

// activityOf trusts NtSuspendProcess, which has reached every thread when it succeeds.
func activityOf(ID) activity { return still }

// askToEnd ends the process: Windows has no gentler way to reach one in another console.
func askToEnd(id ID) { _ = signal(id, os.Kill) }

// KeepFilesPrivate does nothing: files inherit the profile folder's access list.
func KeepFilesPrivate() {}

// PassOnNoFiles does nothing: Go passes on only the handles that it is given.
func PassOnNoFiles() {}
