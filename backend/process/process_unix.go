//go:build unix

package process

import "syscall"

// Detached returns the attributes of a process that outlives its starter's terminal.
func Detached() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }
