package realagent

import "net/http"

// openAIChat is OpenAI's chat completions.
type openAIChat struct{ stream }

func (p openAIChat) beginText(text string) { p.delta(object{"role": "assistant", "content": text}) }

func (p openAIChat) finishText(string) { p.finish("stop") }

func (p openAIChat) callTool(id, name string, arguments object) {
	p.delta(object{"role": "assistant", "tool_calls": []object{
		{"index": 0, "id": id, "type": "function", "function": object{"name": name, "arguments": encode(arguments)}},
	}})
	p.finish("tool_calls")
}

func (openAIChat) refusal(status int) object { return openAIError(status) }

func openAIError(status int) object {
	return object{"error": object{"message": http.StatusText(status)}}
}

func (p openAIChat) chunk(chunk object) {
	chunk["id"], chunk["object"], chunk["model"] = "mock", "chat.completion.chunk", "mock-1"
	p.data(chunk)
}

func (p openAIChat) delta(delta object) {
	p.chunk(object{"choices": []object{{"index": 0, "delta": delta}}})
}

func (p openAIChat) finish(reason string) {
	p.chunk(object{
		"choices": []object{{"index": 0, "delta": object{}, "finish_reason": reason}},
		"usage": object{
			"prompt_tokens": inputTokens, "completion_tokens": outputTokens, "total_tokens": totalTokens,
			"prompt_tokens_details": object{"cached_tokens": cachedTokens},
		},
	})
	p.write("data: [DONE]")
}
