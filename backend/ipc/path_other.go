//go:build !linux

package ipc

import (
	"fmt"
	"syscall"
)

// withShortPath calls use with path if it fits in a socket address.
func withShortPath(path string, use func(string) error) error {
	if len(path) >= len(syscall.RawSockaddrUnix{}.Path) {
		return fmt.Errorf("%s is too long for a socket; set DOGWATCH_HOME to a shorter path", path)
	}
	return use(path)
}
