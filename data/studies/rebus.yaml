title: Rebus puzzles

benchmarks: [rebus, rebus-mc]
models: [smolvlm-256m, flan-t5-base]
captioner: smolvlm-256m
judge: flan-t5-base
judged: [rebus]

# The recordings cover the first puzzles only. Raise `limit` to 432 to ask for the rest.
runs:
  - benchmarks: [rebus-mc]
    limit: &recorded 12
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
    limit: *recorded
    models: [smolvlm-256m]
    conditions: [base, refinement]
