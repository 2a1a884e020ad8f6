benchmarks:
  - {name: sums, path: data/sums.csv}
  - {name: colours, path: data/colours.csv}
  - {name: colours-mc, path: data/colours.csv, form: choice}
models:
  - {name: first, model: one, base_url: "http://127.0.0.1:18931/v1", retries: 0}
  - {name: second, model: two, base_url: "http://127.0.0.1:18931/v1", retries: 0}
runs:
  - {benchmarks: [sums, colours, colours-mc], models: [first, second]}
  - benchmarks: [sums]
    models: [first]
    conditions: [cot, caption_only, skill_guided, in_context, refinement, no_image, rotate_1]
judge: second
use_recordings: false
