title: My study
benchmarks: [builtin-logic]
