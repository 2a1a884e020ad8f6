# The default study's paper. It follows the three papers, exhibit by exhibit.
paper:
  # LogiEval
  - name: datasets
    kind: datasets
    answers: LogiEval, Table 1
  - name: logic_tasks
    kind: results
    answers: LogiEval, Table 2 and Figure 1
    benchmark: reasoning-gym
    columns: task
    models:
      Reasoning models: [o3-mini, deepseek-r1, qwq-32b]
      Other models:
        - claude-sonnet-4
        - claude-3.5-sonnet
        - llama-4-maverick
        - llama-4-scout
        - llama-3.3-70b-instruct
        - gemma-3-27b-it
        - mistral-small-3.1-24b-instruct
  - name: reasoning_types
    kind: results
    answers: LogiEval, Table 3
    benchmark: builtin-logic
    columns: reasoning_type
    caption: No strong model's replies are published by reasoning type, so these are small local models.
  - name: human_difficulty
    kind: difficulty
    answers: LogiEval, Table 4
    benchmark: [ragni-syllogisms, chaosnli-alphanli]
    caption: The published rates are of the same 64 forms, differently worded (Bertolazzi et al. 2024).
  - name: hard_subset
    kind: hard_subset
    answers: LogiEval, Table 5
    benchmark: reasoning-gym

  # The rebus paper
  - name: people_and_models
    kind: results
    answers: Rebus, Table 1
    title: People against vision-language models on rebus puzzles
    benchmark: [rebus-2024, columbus]
    models: [gpt-4o, gemini-1.5-pro, gemini-1.5-flash, llava-1.6-34b, blip-2_flan-t5-xxl]
    show: figure
    caption: These models were run on both. REBUS is open-ended, and COLUMBUS has four options.
  - name: rebus_scorers
    kind: results
    answers: Rebus, Table 1
    benchmark: rebus-2024
    columns: scorer
    intervals: true
  - name: rebus_difficulty
    kind: results
    answers: Rebus, Table 2
    benchmark: rebus-2024
    columns: difficulty
    models: [gpt-4o, gpt-4v, claude-3-opus, gemini-1.5-pro, gemini-pro-1.0]
    caption: The best models overall. These puzzles are labelled by difficulty, and not by skill.
  - name: rebus_skills
    kind: results
    answers: Rebus, Table 2
    benchmark: rebus-mc
    columns: skill
    caption: The paper's own puzzles and skills, with four options, and a small local model.
  - name: one_example
    kind: ablation
    answers: Rebus, Table 3
    benchmark: planbench
    show: table
  - name: hints
    kind: ablation
    answers: Rebus, Table 4
    benchmark: brainteasers
    conditions: [hint]
    show: table
  - name: guidance
    kind: ablation
    answers: Rebus, Table 4
    title: Guidance after a wrong answer, against a bare retry, on Self-Reflection
    benchmark: self-reflection
    ablation: skills
    show: figure
  - name: refinement
    kind: refinement
    answers: Rebus, Figure 2
    benchmark: [planbench-hard, planbench-blocksworld, planbench-logistics, planbench-mystery]
    caption: A validator says what is wrong with a plan; the rebus paper says only that it is.
  - name: captions
    kind: ablation
    answers: Rebus, Table 5
    title: Text in place of the image, or beside it
    benchmark: [isobench, columbus, rebus-mc]
    conditions: [exact_text, prompt_elements, caption_only]
    show: table
  - name: retrieval
    kind: retrieval
    answers: Rebus, Table 6
    benchmark: rebus

  # MathAll
  - name: maths_items
    kind: datasets
    answers: MathAll, Table 4
    benchmark: builtin-math
  - name: maths_subjects
    kind: results
    answers: MathAll, Table 6
    benchmark: mathv
    columns: subject
  - name: chain_of_thought
    kind: ablation
    answers: MathAll, Table 6
    title: Chain of thought against a direct answer
    benchmark: [mmmu-pro, concise-cot-math, concise-cot-logic, mathv]
    conditions: [cot]
    show: table
  - name: screenshots
    kind: ablation
    answers: MathAll, Table 7
    title: The question inside a screenshot against the typed question, on MMMU-Pro
    benchmark: mmmu-pro
    ablation: modality
    show: table
  - name: modalities
    kind: ablation
    answers: MathAll, Table 7
    title: Removing or changing the text, the sketch and the speech, on the built-in maths items
    benchmark: builtin-math
    ablation: modality
    show: figure
    caption: No strong model's replies to spoken questions are published, so this is a small local model.
  - name: pass_at_k
    kind: pass_at_k
    answers: MathAll, Figure 10
    benchmark: [reasoning-gym, concise-cot-math]
    models: [o3-mini, deepseek-r1, claude-sonnet-4, llama-3.3-70b-instruct, gemma-3-27b-it, gpt-4]
  - name: failures
    kind: errors
    answers: MathAll, Figures 13 to 16
    benchmark: mathv
  - name: cases
    kind: cases
    answers: MathAll, Figures 11 and 12
    benchmark: [builtin-math, builtin-rebus-mc]
