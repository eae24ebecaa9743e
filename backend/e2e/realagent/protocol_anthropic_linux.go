package realagent

import "net/http"

// anthropicMessages is Anthropic's Messages API.
type anthropicMessages struct{ stream }

func (p anthropicMessages) beginText(text string) {
	p.begin(object{"type": "text", "text": ""}, object{"type": "text_delta", "text": text})
}

func (p anthropicMessages) finishText(string) { p.finish("end_turn") }

func (p anthropicMessages) callTool(id, name string, arguments object) {
	p.begin(
		object{"type": "tool_use", "id": id, "name": name, "input": object{}},
		object{"type": "input_json_delta", "partial_json": encode(arguments)},
	)
	p.finish("tool_use")
}

func (anthropicMessages) refusal(status int) object {
	kind := "api_error"
	if status == http.StatusUnauthorized {
		kind = "authentication_error"
	}
	return object{"type": "error", "error": object{"type": kind, "message": http.StatusText(status)}}
}

func (p anthropicMessages) begin(block, delta object) {
	p.event("message_start", object{"message": object{
		"id": newID("msg"), "type": "message", "role": "assistant", "model": claudeModel, "content": []object{},
		"usage": object{"input_tokens": freshTokens, "cache_read_input_tokens": cachedTokens, "output_tokens": 1},
	}})
	p.event("content_block_start", object{"index": 0, "content_block": block})
	p.event("content_block_delta", object{"index": 0, "delta": delta})
}

func (p anthropicMessages) finish(reason string) {
	p.event("content_block_stop", object{"index": 0})
	p.event("message_delta", object{"delta": object{"stop_reason": reason}, "usage": object{"output_tokens": outputTokens}})
	p.event("message_stop", object{})
}
