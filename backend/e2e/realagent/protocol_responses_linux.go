package realagent

// openAIResponses is OpenAI's Responses API.
type openAIResponses struct {
	stream
	itemID string
}

func (p openAIResponses) beginText(text string) {
	p.begin(p.message(""))
	p.event("response.output_text.delta", object{"item_id": p.itemID, "output_index": 0, "content_index": 0, "delta": text})
}

func (p openAIResponses) finishText(text string) { p.finish(p.message(text)) }

func (p openAIResponses) callTool(id, name string, arguments object) {
	call := object{"type": "function_call", "id": p.itemID, "call_id": id, "name": name, "arguments": encode(arguments)}
	p.begin(call)
	p.finish(call)
}

func (openAIResponses) refusal(status int) object { return openAIError(status) }

func (p openAIResponses) message(text string) object {
	return object{"type": "message", "id": p.itemID, "role": "assistant", "content": []object{{"type": "output_text", "text": text}}}
}

func (p openAIResponses) begin(item object) {
	p.event("response.created", object{"response": object{"id": "resp_" + p.itemID}})
	p.event("response.output_item.added", object{"output_index": 0, "item": item})
}

func (p openAIResponses) finish(item object) {
	p.event("response.output_item.done", object{"output_index": 0, "item": item})
	p.event("response.completed", object{"response": object{"id": "resp_" + p.itemID, "usage": object{
		"input_tokens": inputTokens, "output_tokens": outputTokens, "total_tokens": totalTokens,
		"input_tokens_details": object{"cached_tokens": cachedTokens},
	}}})
}
