# What each provider's OpenAI-compatible endpoint takes. helpers/providers.py explains the keys.
# Under `models`, every pattern that matches a model's id overrides its provider, in order.

providers:
  openai:
    base_url: https://api.openai.com/v1
    api_key_env: OPENAI_API_KEY
    priced_as: openai
    token_limit: max_completion_tokens
    modalities: [text, image]
    batch_discount: 0.5
    models:
      "o[1-9]*": &reasoning {refuses: [temperature, top_p]}
      "gpt-5": *reasoning
      "gpt-5-*": *reasoning
      "gpt-5-chat*": {refuses: []}
      "o[13]-mini*": {modalities: [text]}
      "gpt-4o-mini*": {image_tokens: 26000}
      "*audio*": {modalities: [text, audio], json_output: none}

  gemini:
    base_url: https://generativelanguage.googleapis.com/v1beta/openai
    api_key_env: GEMINI_API_KEY
    priced_as: google
    refuses: [seed]
    modalities: [text, image, audio]
    models:
      "gemini-2.0-flash*": {retired: 2026-06-01}

  anthropic:
    base_url: https://api.anthropic.com/v1
    api_key_env: ANTHROPIC_API_KEY
    priced_as: anthropic
    ignores: [seed, reasoning_effort]
    json_output: none
    modalities: [text, image]
    drops_audio: true
    image_tokens: 1600
    models:
      "claude-3-7-sonnet*": {retired: 2026-02-19}
      "claude-3-5-haiku*": {retired: 2026-02-19}

  deepseek:
    base_url: https://api.deepseek.com
    api_key_env: DEEPSEEK_API_KEY
    priced_as: deepseek
    ignores_while_thinking: [temperature, top_p]
    json_output: object
    modalities: [text]

  xai:
    base_url: https://api.x.ai/v1
    api_key_env: XAI_API_KEY
    priced_as: x-ai
    modalities: [text, image]
    models:
      "grok-3-mini*": &thinking {refuses: [stop, presence_penalty, frequency_penalty]}
      "grok-4*": *thinking
      "*non-reasoning*": {refuses: []}
      "grok-3*": {modalities: [text]}

  dashscope:
    base_url: https://dashscope-intl.aliyuncs.com/compatible-mode/v1
    api_key_env: DASHSCOPE_API_KEY
    stream: true
    json_output: object
    quota_means_wait: true
    modalities: [text, image]
    models:
      "*omni*": {modalities: [text, image, audio], one_medium: true, json_output: none}

  openrouter:
    base_url: https://openrouter.ai/api/v1
    api_key_env: OPENROUTER_API_KEY
    priced_as: openrouter
    reasoning_field: reasoning
    modalities: [text, image]
    # Without this, a host that lacks a parameter drops it unseen.
    extra_body: {provider: {require_parameters: true}}
    models:
      "anthropic/*": {drops_audio: true}
      "openai/o[1-9]*": *reasoning

  vllm:
    base_url: http://127.0.0.1:8000/v1
    self_hosted: true
    reasoning_field: reasoning

  llama.cpp:
    base_url: http://127.0.0.1:8080/v1
    self_hosted: true

  ollama:
    base_url: http://127.0.0.1:11434/v1
    self_hosted: true
    reasoning_field: reasoning
    modalities: [text, image]
    context: 4096

  # Any other server. What it refuses is learnt from its first answers.
  other:
    models:
      "*claude*": {drops_audio: true}

# Sampling settings that a model's entry takes with `preset: NAME`.
presets:
  logieval: {temperature: 0.7, max_tokens: 16384}
  rebus: {temperature: 0, max_tokens: 16384}  # the paper says only "high enough"
