//go:build !bindings

package desktop

// ListingMethods is set only in the run by which Wails' own build lists the app's methods.
const ListingMethods = false
