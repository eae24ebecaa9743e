//go:build !linux || bindings

package desktop

// needDisplay has nothing to check on macOS and Windows, or when Wails runs
// the app only to list its bindings.
func needDisplay() error { return nil }
