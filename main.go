// Dogwatch-app is the tray, the window, the notifications and the review dialog.
// It is only a client of the daemon: closing it changes nothing for an agent.
package main

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"os"

	"github.com/wailsapp/wails/v2"
	"github.com/wailsapp/wails/v2/pkg/options"
	"github.com/wailsapp/wails/v2/pkg/options/assetserver"
	"github.com/wailsapp/wails/v2/pkg/options/linux"

	"dogwatch/backend/config"
	"dogwatch/backend/desktop"
	"dogwatch/frontend"
)

//go:embed build/appicon.png
var appIcon []byte

func main() {
	if err := run(); err != nil && !errors.Is(err, desktop.ErrRaised) {
		fmt.Fprintln(os.Stderr, "dogwatch-app:", err)
		os.Exit(1)
	}
}

func run() error {
	if desktop.ListingMethods {
		return wails.Run(&options.App{Bind: []any{&App{}}})
	}
	paths, err := config.FindPaths()
	if err != nil {
		return err
	}
	desk, err := desktop.Open(paths.State)
	if err != nil {
		return err
	}
	defer desk.Close()

	return wails.Run(&options.App{
		Title:             "Dogwatch",
		Width:             980,
		Height:            700,
		MinWidth:          480,
		MinHeight:         400,
		HideWindowOnClose: true,
		AssetServer:       &assetserver.Options{Assets: frontend.Assets},
		Bind:              []any{&App{desk}},
		OnStartup:         desk.Serve,
		OnBeforeClose: func(context.Context) (prevent bool) {
			desk.Stop() // while the main loop still runs, so that dialogs can close
			return false
		},
		Linux: &linux.Options{Icon: appIcon, ProgramName: "dogwatch", WebviewGpuPolicy: linux.WebviewGpuPolicyNever},
	})
}
