// Package realagent points a real agent, as `make test-agents` installs it, at
// a scripted model server.
package realagent
