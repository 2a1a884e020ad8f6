title: Maths in text, sketch and speech

benchmarks: [builtin-math, mathv]

models:
  - {name: smolvlm-256m-tri, model: smolvlm-256m, transcriber: whisper-base-6s}
  # Clips are padded to a multiple of 6 s and not to 30 s, which is quicker on a CPU.
  - {name: whisper-base-6s, model: whisper-base, processor: {chunk_length: 6}}

runs:
  - benchmarks: [builtin-math]
    models: [smolvlm-256m-tri]
    conditions:
      - base
      - no_audio
      - no_image
      - no_text
      - text_only
      - image_only
      - audio_only
      - options_only
      - original_text
      - transcript
      - noisy_audio
  - benchmarks: [builtin-math]
    models: [smolvlm-256m-tri]
    limit: 60  # the runs with a limit are the slowest to record
    conditions:
      - clean_image
      - clean_no_audio
      - original
  - benchmarks: [builtin-math]
    models: [smolvlm-256m-tri]
    limit: 30
    conditions:
      - all_as_image
      - all_as_speech
      - cot
      - cot_two_shot
