//go:build !windows

package desktop

import (
	"context"

	"github.com/wailsapp/wails/v2/pkg/runtime"
)

// unbury raises a window that is shown, but minimised or behind others.
func unbury(wails context.Context) { runtime.WindowUnminimise(wails) }
