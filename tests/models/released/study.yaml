# replies.jsonl is what the first release stored for this study, from a made-up model on loopback.
benchmarks:
  - {name: drawn, path: open.csv, form: choice}
  - {name: closed, path: closed.csv}
models:
  - &m {name: m, model: m, base_url: "http://127.0.0.1:47613/v1", revision: first}
  - {<<: *m, name: rerouted, provider: gemini, model: models/gemini-2.5-pro, preset: logieval}
  - {<<: *m, name: retired, provider: openai, model: o3, preset: rebus}
  - {<<: *m, name: routed, provider: openrouter, model: qwen/qwq-32b, seed: 1}
runs:
  - {benchmarks: [drawn], models: [m]}
  - {benchmarks: [closed], models: [m], conditions: [base, refinement]}
  - {benchmarks: [closed], models: [rerouted, retired, routed], limit: 2}
use_recordings: false
