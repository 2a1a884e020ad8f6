name: MathAll
citation: 'Lin, Zhang, Sun, Zhao and Yang, "MathAll: A Real-World Benchmark for Mathematical Reasoning and Cross-Modal Understanding Evaluation in Omni-MLLMs", supplementary material'
note: The numbers were read from a text conversion of the PDF, so an odd digit may be the conversion's.
benchmark: mathall-testmini
tables:
  - name: Table 4, subjects
    title: Items
    csv: |
      subject, count
      solid geometry, 283
      plane geometry, 965
      charts and plots, 213
      non-geometric reasoning, 83
      functions, 219
      others, 111
      Total, 1874
  - name: Table 4, keys
    title: Items with options
    csv: |
      key, count, share
      A, 248, 25.2
      B, 275, 28.0
      C, 243, 24.7
      D, 163, 16.6
      Other, 54, 5.5
      Total, 983,
  - name: Table 6, direct
    title: Testmini
    figure: subjects
    conditions: {Average: base}
    csv: |
      model, solid geometry, plane geometry, charts, non-geometric, functions, others, Average (300)
      human, 62.0, 80.4, 78.6, 88.5, 75.0, 76.5, 76.8
      Gemini-2.0-Flash, 28.3, 43.8, 71.4, 30.8, 63.9, 82.4, 48.7
      Gemini-2.5-Flash-Lite, 37.5, 39.3, 48.2, 33.3, 61.9, 76.9, 45.5
      Gemini-2.5-Pro, 32.6, 49.7, 82.9, 52.9, 66.7, 82.4, 55.0
      Megrez-3B-Omni, 19.6, 33.3, 22.9, 30.8, 33.3, 53.0, 31.0
      Ola, 17.4, 34.0, 57.1, 30.8, 52.8, 76.5, 38.7
      MiniCPM-o 2.6, 15.2, 29.4, 60.0, 30.8, 38.9, 70.6, 34.3
      VITA-1.5, 13.0, 34.6, 60.0, 46.2, 52.8, 88.2, 40.0
      Baichuan-Omni-1.5, 19.6, 32.0, 34.3, 23.1, 38.9, 58.8, 32.3
      Qwen2.5-Omni, 23.9, 34.6, 65.7, 30.8, 55.6, 76.5, 41.3
      Qwen3-Omni, 41.3, 53.6, 77.1, 69.2, 75.0, 76.5, 59.0
  - name: Table 6, CoT
    title: Testmini
    figure: subjects
    csv: |
      model, solid geometry, plane geometry, charts, non-geometric, functions, others, Average (300)
      Gemini-2.0-Flash, 37.0, 56.9, 85.7, 61.5, 69.4, 82.4, 60.3
      Gemini-2.5-Flash-Lite, 31.3, 38.0, 85.2, 66.7, 71.4, 76.9, 51.0
      Gemini-2.5-Pro, 41.3, 60.1, 80.0, 84.6, 77.8, 76.5, 63.7
      Megrez-3B-Omni, 19.6, 29.4, 20.0, 38.5, 27.8, 52.9, 28.3
      Ola, 23.9, 36.6, 57.1, 53.9, 55.6, 82.4, 42.7
      MiniCPM-o 2.6, 15.2, 24.8, 68.6, 46.2, 38.9, 76.5, 34.0
      VITA-1.5, 10.9, 34.0, 65.7, 30.8, 50.0, 61.3, 38.7
      Baichuan-Omni-1.5, 10.9, 24.2, 34.3, 7.7, 38.9, 70.6, 27.0
      Qwen2.5-Omni, 43.5, 39.9, 71.4, 38.5, 61.1, 58.8, 47.7
      Qwen3-Omni, 47.8, 57.5, 80.0, 61.5, 80.6, 70.6, 62.3
  - name: Table 7
    title: By input
    note: T is text, I image, A audio. Which inputs are the originals is read from the prose, as the conversion lost the headings' marks.
    n: 300
    repeats: Table 6, CoT
    repeated_columns: {T+I+A: Average}
    figure: inputs
    conditions: {T+I+A: cot}
    csv: |
      model, T+I+A, T+original I+A, T+I+recorded A, T+I, T+original I, original T+I, T+A, audio only, image only
      Gemini-2.0-Flash, 60.3, 68.3 (+8.0), 56.3 (-4.0), 56.3 (-4.0), 62.0 (+1.7), 64.0 (+3.7), 31.3 (-29.0), 23.0 (-37.3), 57.2 (-3.1)
      Gemini-2.5-Flash-Lite, 51.0, 62.6 (+11.6), 48.0 (-3.0), 47.3 (-3.7), 54.0 (+3.0), 59.3 (+8.3), 25.0 (-26.0), 16.3 (-34.7), 45.6 (-5.4)
      Gemini-2.5-Pro, 63.7, 77.0 (+13.3), 63.6 (-0.1), 61.7 (-2.0), 73.0 (+9.3), 71.0 (+7.3), 36.4 (-27.3), 20.6 (-43.1), 63.3 (-0.4)
      Megrez-3B-Omni, 28.3, 27.0 (-1.3), 24.0 (-4.3), 26.3 (-2.0), 29.7 (+1.4), 30.7 (+2.4), 26.0 (-2.3), 19.3 (-9.0), 11.0 (-17.3)
      Ola, 37.0, 41.7 (+4.7), 37.7 (+0.7), 38.0 (+1.0), 39.3 (+2.3), 39.7 (+2.7), 36.3 (-0.7), 30.7 (-6.3), 33.3 (-3.7)
      MiniCPM-o 2.6, 42.7, 46.7 (+4.0), 40.0 (-2.7), 34.3 (-8.4), 42.3 (-0.4), 46.0 (+3.3), 41.0 (-1.7), 29.7 (-13.0), 32.7 (-10.0)
      VITA-1.5, 38.7, 36.0 (-2.7), 39.3 (+0.6), 34.7 (-4.0), 43.3 (+4.6), 41.3 (+2.6), 38.3 (-0.4), 27.0 (-11.7), 26.0 (-12.7)
      Baichuan-Omni-1.5, 27.0, 35.7 (+8.7), 29.7 (+2.7), 25.0 (-2.0), 30.7 (+3.7), 35.0 (+8.0), 27.3 (+0.3), 20.7 (-6.3), 24.7 (-2.3)
      Qwen2.5-Omni, 47.7, 50.5 (+2.8), 50.7 (+3.0), 38.7 (-9.0), 44.0 (-3.7), 46.7 (-1.0), 46.0 (-1.7), 33.0 (-14.7), 41.7 (-6.0)
      Qwen3-Omni, 62.3, 65.7 (+3.4), 59.0 (-3.3), 47.3 (-15.0), 54.7 (-7.6), 60.0 (-2.3), 49.3 (-13.0), 30.3 (-32.0), 47.3 (-15.0)
  - name: Table 8
    title: Without audio
    figure: inputs
    csv: |
      model, T+I, T+original I, original T+I
      GPT-4V, 29.4, 32.0, 33.7
      GPT-4o, 34.0, 38.2, 39.0
      Qwen3-VL, 57.2, 62.1, 68.5
      Claude-Sonnet-4.5, 56.6, 62.0, 68.9
