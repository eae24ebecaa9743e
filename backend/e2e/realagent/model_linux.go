package realagent

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
)

type object = map[string]any

// Model is a model server on loopback that answers from a script, in whichever
// protocol it is asked.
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
	m.url = server.URL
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
	if strings.HasSuffix(r.URL.Path, ":generateContent") || strings.HasSuffix(r.URL.Path, ":countTokens") {
		summarise(w)
		return
	}
	spoken := protocolAt(r.URL.Path, stream{w})
	var request struct{ Tools []any }
	if spoken == nil || json.NewDecoder(r.Body).Decode(&request) != nil {
		http.NotFound(w, r)
		return
	}
	next := Says(Title) // only side requests, as for a title, offer no tools
	if len(request.Tools) > 0 {
		m.mu.Lock()
		next = m.script[min(m.asked, len(m.script)-1)]
		m.asked++
		m.mu.Unlock()
	}
	next(reply{spoken, w, r.Context().Done()})
}

func protocolAt(path string, s stream) protocol {
	switch {
	case path == "/v1/chat/completions":
		return openAIChat{s}
	case path == "/v1/responses":
		return openAIResponses{s, newID("msg")}
	case path == "/v1/messages":
		return anthropicMessages{s}
	case strings.HasSuffix(path, ":streamGenerateContent"):
		return geminiContent{s}
	}
	return nil
}
