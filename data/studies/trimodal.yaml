# What notebooks/interactive/build_trimodal.ipynb works on unless it is given another study.
title: Tri-modal items from MATH-V

benchmarks:
  - {name: mathv-mini, sample: 20, published: false}

models: [smolvlm-256m, smolvlm-500m, smollm2-135m, flan-t5-small]

runs: []
