// Appicon redraws build/appicon.png. Run it from the top of the repository.
package main

import (
	"log"

	"github.com/fogleman/gg"

	"dogwatch/backend/desktop/icon"
)

func main() {
	// Linux hands the icon to the X server whole, and GTK drops one that is much larger.
	if err := gg.SavePNG("build/appicon.png", icon.App(256)); err != nil {
		log.Fatal(err)
	}
}
