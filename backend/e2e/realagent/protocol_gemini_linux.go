package realagent

import (
	"encoding/json"
	"net/http"
)

// geminiContent is Google's streamGenerateContent.
type geminiContent struct{ stream }

func (p geminiContent) beginText(text string) {
	p.data(object{"candidates": []object{{"content": modelContent(object{"text": text})}}})
}

func (p geminiContent) finishText(string) { p.finish(object{"text": ""}) }

func (p geminiContent) callTool(id, name string, arguments object) {
	p.finish(object{"functionCall": object{"id": id, "name": name, "args": arguments}})
}

func (geminiContent) refusal(status int) object {
	return object{"error": object{"code": status, "message": http.StatusText(status)}}
}

func modelContent(part object) object { return object{"role": "model", "parts": []object{part}} }

func (p geminiContent) finish(part object) {
	p.data(object{
		"candidates": []object{{"content": modelContent(part), "finishReason": "STOP"}},
		"usageMetadata": object{
			"promptTokenCount": inputTokens, "cachedContentTokenCount": cachedTokens,
			"candidatesTokenCount": outputTokens, "totalTokenCount": totalTokens,
		},
	})
}

// summarise answers the two requests, neither streamed, with which Gemini CLI compacts a conversation.
func summarise(w http.ResponseWriter) {
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(object{"totalTokens": 10, "candidates": []object{
		{"content": object{"role": "model", "parts": []object{{"text": "<state_snapshot>Done</state_snapshot>"}}}, "finishReason": "STOP"},
	}})
}
