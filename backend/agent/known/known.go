// Package known lists the agents that Dogwatch reads.
package known

import (
	"dogwatch/backend/agent"
	"dogwatch/backend/agent/opencode"
)

// Agents has one line for each folder beside this one.
var Agents = agent.Set{
	opencode.Agent,
}
