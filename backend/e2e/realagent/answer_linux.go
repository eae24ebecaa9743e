package realagent

import (
	"encoding/json"
	"net/http"
)

// Answer is one scripted reply of the model server.
type Answer func(reply)

type reply struct {
	protocol
	w      http.ResponseWriter
	hungUp <-chan struct{}
}

// Says answers with text.
func Says(text string) Answer {
	return func(r reply) {
		r.beginText(text)
		r.finishText(text)
	}
}

// CallsTool answers with a tool call.
func CallsTool(name string, arguments object) Answer {
	id := newID("call")
	return func(r reply) { r.callTool(id, name, arguments) }
}

// Refuses answers with an HTTP error.
func Refuses(status int) Answer {
	return func(r reply) {
		r.w.Header().Set("Content-Type", "application/json")
		r.w.Header().Set("Retry-After", "1")
		r.w.WriteHeader(status)
		_ = json.NewEncoder(r.w).Encode(r.refusal(status))
	}
}

// BreaksOff ends the stream cleanly after the text, if any, without finishing.
func BreaksOff(text string) Answer {
	return func(r reply) {
		r.w.Header().Set("Content-Type", eventStream)
		if text != "" {
			r.beginText(text)
		}
	}
}

// NeverFinishes sends the text and keeps the stream open.
func NeverFinishes(text string) Answer {
	return func(r reply) {
		r.beginText(text)
		<-r.hungUp
	}
}

// After holds an answer back until the channel is closed.
func After(released <-chan struct{}, answer Answer) Answer {
	return func(r reply) {
		select {
		case <-released:
			answer(r)
		case <-r.hungUp:
		}
	}
}
