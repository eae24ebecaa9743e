// Package sqlitefile names SQLite files for the driver.
package sqlitefile

import (
	"net/url"
	"path/filepath"
	"strings"

	_ "modernc.org/sqlite" // the driver "sqlite"
)

// URI returns the data source name of an absolute path, which may hold ?, # or %.
func URI(path, options string) string {
	// A Windows path needs a slash before its drive.
	slashed := "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")
	return (&url.URL{Scheme: "file", Path: slashed, RawQuery: options}).String()
}
