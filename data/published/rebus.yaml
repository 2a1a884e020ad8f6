name: Rebus
citation: 'Lee, Ge, Wu, Kang, Darrell and Chan, "Puzzled by Puzzles: When Vision-Language Models Can''t Take a Hint"'
note: The numbers were read from a text conversion of the PDF, so an odd digit may be the conversion's.
benchmark: rebus
tables:
  - name: Table 1
    title: Accuracy
    note: The paper prints the bounds as fractions. Its authors' script reports the mean of bootstrap samples.
    n: 432
    interval: bootstrap
    figure: accuracy
    conditions: {exact match: base}
    csv: |
      model, exact match, judged
      o3, 54.56 [49.8; 59.0], 54.60 [50.0; 59.0]
      o4-mini, 48.16 [43.3; 53.2], 55.62 [50.9; 59.9]
      gemini-2.5-pro, 39.99 [35.4; 44.2], 47.27 [42.4; 51.9]
      gemini-2.5-flash, 19.26 [15.7; 23.1], 24.19 [20.4; 28.5]
      gpt-4o, 18.75 [15.3; 22.5], 26.52 [22.5; 30.8]
      claude-3.7-sonnet, 10.20 [7.6; 13.2], 16.31 [12.7; 19.9]
      gemini-2.0-flash, 8.37 [5.8; 1.1], 17.25 [13.9; 20.6]
      gpt-4o-mini, 8.28 [5.8; 11.0], 12.28 [9.3; 15.5]
      claude-3.7-haiku, 6.48 [4.2; 8.8], 9.03 [6.5; 12.0]
      qwen2.5-VL-7B, 3.01 [1.4; 4.6], 3.98 [2.1; 6.0]
      qwen2.5-omni-7B, 1.88 [0.7; 3.2], 1.90 [0.7; 3.2]
      pixtral-12B, 1.35 [0.5; 2.5], 1.39 [0.5; 25.5]
      phi-4, 0.46 [0.0; 1.3], 0.96 [0.2; 1.9]
      human non-expert (lowest), 16.4, 21.86
      human non-expert (highest), 37.23, 44.71
      human expert, 76.4, 80.80
  - name: Table 2
    title: Exact match by skill
    figure: skills
    csv: |
      model, AN (12), TO (14), QMR (18), VMCR (23), SS (35), FS (43), LWM (62), PW (78), SPR (97), IR (301), TR (340)
      qwen2.5-VL-7B, 0.0, 0.0, 0.0, 0.0, 5.71, 0.0, 1.61, 1.28, 3.09, 1.33, 2.35
      claude-3.5-haiku, 0.0, 14.29, 16.67, 4.35, 2.86, 4.65, 6.45, 1.28, 15.46, 3.65, 8.24
      claude-3.7-sonnet, 0.0, 35.71, 22.22, 13.04, 14.29, 13.95, 11.29, 7.69, 16.49, 6.64, 12.35
      gemini-2.0-flash, 8.33, 28.57, 22.22, 8.7, 8.57, 6.98, 16.13, 5.13, 13.4, 4.65, 9.71
      gemini-2.5-flash, 8.33, 14.29, 33.33, 17.39, 25.71, 11.63, 20.97, 20.51, 19.59, 17.61, 21.18
      gpt-4o-mini, 0.0, 7.14, 5.56, 13.04, 17.14, 13.95, 6.45, 5.13, 12.37, 7.31, 9.71
      gpt-4o, 16.67, 42.86, 27.78, 13.04, 28.57, 25.58, 16.13, 16.67, 22.68, 14.29, 21.47
      gemini-2.5-pro, 33.33, 57.14, 61.11, 30.43, 48.57, 37.21, 38.71, 33.33, 43.30, 37.87, 42.94
      o4-mini, 25.0, 71.43, 66.67, 34.78, 65.71, 32.56, 43.55, 42.31, 43.30, 45.85, 50.59
      o3, 33.33, 71.43, 77.78, 34.78, 62.86, 41.86, 43.55, 50.00, 50.52, 54.15, 55.00
  - name: Table 3
    title: One example
    n: 432
    baseline: Table 1
    figure: ablations
    conditions: {exact match: in_context}
    csv: |
      model, exact match, judged
      gpt-4o, 19.03 (+0.28), 25.78 (-0.74)
      o4-mini, 45.83 (-2.33), 53.19 (-2.43)
      qwen2.5-VL-7B, 3.43 (+0.42), 6.70 (+2.72)
  - name: Table 4
    title: Skills named
    n: 432
    baseline: Table 1
    figure: ablations
    conditions: {exact match: skill_guided}
    csv: |
      model, exact match, judged
      gpt-4o, 20.79 (+2.04), 27.47 (+0.95)
      o4-mini, 49.77 (+1.61), 57.20 (+1.58)
      gpt-4o-mini, 7.93 (-0.35), 12.70 (+0.42)
  - name: Table 5
    title: Caption only
    n: 432
    baseline: Table 1
    figure: ablations
    conditions: {exact match: caption_only}
    csv: |
      model, exact match, judged
      gpt-4o, 16.01 (-2.74), 22.48 (-4.04)
      o4-mini, 41.09 (-7.07), 47.99 (-7.63)
      gpt-4o-mini, 7.85 (-0.43), 12.28 (+0.00)
      qwen2.5-VL-7B, 3.23 (+0.22), 4.69 (+0.71)
  - name: Table 6
    title: Retrieval, a selection
    n: 432
    repeats: Table G.1
    figure: false
    csv: |
      model, R@1, R@5, P@1, MRR, NDCG
      OpenAI CLIP/B32/224, 21.1, 35.4, 21.1, 28.4, 40.1
      OpenCLIP/B16/224, 25.9, 40.3, 25.9, 33.0, 44.0
      MobileCLIP/S2/224, 31.7, 49.8, 31.7, 40.0, 50.3
      SigLIP/So400m/224, 28.0, 43.3, 28.0, 35.8, 46.4
      SigLIP 2/B16/256, 26.9, 37.5, 26.9, 32.5, 43.4
      SigLIP 2/L16/256, 30.3, 43.1, 30.3, 36.8, 47.2
      SigLIP 2/So400m-16/256, 29.2, 43.5, 29.2, 36.1, 46.6
      SigLIP 2/So400m-16/384, 28.9, 43.3, 28.9, 36.1, 46.6
      SigLIP 2/So400m-16/512, 28.5, 41.9, 28.5, 35.4, 46.0
      SigLIP 2/GOPT16/256, 32.2, 44.0, 32.2, 38.6, 48.6
      SigLIP 2/GOPT16/384, 31.2, 44.9, 31.2, 37.9, 48.0
      Tulip/B16/224, 28.7, 42.1, 28.7, 35.0, 45.6
      Tulip/So400m-14/384, 31.7, 47.0, 31.7, 39.0, 49.1
      Tulip/GOPT16/384, 30.1, 45.8, 30.1, 37.7, 48.1
  - name: Table D.2
    title: Skills
    csv: |
      skill, share
      absence or negation, 1.17
      font style/size, 4.20
      image recognition, 29.42
      letter and word manipulation, 6.06
      phonetics and wordplay, 7.62
      quantitative/mathematical reasoning, 1.76
      spatial and positional reasoning, 9.48
      symbolic substitution, 3.42
      text orientation, 1.37
      text recognition (ocr/layout), 33.24
      visual metaphors and cultural references, 2.25
  - name: Table G.1
    title: Retrieval
    n: 432
    figure: retrieval
    models:
      SigLIP 2/B16/256: google/siglip2-base-patch16-256
      SigLIP 2/B16/384: google/siglip2-base-patch16-384
      SigLIP 2/B16/512: google/siglip2-base-patch16-512
      SigLIP 2/L16/256: google/siglip2-large-patch16-256
      SigLIP 2/L16/384: google/siglip2-large-patch16-384
      SigLIP 2/L16/512: google/siglip2-large-patch16-512
      SigLIP 2/So400m-16/256: google/siglip2-so400m-patch16-256
      SigLIP 2/So400m-16/384: google/siglip2-so400m-patch16-384
      SigLIP 2/So400m-16/512: google/siglip2-so400m-patch16-512
      SigLIP 2/GOPT16/256: google/siglip2-giant-opt-patch16-256
      SigLIP 2/GOPT16/384: google/siglip2-giant-opt-patch16-384
    csv: |
      model, R@1, R@5, P@1, MRR, NDCG
      OpenAI CLIP/B32/224, 21.1, 35.4, 21.1, 28.4, 40.1
      OpenCLIP/B16/224, 25.9, 40.3, 25.9, 33.0, 44.0
      CoCa/L14/224, 29.2, 43.3, 29.2, 36.2, 46.8
      MetaCLIP/L14/224, 26.6, 39.6, 26.6, 33.3, 44.1
      MobileCLIP/S2/224, 31.7, 49.8, 31.7, 40.0, 50.3
      SigLIP/So400m/224, 28.0, 43.3, 28.0, 35.8, 46.4
      SigLIP 2/B16/256, 26.9, 37.5, 26.9, 32.5, 43.4
      SigLIP 2/B16/384, 25.9, 36.6, 25.9, 32.0, 43.0
      SigLIP 2/B16/512, 25.0, 36.8, 25.0, 31.3, 42.3
      SigLIP 2/L16/256, 30.3, 43.1, 30.3, 36.8, 47.2
      SigLIP 2/L16/384, 30.1, 43.1, 30.1, 36.7, 47.1
      SigLIP 2/L16/512, 29.6, 43.1, 29.6, 36.5, 47.0
      SigLIP 2/So400m-16/256, 29.2, 43.5, 29.2, 36.1, 46.6
      SigLIP 2/So400m-16/384, 28.9, 43.3, 28.9, 36.1, 46.6
      SigLIP 2/So400m-16/512, 28.5, 41.9, 28.5, 35.4, 46.0
      SigLIP 2/GOPT16/256, 32.2, 44.0, 32.2, 38.6, 48.6
      SigLIP 2/GOPT16/384, 31.2, 44.9, 31.2, 37.9, 48.0
      Tulip/B16/224, 28.7, 42.1, 28.7, 35.0, 45.6
      Tulip/So400m-14/384, 31.7, 47.0, 31.7, 39.0, 49.1
      Tulip/GOPT16/384, 30.1, 45.8, 30.1, 37.7, 48.1
  - name: Table I.1
    title: gpt-4o by prompt
    n: 432
    figure: prompts
    csv: |
      prompt, exact match
      Default, 18.75
      REBUS, 19.21
      Default 2, 19.68
