package config

import (
	"os"
	"path/filepath"

	"github.com/adrg/xdg"
)

// Paths says where Dogwatch keeps its own files.
type Paths struct {
	File  string // the config file
	State string // the store, sockets, logs and programs' output
}

// FindPaths follows DOGWATCH_HOME, or else the OS's conventions. The sockets
// live with the state, not in XDG_RUNTIME_DIR: cron and some SSH logins lack
// that variable, and would start a second daemon.
func FindPaths() (Paths, error) {
	home := os.Getenv("DOGWATCH_HOME")
	if home == "" {
		return Paths{filepath.Join(xdg.ConfigHome, "dogwatch", "config.yaml"), filepath.Join(xdg.StateHome, "dogwatch")}, nil
	}
	home, err := filepath.Abs(home)
	return Paths{filepath.Join(home, "config.yaml"), home}, err
}
