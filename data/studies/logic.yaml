title: Logical reasoning in ten formats

benchmarks: [builtin-logic, lsat-lr, lsat-ar, logiqa-en, logiqa-zh]

models:
  - flan-t5-base
  - flan-t5-small
  - {name: flan-t5-small-sampled, model: flan-t5-small, temperature: 0.7}

runs:
  - benchmarks: [builtin-logic]
    models: [flan-t5-base]
  - benchmarks: [builtin-logic]
    models: [flan-t5-small]
    conditions: [base, think_answer]
  - benchmarks: [builtin-logic]
    models: [flan-t5-small-sampled]
    repeats: 3
  # Flan-T5 cannot read Chinese, so logiqa-zh is only described, ready for your own models.
  - benchmarks: [lsat-lr, lsat-ar, logiqa-en]
    models: [flan-t5-base, flan-t5-small]

screening:
  - {benchmark: builtin-logic, screener: flan-t5-small-sampled}
