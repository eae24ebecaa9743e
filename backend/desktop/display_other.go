//go:build !linux

package desktop

// needDisplay has nothing to check where every login has one.
func needDisplay() error { return nil }
