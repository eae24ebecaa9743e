// Dogwatch keeps watch over AI coding agents. This is its command line, its
// daemon and its terminal host.
package main

import (
	"os"

	"dogwatch/backend/cli"
)

func main() { os.Exit(cli.Main()) }
