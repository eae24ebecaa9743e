// Package desktop tests the production app on a real Linux desktop: an X
// server, a window manager, a panel with a tray and a notification server, all
// of its own. It leaves screenshots in build/screenshots.
package desktop
