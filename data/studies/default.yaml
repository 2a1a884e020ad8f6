# Re-scores recorded and published replies, so it needs no key, model or GPU.
title: "reasonbook: logic, rebus puzzles and tri-modal maths"
include: [logic, humans, strong, rebus, rebus-more, maths, published, parts/exhibits.yaml]
