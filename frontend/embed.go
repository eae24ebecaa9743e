// Package frontend holds the built page, so that any binary embeds the same one.
package frontend

import "embed"

// Assets is the output of `npm run build`, under dist.
//
//go:embed all:dist
var Assets embed.FS
