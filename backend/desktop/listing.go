//go:build bindings

package desktop

// ListingMethods is set in the run by which Wails' own build lists the app's
// methods. That run must not put up a tray, or raise an app that is in use.
const ListingMethods = true
