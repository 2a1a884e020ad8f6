# Asks local models live, on a small sample of built-in items.
title: A quick live run
use_recordings: false

benchmarks:
  - {name: builtin-logic, sample: 40}
  - {name: builtin-rebus-mc, sample: 6}
models: [flan-t5-small, smollm2-135m, smolvlm-256m]

runs:
  - benchmarks: [builtin-logic]
    models: [flan-t5-small, smollm2-135m]
  - benchmarks: [builtin-rebus-mc]
    models: [smolvlm-256m]
    conditions: [base, caption_only]
