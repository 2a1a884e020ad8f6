# MathAll's models and settings (its Table 9). Start with `reasonbook ask paper-mathall --dry-run`.
# Keys: GEMINI_API_KEY, and OPENAI_API_KEY for the grader. The speech needs the `speech` extra.
title: The MathAll protocol
include: [published]

# MathAll's own items were not found published. If you hold them, add
# {name: mathall-testmini, path: testmini.jsonl} here and to the runs.
benchmarks: [builtin-math]

models:
  # Gemini answers at temperature 0, and is sampled at 0.7 for pass@3 with chain of thought.
  # gemini-2.5-pro is rerouted to another model, so its entries are named in a warning and left out.
  - &gemini {name: gemini-2.5-pro, provider: gemini, model: gemini-2.5-pro, temperature: 0, max_tokens: 2048}
  - {<<: *gemini, name: gemini-2.5-flash-lite, model: gemini-2.5-flash-lite}
  - {<<: *gemini, name: gemini-2.5-pro-sampled, temperature: 0.7}
  - {<<: *gemini, name: gemini-2.5-flash-lite-sampled, model: gemini-2.5-flash-lite, temperature: 0.7}
  # Retired: it is named in a warning and left out.
  - {<<: *gemini, name: gemini-2.0-flash, model: gemini-2.0-flash}
  # The paper's modality ablations all use its chain-of-thought prompt, at that prompt's temperature.
  - &cot {<<: *gemini, name: gemini-2.5-pro-cot, answer_format: cot, temperature: 0.7}
  - {<<: *cot, name: gemini-2.5-flash-lite-cot, model: gemini-2.5-flash-lite}
  - {<<: *cot, name: gemini-2.0-flash-cot, model: gemini-2.0-flash}

  # The paper ran these from their checkpoints. Serve one behind an OpenAI-compatible server that
  # takes images and audio, give its base_url, and add its name to the first and last run below.
  # For the ablations, add a copy with `answer_format: cot` to the second.
  - &served
    name: qwen3-omni
    provider: vllm
    model: Qwen/Qwen3-Omni-30B-A3B-Instruct
    modalities: [text, image, audio]
    temperature: 0.7
    max_tokens: 512
  - {<<: *served, name: qwen2.5-omni, model: Qwen/Qwen2.5-Omni-7B, max_tokens: 256}
  - {<<: *served, name: baichuan-omni-1.5, model: baichuan-inc/Baichuan-Omni-1d5, max_tokens: 1024}
  - {<<: *served, name: minicpm-o-2.6, model: openbmb/MiniCPM-o-2_6}
  - {<<: *served, name: vita-1.5, model: VITA-MLLM/VITA-1.5}
  - {<<: *served, name: ola, model: THUdyh/Ola-7b, max_tokens: 1024}
  - {<<: *served, name: megrez-3b-omni, model: Infinigence/Megrez-3B-Omni, temperature: 0}

  - {name: gpt-4o, provider: openai, model: gpt-4o, temperature: 0, max_tokens: 512}

grader: gpt-4o

runs:
  - benchmarks: [builtin-math]
    models: [gemini-2.5-pro, gemini-2.5-flash-lite, gemini-2.0-flash]
    conditions: [base, cot_two_shot]
  - benchmarks: [builtin-math]
    models: [gemini-2.5-pro-cot, gemini-2.5-flash-lite-cot, gemini-2.0-flash-cot]
    conditions:
      - base
      - original
      - original_text
      - clean_image
      - clean_no_audio
      - no_audio
      - no_image
      - noisy_audio
      - all_as_image
      - all_as_speech
  - benchmarks: [builtin-math]
    models: [gemini-2.5-pro-sampled, gemini-2.5-flash-lite-sampled]
    conditions: [cot]
    repeats: 3
