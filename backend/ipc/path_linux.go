package ipc

import (
	"fmt"
	"os"
	"path/filepath"
	"syscall"
)

// withShortPath calls use with a name for path that fits in a socket address.
func withShortPath(path string, use func(string) error) error {
	if len(path) < len(syscall.RawSockaddrUnix{}.Path) {
		return use(path)
	}
	dir, err := os.Open(filepath.Dir(path))
	if err != nil {
		return err
	}
	defer dir.Close()
	return use(fmt.Sprintf("/proc/self/fd/%d/%s", dir.Fd(), filepath.Base(path)))
}
