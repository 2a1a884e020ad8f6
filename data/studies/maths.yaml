title: Maths in text, sketch and speech

benchmarks: [builtin-math, mathv]

models:
  - {name: smolvlm-500m-tri, model: smolvlm-500m, transcriber: whisper-base-6s}
  # Clips are padded to a multiple of 6 s and not to 30 s, which is quicker on a CPU.
  - {name: whisper-base-6s, model: whisper-base, processor: {chunk_length: 6}}

runs:
  - benchmarks: [builtin-math]
    models: [smolvlm-500m-tri]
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
      - clean_image
      - clean_no_audio
      - original
      - all_as_image
      - all_as_speech
      - cot
      - cot_two_shot
