title: Rebus puzzles

# builtin-rebus-mc-v2 has no recorded replies. It is here for its shortcuts.
benchmarks: [rebus, rebus-mc, builtin-rebus, builtin-rebus-mc, builtin-rebus-mc-v2]
models: [smolvlm-500m, flan-t5-base]
captioner: smolvlm-500m
judge: flan-t5-base
judged: [rebus]

runs:
  - benchmarks: [rebus-mc, builtin-rebus-mc]
    models: [smolvlm-500m]
    conditions:
      - base
      - caption_only
      - model_caption
      - skill_guided
      - wrong_skills
      - in_context
      - refinement
      - resampling
      - prompt_explained
      - prompt_tips
      - rotate_1
      - rotate_2
      - rotate_3
  - benchmarks: [rebus, builtin-rebus]
    models: [smolvlm-500m]
    conditions: [base, refinement]
