package realagent

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"sync"
	"testing"
)

type object = map[string]any

// Answer is one scripted reply of the model server.
type Answer func(w http.ResponseWriter, r *http.Request)

// Model speaks OpenAI's chat completions on loopback, from a script.
type Model struct {
	url    string
	mu     sync.Mutex
	script []Answer
	asked  int
}

// Title is what the model calls every session.
const Title = "Shop task"

func startModel(t *testing.T) *Model {
	m := &Model{}
	server := httptest.NewServer(m)
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	m.url = server.URL + "/v1"
	return m
}

// Will sets the script. Its last answer is repeated.
func (m *Model) Will(script ...Answer) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.script, m.asked = script, 0
}

// Requests counts those made since the script was set.
func (m *Model) Requests() int {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.asked
}

func (m *Model) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var request struct{ Tools []any }
	if err := json.NewDecoder(r.Body).Decode(&request); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	next := Says(Title) // only the request for a title offers no tools
	if len(request.Tools) > 0 {
		m.mu.Lock()
		next = m.script[min(m.asked, len(m.script)-1)]
		m.asked++
		m.mu.Unlock()
	}
	next(w, r)
}

func send(w http.ResponseWriter, chunk object) {
	w.Header().Set("Content-Type", "text/event-stream")
	chunk["id"], chunk["object"], chunk["model"] = "mock", "chat.completion.chunk", "mock-1"
	encoded, _ := json.Marshal(chunk)
	fmt.Fprintf(w, "data: %s\n\n", encoded)
	w.(http.Flusher).Flush()
}

func sendDelta(w http.ResponseWriter, delta object) {
	send(w, object{"choices": []object{{"index": 0, "delta": delta}}})
}

// TokensPerAnswer is what the gauge counts of each finished answer: 900 uncached in, 100 out.
const TokensPerAnswer = 1000

func finish(w http.ResponseWriter, reason string) {
	send(w, object{
		"choices": []object{{"index": 0, "delta": object{}, "finish_reason": reason}},
		"usage":   object{"prompt_tokens": 1200, "completion_tokens": 100, "total_tokens": 1300, "prompt_tokens_details": object{"cached_tokens": 300}},
	})
	fmt.Fprint(w, "data: [DONE]\n\n")
}

// Says answers with text.
func Says(text string) Answer {
	return func(w http.ResponseWriter, _ *http.Request) {
		sendDelta(w, object{"role": "assistant", "content": text})
		finish(w, "stop")
	}
}

// CallsTool answers with a tool call.
func CallsTool(name string, arguments object) Answer {
	id := "call_" + rand.Text()
	encoded, _ := json.Marshal(arguments)
	return func(w http.ResponseWriter, _ *http.Request) {
		sendDelta(w, object{"role": "assistant", "tool_calls": []object{
			{"index": 0, "id": id, "type": "function", "function": object{"name": name, "arguments": string(encoded)}},
		}})
		finish(w, "tool_calls")
	}
}

// Refuses answers with an HTTP error.
func Refuses(status int) Answer {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		w.Header().Set("Retry-After", "1")
		w.WriteHeader(status)
		_ = json.NewEncoder(w).Encode(object{"error": object{"message": http.StatusText(status)}})
	}
}

// BreaksOff ends the stream cleanly after the text, if any, without finishing.
func BreaksOff(text string) Answer {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/event-stream")
		if text != "" {
			sendDelta(w, object{"role": "assistant", "content": text})
		}
	}
}

// NeverFinishes sends the text and keeps the stream open.
func NeverFinishes(text string) Answer {
	return func(w http.ResponseWriter, r *http.Request) {
		sendDelta(w, object{"role": "assistant", "content": text})
		<-r.Context().Done()
	}
}
