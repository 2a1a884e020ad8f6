title: Rebuses with published replies, and retrieval

# No model is asked here: COLUMBUS and REBUS come with replies, and the ranks are recorded.
benchmarks: [rebus, columbus, rebus-2024]

retrieval:
  - benchmark: rebus
    model: google/siglip2-base-patch16-256
    revision: 3f9f96cb90da5dbc758b01813f2f6f1aee24c1ab
