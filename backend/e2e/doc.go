// Package e2e tests the production binaries from outside. The scripts in
// testdata are the command line's specification.
package e2e
