# Paths are relative to this file. Put your own files in place of these two.
title: My study

# Twenty model-written questions. `topic`, like any further column, groups the results.
benchmarks:
  - {name: mine, path: ../items.csv}

# What google/flan-t5-base and google/flan-t5-small replied to them, decoding greedily.
responses:
  - {benchmark: mine, path: ../replies.csv}

# To ask a model as well, name any OpenAI-compatible endpoint:
# models:
#   - {name: served, model: Qwen/Qwen3-30B-A3B, base_url: "http://127.0.0.1:8000/v1"}
# conditions: [base, cot]
