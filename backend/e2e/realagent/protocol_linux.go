package realagent

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"net/http"
)

// protocol writes the parts of one answer as a provider would.
type protocol interface {
	beginText(text string)
	finishText(text string)
	// callTool is a whole answer.
	callTool(id, name string, arguments object)
	refusal(status int) object
}

// What every finished answer is said to have used.
const (
	freshTokens  = 900
	cachedTokens = 300
	outputTokens = 100
	inputTokens  = freshTokens + cachedTokens
	totalTokens  = inputTokens + outputTokens
)

// TokensPerAnswer is what the gauge counts of each finished answer.
const TokensPerAnswer = freshTokens + outputTokens

const eventStream = "text/event-stream"

// stream sends server-sent events.
type stream struct{ w http.ResponseWriter }

func (s stream) write(event string) {
	s.w.Header().Set("Content-Type", eventStream)
	fmt.Fprint(s.w, event, "\n\n")
	s.w.(http.Flusher).Flush()
}

func (s stream) data(payload object) { s.write("data: " + encode(payload)) }

func (s stream) event(name string, payload object) {
	payload["type"] = name
	s.write("event: " + name + "\ndata: " + encode(payload))
}

func encode(value object) string {
	encoded, _ := json.Marshal(value) // of literals, which cannot fail
	return string(encoded)
}

func newID(prefix string) string { return prefix + "_" + rand.Text() }
