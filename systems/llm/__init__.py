"""`llm`: a language model behind any server that speaks the chat-completions protocol."""
