# The rebus paper's models and settings. Start with `reasonbook ask paper-rebus --dry-run`.
# Keys: OPENAI_API_KEY, OPENROUTER_API_KEY, DASHSCOPE_API_KEY.
# Remove the models you have no key for.
title: The rebus protocol
include: [published]

benchmarks: [rebus]

models:
  # Retired (o3, o4-mini) or rerouted to other models (the two Gemini 2.5), so they are named in a
  # warning and left out. Name a successor in `model`: its thinking needs this many tokens too.
  - {name: o3, provider: openai, model: o3, preset: rebus, max_tokens: 65536}
  - {name: o4-mini, provider: openai, model: o4-mini, preset: rebus, max_tokens: 65536}
  - {name: gemini-2.5-pro, provider: gemini, model: gemini-2.5-pro, preset: rebus, max_tokens: 65536}
  - {name: gemini-2.5-flash, provider: gemini, model: gemini-2.5-flash, preset: rebus, max_tokens: 65536}
  - {name: gpt-4o, provider: openai, model: gpt-4o, preset: rebus}
  - {name: gpt-4o-mini, provider: openai, model: gpt-4o-mini, preset: rebus}
  # The small models' hosts allow shorter replies.
  - {name: qwen2.5-vl-7b, provider: openrouter, model: qwen/qwen-2.5-vl-7b-instruct, preset: rebus, max_tokens: 2048}
  - {name: qwen2.5-omni-7b, provider: dashscope, model: qwen2.5-omni-7b, preset: rebus, max_tokens: 2048}
  - {name: pixtral-12b, provider: openrouter, model: mistralai/pixtral-12b, preset: rebus, max_tokens: 2048}
  - {name: phi-4, provider: openrouter, model: microsoft/phi-4-multimodal-instruct, preset: rebus, max_tokens: 2048}
  # These three are retired. They are named in a warning and left out.
  - {name: claude-3.7-sonnet, provider: anthropic, model: claude-3-7-sonnet-20250219, preset: rebus}
  - {name: claude-3.5-haiku, provider: anthropic, model: claude-3-5-haiku-20241022, preset: rebus, max_tokens: 8192}
  - {name: gemini-2.0-flash, provider: gemini, model: gemini-2.0-flash, preset: rebus, max_tokens: 8192}

judge: gpt-4o
judge_sees_reasoning: true

runs:
  - benchmarks: [rebus]
    models:
      - o3
      - o4-mini
      - gemini-2.5-pro
      - gemini-2.5-flash
      - gpt-4o
      - gpt-4o-mini
      - qwen2.5-vl-7b
      - qwen2.5-omni-7b
      - pixtral-12b
      - phi-4
      - claude-3.7-sonnet
      - claude-3.5-haiku
      - gemini-2.0-flash
  # The paper's ablations. wrong_skills and resampling_patient are our controls for two of them.
  - benchmarks: [rebus]
    models: [gpt-4o, o4-mini, qwen2.5-vl-7b]
    conditions: [in_context]
  - benchmarks: [rebus]
    models: [gpt-4o, o4-mini, gpt-4o-mini]
    conditions: [skill_guided, wrong_skills]
  # The paper's refinement opens with a prompt of its own. prompt_patient is that first attempt.
  - benchmarks: [rebus]
    models: [gpt-4o, o4-mini, gpt-4o-mini]
    conditions: [prompt_patient, refinement_patient, resampling_patient]
  - benchmarks: [rebus]
    models: [gpt-4o, o4-mini, gpt-4o-mini, qwen2.5-vl-7b]
    conditions: [caption_only]
  - benchmarks: [rebus]
    models: [gpt-4o]
    conditions: [prompt_explained, prompt_tips]

retrieval:
  - benchmark: rebus
    model: google/siglip2-base-patch16-256
    revision: 3f9f96cb90da5dbc758b01813f2f6f1aee24c1ab
