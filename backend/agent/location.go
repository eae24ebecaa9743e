package agent

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// Location is a place where an agent's stores are, or may appear.
type Location struct {
	Agent string `json:"agent"`
	Dir   string `json:"dir"`
	// A store's file name is Prefix alone, or with a Suffix, anything between the two.
	Prefix string `json:"prefix"`
	Suffix string `json:"suffix,omitempty"`
}

func (l Location) matches(name string) bool {
	if l.Suffix == "" {
		return name == l.Prefix
	}
	return strings.HasPrefix(name, l.Prefix) && strings.HasSuffix(name, l.Suffix)
}

// stores returns the real paths of the stores that are there now. A folder
// that does not exist is no problem: the agent may never have run.
func (l Location) stores() ([]string, error) {
	entries, err := os.ReadDir(l.Dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var paths []string
	for _, entry := range entries {
		if !l.matches(entry.Name()) {
			continue
		}
		// SQLite writes its log beside a link's target, so that is what to watch.
		if path, err := filepath.EvalSymlinks(filepath.Join(l.Dir, entry.Name())); err == nil {
			paths = append(paths, path)
		}
	}
	return paths, err
}
