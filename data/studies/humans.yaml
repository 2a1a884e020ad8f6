title: People against models, and the hard subset

benchmarks:
  - ragni-syllogisms
  - chaosnli-alphanli
  - chaosnli-snli
  - chaosnli-mnli
  - reasoning-gym

models: [flan-t5-base, flan-t5-small, smollm2-360m]

runs:
  - benchmarks: [ragni-syllogisms]
    models: [flan-t5-base, flan-t5-small, smollm2-360m]
  - benchmarks: [chaosnli-alphanli, chaosnli-snli, chaosnli-mnli]
    models: [flan-t5-base, flan-t5-small]

screening:
  - {benchmark: reasoning-gym, screener: gemma-3-27b-it}
