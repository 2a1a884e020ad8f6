title: Rebus puzzles

benchmarks: [rebus, rebus-mc]
models: [smolvlm-256m]
captioner: smolvlm-256m

runs:
  - benchmarks: [rebus-mc]
    models: [smolvlm-256m]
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
  - benchmarks: [rebus]
    models: [smolvlm-256m]
    conditions: [base, refinement]
