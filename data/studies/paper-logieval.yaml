# LogiEval's models and settings. Start with `reasonbook ask paper-logieval --dry-run`.
# Keys: OPENROUTER_API_KEY, XAI_API_KEY. Remove the models you have no key for.
title: The LogiEval protocol
include: [published]

# LogiEval's own items are gated. If you hold them: {name: logieval, path: logieval.jsonl}
benchmarks: [builtin-logic, lsat-lr, lsat-ar, logiqa-en, logiqa-zh]

models:
  - {name: deepseek-r1, provider: openrouter, model: deepseek/deepseek-r1, preset: logieval}
  - {name: qwq-32b, provider: openrouter, model: qwen/qwq-32b, preset: logieval}
  - {name: qwen3-235b-a22b, provider: openrouter, model: qwen/qwen3-235b-a22b, preset: logieval}
  # The paper has "Grok3 (Think)" and gives no API id. This is the Grok 3 that thinks over the API.
  - {name: grok-3-mini, provider: xai, model: grok-3-mini, preset: logieval}
  # These three are retired. They are named in a warning and left out.
  - {name: o4-mini, provider: openai, model: o4-mini, preset: logieval}
  - name: claude-3.7-sonnet-thinking
    provider: anthropic
    model: claude-3-7-sonnet-20250219
    preset: logieval
    temperature: null  # it cannot be set while the model thinks
    extra_body: {thinking: {type: enabled, budget_tokens: 12000}}  # the paper gives no budget
  - name: gemini-2.0-flash-thinking
    provider: gemini
    model: gemini-2.0-flash-thinking-exp
    preset: logieval
  # The screener, which the paper's authors served themselves.
  - {name: qwen3-30b-a3b, provider: openrouter, model: qwen/qwen3-30b-a3b, preset: logieval}

runs:
  - benchmarks: &all [builtin-logic, lsat-lr, lsat-ar, logiqa-en, logiqa-zh]
    models:
      - deepseek-r1
      - qwq-32b
      - qwen3-235b-a22b
      - o4-mini
      - grok-3-mini
      - claude-3.7-sonnet-thinking
      - gemini-2.0-flash-thinking
    conditions: [base, think_answer]
  - {benchmarks: *all, models: [qwen3-30b-a3b], repeats: 3}

screening:
  - {benchmark: builtin-logic, screener: qwen3-30b-a3b}
  - {benchmark: lsat-lr, screener: qwen3-30b-a3b}
  - {benchmark: lsat-ar, screener: qwen3-30b-a3b}
  - {benchmark: logiqa-en, screener: qwen3-30b-a3b}
  - {benchmark: logiqa-zh, screener: qwen3-30b-a3b}
