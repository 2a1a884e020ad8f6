# What each provider's OpenAI-compatible endpoint takes. helpers/study/providers.py explains the keys.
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
      # Whether a gpt-5.x takes these depends on its reasoning effort, so that is learnt.
      "o[1-9]*": &reasoning {refuses: [temperature, top_p]}
      "gpt-5": *reasoning
      "gpt-5-*": *reasoning
      "gpt-5-chat*": {refuses: []}
      "o[13]-mini*": {modalities: [text]}
      "gpt-4o-mini*": {image_tokens: 26000}
      "*audio*": {modalities: [text, audio], json_output: none}
      "gpt-4o-audio*": {audio_price: 40}
      "gpt-4o-mini-audio*": {audio_price: 10}
      "o4-mini": &o4 {retired: 2026-10-23}
      "o4-mini-2025-04-16": *o4
      "o3": &o3 {retired: 2026-12-10}
      "o3-2025-04-16": *o3

  # The /openai/v1 route of a resource. `model` is the name of a deployment.
  azure:
    hosts: ["*.openai.azure.com", "*.services.ai.azure.com", "*.cognitiveservices.azure.com"]
    api_key_env: AZURE_OPENAI_API_KEY
    priced_as: azure
    token_limit: max_completion_tokens
    batch_discount: 0.5
    aliased: true
    models:
      "gpt-4o-audio*": {audio_price: 40}
      "gpt-4o-mini-audio*": {audio_price: 10}

  gemini:
    base_url: https://generativelanguage.googleapis.com/v1beta/openai
    api_key_env: GEMINI_API_KEY
    priced_as: google
    refuses: [seed]
    modalities: [text, image, audio]
    models:
      "gemini-2.0-flash*": {retired: 2026-06-01}
      "gemini-2.5-pro": {retired: 2026-12-01, rerouted_to: Gemini 3.8 Flash}
      "gemini-2.5-flash": {retired: 2026-12-01, rerouted_to: Gemini 3.5 Flash-Lite}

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
    models:
      "deepseek-chat": &alias {aliased: true}
      "deepseek-reasoner": *alias
      "deepseek-v4-flash": {retired: 2026-09-10, rerouted_to: DeepSeek V4.1 Flash}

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
      "openrouter/*": *alias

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
