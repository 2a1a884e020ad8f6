name: LogiEval
citation: '"Evaluating the Logical Reasoning Abilities of Large Reasoning Models"'
note: The numbers were read from a text conversion of the PDF, so an odd digit may be the conversion's.
benchmark: logieval
tables:
  - name: Table 1
    title: Items
    csv: |
      breakdown, group, count
      reasoning type, abductive, 961
      reasoning type, analogical, 379
      reasoning type, deductive, 3681
      reasoning type, inductive, 1214
      task format, argument analysis, 1354
      task format, artificial language, 195
      task format, blood relations, 91
      task format, definition matching, 324
      task format, essential part, 55
      task format, logical sequence, 135
      task format, odd one out, 71
      task format, situational judgement, 310
      task format, syllogism, 308
      task format, textual entailment, 3402
      options, two, 10
      options, three, 3766
      options, four, 1575
      options, five, 879
      options, six, 5
      "", Total, 6235
  - name: Text, splits
    title: Items
    csv: |
      split, count
      dev, 65
      test, 6174
      Total, 6235
  - name: Text, options
    title: Items
    repeats: Table 1
    csv: |
      breakdown, group, count
      options, three, 3766
      options, four, 1575
      options, five, 883
  - name: Table 2
    title: By task format
    note: The counts are Table 1's, which may include the development items.
    approximate_n: true
    spare_items: 20  # of the 65 development items, if each of the other formats has five
    figure: results
    conditions: {Total: base}
    csv: |
      task format, n, claude-3.7-sonnet-thinking, deepseek-r1, gemini-2.0-flash-thinking, grok-3-think, o4-mini, qwen3-235b-a22b, qwq-32b
      argument analysis, 1354, 85.70, 81.20, 87.01, 88.22, 89.90, 87.72, 88.19
      artificial language, 195, 64.30, 72.34, 80.93, 91.67, 82.71, 80.99, 54.52
      blood relations, 91, 59.60, 74.94, 73.79, 73.68, 72.04, 58.24, 71.62
      definition matching, 324, 90.91, 91.65, 91.23, 88.60, 87.35, 96.12, 94.71
      essential part, 55, 100, 100, 95.99, 95.30, 100, 100, 94.88
      logical sequence, 135, 86.04, 89.24, 91.45, 93.68, 95.18, 83.46, 92.44
      odd one out, 71, 77.93, 79.05, 81.28, 88.69, 85.57, 83.99, 78.26
      situational judgement, 310, 77.34, 74.43, 74.26, 73.87, 69.14, 72.95, 67.57
      syllogism, 308, 70.61, 73.38, 70.19, 51.86, 54.85, 56.93, 73.46
      textual entailment, 3402, 79.55, 83.77, 75.20, 77.81, 78.48, 82.72, 77.50
      Total, 6235, 79.06, 81.41, 80.77, 79.59, 79.81, 78.74, 80.34
  - name: Table 3
    title: By reasoning type
    note: The counts are Table 1's, which may include the development items.
    approximate_n: true
    figure: results
    repeats: Table 2
    csv: |
      reasoning type, n, claude-3.7-sonnet-thinking, deepseek-r1, gemini-2.0-flash-thinking, grok-3-think, o4-mini, qwen3-235b-a22b, qwq-32b
      abductive, 961, 81.10, 77.32, 86.94, 84.50, 87.67, 85.95, 82.68
      analogical, 379, 85.22, 89.60, 83.10, 87.50, 86.17, 90.54, 87.85
      deductive, 3681, 77.36, 78.16, 77.62, 73.74, 74.70, 72.57, 77.21
      inductive, 1214, 79.17, 81.49, 84.03, 85.62, 84.06, 78.61, 80.69
      Total, 6235, 79.06, 81.41, 80.77, 79.59, 79.81, 78.74, 80.34
  - name: Table 4
    title: Models by human accuracy
    interval: wilson
    figure: humans_and_hard
    csv: |
      human accuracy, model accuracy, n, low, high, p
      people 18%, 85.71, 7, 42.13, 99.64, 0.0032
      people 31%, 0.00, 7, 0.00, 35.43, 1.0000
      people 41%, 100.00, 7, 59.04, 100, <0.0001
      people 63%, 0.00, 7, 0.00, 35.43, 1.0000
      people 85%, 100.00, 7, 59.04, 100, <0.0001
  - name: Table 5
    title: Gemini on the hard subset
    figure: humans_and_hard
    csv: |
      breakdown, group, n, accuracy
      reasoning type, abductive, 239, 45.61
      reasoning type, analogical, 68, 52.94
      reasoning type, deductive, 802, 35.66
      reasoning type, inductive, 508, 36.02
      task format, argument analysis, 263, 65.40
      task format, artificial language, 120, 60.00
      task format, blood relations, 22, 22.73
      task format, definition matching, 28, 42.86
      task format, essential part, 1, 100.00
      task format, logical sequence, 21, 61.90
      task format, odd one out, 10, 50.00
      task format, situational judgement, 70, 61.43
      task format, syllogism, 100, 16.00
      task format, textual entailment, 982, 28.00
      "", Total, 1617, 37.97
  - name: Text, hard subset
    title: The small model's failures that also defeat Gemini
    repeats: Table 5
    repeated_columns: {failures: accuracy}
    complement: true
    figure: false
    csv: |
      group, failures
      Total, 82.3
