package process

import (
	"syscall"

	"golang.org/x/sys/windows"
)

// Detached returns the attributes of a process that outlives its starter's terminal.
func Detached() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: windows.DETACHED_PROCESS | windows.CREATE_NEW_PROCESS_GROUP}
}
