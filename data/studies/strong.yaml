title: Strong models under two or more conditions

# No model is asked here: each of these comes with published replies.
benchmarks:
  - isobench
  - mmmu-pro
  - brainteasers
  - planbench
  - planbench-hard
  - planbench-blocksworld
  - planbench-logistics
  - planbench-mystery
  - self-reflection
  - concise-cot-logic
  - concise-cot-math
