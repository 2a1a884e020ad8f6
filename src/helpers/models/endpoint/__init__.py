"""Any OpenAI-compatible endpoint, through the `openai` SDK."""
