//go:build bindings

package main

import (
	"log"

	"github.com/wailsapp/wails/v2"
	"github.com/wailsapp/wails/v2/pkg/options"
)

// Wails' own build runs the app once to list its methods. That run must not
// put up a tray, or raise an app that is in use.
func main() {
	if err := wails.Run(&options.App{Bind: []any{&App{}}}); err != nil {
		log.Fatal(err)
	}
}
