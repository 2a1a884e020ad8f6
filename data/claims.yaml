# The three papers' claims, and the comparisons that test each. docs/report.md gives the rule.
#
# `rows` selects from the comparisons that 15_report gathers. A claim says that their values lie
# `above` or `below` a bound; "little" and "clearly" are drawn at 5 points. `differs` says, by
# benchmark, how the condition differs from the paper's. Names are regular expressions.

# Our recordings of small models count only for a claim that nothing else tests.
small_models: (flan-t5|smolvlm|smollm2)-.*

papers:
  - name: LogiEval
    tables: logieval.yaml
    own: logieval
    related: reasoning-gym|ragni-syllogisms|chaosnli-.*|builtin-logic|lsat-.*|logiqa-.*
    claims:
      - claim: Skill is uneven across task formats
        answers: Table 2
        published: 26 to 45 points between a model's best and worst format
        rows: measure == "spread" and grouping in ["format", "task"]
        above: 0
        differs: {reasoning-gym: "Generated tasks, not exams."}
      - claim: Skill is uneven across reasoning types
        answers: Table 3
        published: 8 to 18 points between a model's best and worst type
        rows: measure == "spread" and grouping in ["type", "reasoning_type"]
        above: 0
        differs: {builtin-logic: "Generated items, not exams."}
      - claim: Models do not fail where people do
        answers: Table 4
        published: 86% on items that 18% of people solve and 0% where 63% do, of seven replies each
        rows: measure == "correlation"
        below: 0.4
        differs:
          ragni-syllogisms: Syllogisms, with models' published rates on other wordings.
          chaosnli-.*: Votes on ambiguous items, not exam results.
      - claim: A small model's failures predict larger ones'
        answers: Table 5
        published: Gemini falls from 80.8% to 38.0% on what a 30B model fails
        rows: measure == "hard subset"
        below: 0
        differs: {reasoning-gym: "Screened by a 27B model, on generated tasks."}

  - name: Rebus
    tables: rebus.yaml
    own: rebus
    related: rebus-.*|builtin-rebus.*|columbus|planbench.*|brainteasers|self-reflection|isobench
    claims:
      - claim: People solve more rebuses than models
        answers: Table 1
        published: Experts 76.4%, the best model 54.6%, non-experts 16 to 37%
        rows: measure == "against people"
        below: 0
        differs:
          columbus|rebus-2024: Other puzzles, older models and one or two people.
      - claim: A judge credits more than exact matching
        answers: Table 1
        published: 0.0 to +8.9 points
        rows: measure == "judge"
        above: 0
      - claim: One example helps little, if at all
        answers: Table 3
        published: −2.3 to +0.4 points
        rows: measure == "effect" and condition == "in_context"
        below: 0.05
        differs: {planbench: "Planning problems; the closing instruction differs too."}
      - claim: Naming the skills needed helps little
        answers: Table 4
        published: −0.4 to +2.0 points
        rows: >-
          measure == "effect" and baseline != "wrong_skills"
          and condition in ["skill_guided", "hint", "reflect_keywords"]
        below: 0.05
        differs:
          brainteasers: Hints on the puzzle, not skills.
          self-reflection: Keywords for the error, after a wrong answer.
      - claim: Retries clearly raise accuracy
        answers: Figure 2
        published: Gains from one to five attempts, which level off
        rows: >-
          measure == "effect" and not baseline.str.startswith("resampling")
          and condition in ["refinement", "refinement_patient", "retry"]
        above: 0.05
        differs:
          .*: Only wrong answers are retried, so accuracy cannot fall.
          planbench.*|self-reflection: Plans, with a validator's feedback, or one retry on exams.
      - claim: Text in place of the image lowers accuracy
        answers: Table 5
        published: −7.1 to +0.2 points with a caption
        rows: measure == "effect" and condition in ["caption_only", "exact_text"]
        below: 0
        differs: {isobench: "An exact text, such as a matrix, not a model's caption."}
      - claim: An image encoder alone finds some answers (10 to 50%)
        answers: Table 6
        published: 21.1 to 32.2%; 26.9% for SigLIP 2 B16
        rows: measure == "retrieval"
        above: 0.1
        below: 0.5

  - name: MathAll
    tables: mathall.yaml
    own: mathall.*
    related: mathv.*|mmmu-pro|concise-cot-.*|builtin-math.*|reasoning-gym
    claims:
      - claim: Chain of thought helps strong models
        answers: Table 6
        published: Gemini +5.5 to +11.6 points, open models −5.3 to +6.4
        rows: measure == "effect" and condition == "cot"
        above: 0
        differs: {"mathv.*|mmmu-pro|concise-cot-.*": "No speech, and no drawing by hand."}
      - claim: Removing a modality lowers accuracy
        answers: Table 7
        published: −15.0 to +1.0 points without audio, −29.0 to +0.3 without the image
        rows: measure == "effect" and condition in ["no_audio", "no_image"]
        below: 0
        differs: {builtin-math.*: "Generated items, with synthetic speech."}
      - claim: A question is harder as an image than as text
        answers: Table 7
        published: −17.3 to −0.4 points
        rows: >-
          measure == "effect" and baseline != "screenshot"
          and condition in ["all_as_image", "screenshot", "screenshot_cot"]
        below: 0
        differs: {mmmu-pro: "Screenshots of college exams, with no speech."}
      - claim: Three samples clearly solve more than one
        answers: Figure 10
        published: Pass@3 exceeds pass@1, most for open models
        rows: measure == "pass@3"
        above: 0.05
        differs: {"reasoning-gym|concise-cot-.*": "Text alone."}
