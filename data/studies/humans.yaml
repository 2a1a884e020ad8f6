title: People against models, and the hard subset

benchmarks:
  - ragni-syllogisms
  # The recordings cover these samples. Larger ones need the `local` extra.
  - {name: chaosnli-alphanli, sample: 100}
  - {name: chaosnli-snli, sample: 100}
  - {name: chaosnli-mnli, sample: 100}
  - reasoning-gym

models: [flan-t5-base, flan-t5-small]

runs:
  - benchmarks: [ragni-syllogisms, chaosnli-alphanli, chaosnli-snli, chaosnli-mnli]
    models: [flan-t5-base, flan-t5-small]

screening:
  - {benchmark: reasoning-gym, screener: gemma-3-27b-it}
  - {benchmark: chaosnli-alphanli, screener: flan-t5-small}
  - {benchmark: chaosnli-snli, screener: flan-t5-small}
  - {benchmark: chaosnli-mnli, screener: flan-t5-small}
