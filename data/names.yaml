# How the catalogue's ids are printed. A study's `names` come before these.

# Ids that mean the same in any study.
always:
  # Scorers
  rules: Rules
  strict: Strict rules
  lenient: Lenient rules
  published: Published verdicts
  reviewed: Reviewed
  graded: Model-graded

  # Conditions
  base: Base
  cot: CoT
  cot_two_shot: Two-shot CoT
  think_answer: Think, then answer
  caption_only: Caption only
  model_caption: Model's caption
  skill_guided: Skill-guided
  wrong_skills: Wrong skills
  in_context: In-context example
  in_context_2: 2 examples
  in_context_3: 3 examples
  in_context_4: 4 examples
  in_context_5: 5 examples
  in_context_6: 6 examples
  in_context_7: 7 examples
  in_context_8: 8 examples
  refinement: Refinement
  resampling: Resampling
  refinement_patient: Patient refinement
  resampling_patient: Patient resampling
  prompt_explained: Task explained
  prompt_tips: With tips
  prompt_patient: Patient prompt
  rotate_1: Options rotated by 1
  rotate_2: Options rotated by 2
  rotate_3: Options rotated by 3
  transcript: Transcript
  all_as_image: All as image
  all_as_speech: All as speech
  no_audio: No audio
  no_image: No image
  no_text: No text
  text_only: Text only
  image_only: Image only
  audio_only: Audio only
  options_only: Options only
  clean_image: Clean image
  clean_no_audio: Clean image, no audio
  original: Original
  original_text: Original text
  noisy_audio: Noisy audio
  human_audio: Human audio

  # Models of data/models.yaml and of the shipped studies
  smolvlm-500m: SmolVLM-500M
  smolvlm-256m: SmolVLM-256M
  smollm2-360m: SmolLM2-360M
  smollm2-135m: SmolLM2-135M
  flan-t5-base: Flan-T5 Base
  flan-t5-small: Flan-T5 Small
  flan-t5-small-sampled: Flan-T5 Small (sampled)
  whisper-base: Whisper Base
  whisper-base-6s: Whisper Base (6 s)
  smolvlm-500m-tri: SmolVLM-500M (tri-modal)
  smolvlm-500m-tri + whisper-base-6s (cascade): SmolVLM-500M + Whisper
  google/siglip2-base-patch16-256: SigLIP 2 B16/256
  gpt-4o: GPT-4o
  gpt-4o-mini: GPT-4o mini
  o3: o3
  o4-mini: o4-mini
  gemini-2.5-pro: Gemini 2.5 Pro
  gemini-2.5-flash: Gemini 2.5 Flash

# Ids of the public sources. They apply only to a study with a benchmark from the catalogue.
with_catalogue:
  # Benchmarks
  builtin-logic: Built-in logic
  builtin-math: Built-in maths
  builtin-rebus: Built-in rebuses
  builtin-rebus-mc: Built-in rebuses (choice)
  builtin-rebus-mc-v2: Built-in rebuses (choice, v2)
  lsat-lr: LSAT-LR
  lsat-ar: LSAT-AR
  logiqa-en: LogiQA (English)
  logiqa-zh: LogiQA (Chinese)
  brainteasers: Brainteasers
  chaosnli-alphanli: ChaosNLI-αNLI
  chaosnli-snli: ChaosNLI-SNLI
  chaosnli-mnli: ChaosNLI-MNLI
  columbus: COLUMBUS
  concise-cot-logic: Concise CoT (logic)
  concise-cot-math: Concise CoT (maths)
  isobench: IsoBench
  mathv: MATH-V
  mathv-mini: MATH-V testmini
  mmmu-pro: MMMU-Pro
  planbench: PlanBench
  planbench-hard: PlanBench Hard
  planbench-blocksworld: PlanBench Blocksworld
  planbench-logistics: PlanBench Logistics
  planbench-mystery: PlanBench Mystery
  ragni-syllogisms: Ragni syllogisms
  reasoning-gym: Reasoning Gym
  rebus: Visual Puzzles
  rebus-mc: Visual Puzzles (choice)
  rebus-2024: REBUS
  self-reflection: Self-Reflection

  # Models
  baichuan-omni-1.5: Baichuan-Omni-1.5
  blip-2_flan-t5-xxl: BLIP-2 Flan-T5 XXL
  chatgpt-3.5: ChatGPT-3.5
  claude-3-haiku: Claude 3 Haiku
  claude-3-opus: Claude 3 Opus
  claude-3-sonnet: Claude 3 Sonnet
  claude-3.5-haiku: Claude 3.5 Haiku
  claude-3.5-sonnet: Claude 3.5 Sonnet
  claude-3.7-sonnet: Claude 3.7 Sonnet
  claude-3.7-sonnet-thinking: Claude 3.7 Sonnet (thinking)
  claude-sonnet-4: Claude Sonnet 4
  cogvlm: CogVLM
  deepseek-r1: DeepSeek-R1
  gemini-pro: Gemini Pro
  gemini-pro-1.0: Gemini 1.0 Pro
  gemini-ultra-1.0: Gemini 1.0 Ultra
  gemini-1.5-flash: Gemini 1.5 Flash
  gemini-1.5-pro: Gemini 1.5 Pro
  gemini-2.0-flash: Gemini 2.0 Flash
  gemini-2.0-flash-thinking: Gemini 2.0 Flash Thinking
  gemini-2.5-flash-lite: Gemini 2.5 Flash-Lite
  gemini-2.5-flash-lite-sampled: Gemini 2.5 Flash-Lite (sampled)
  gemini-2.5-pro-sampled: Gemini 2.5 Pro (sampled)
  gemini-2.0-flash-cot: Gemini 2.0 Flash (CoT)
  gemini-2.5-flash-lite-cot: Gemini 2.5 Flash-Lite (CoT)
  gemini-2.5-pro-cot: Gemini 2.5 Pro (CoT)
  gemma-3-27b-it: Gemma 3 27B
  gpt-4: GPT-4
  gpt-4v: GPT-4V
  gpt-5-nano: GPT-5 nano
  grok-3-mini: Grok 3 mini
  instructblip: InstructBLIP
  internlm-xcomposer2-vl: InternLM-XComposer2-VL
  llama-2-7b: Llama 2 7B
  llama-2-7b-chat: Llama 2 7B Chat
  llama-2-13b: Llama 2 13B
  llama-2-13b-chat: Llama 2 13B Chat
  llama-3-8b: Llama 3 8B
  llama-3-8b-chat: Llama 3 8B Chat
  llama-3-70b: Llama 3 70B
  llama-3-70b-chat: Llama 3 70B Chat
  llama-3.1-405b: Llama 3.1 405B
  llama-3.3-70b-instruct: Llama 3.3 70B
  llama-4-maverick: Llama 4 Maverick
  llama-4-scout: Llama 4 Scout
  llava-1.5-7b: LLaVA-1.5 7B
  llava-1.5-13b: LLaVA-1.5 13B
  llava-v1.5-13b: LLaVA-v1.5 13B
  llava-1.6-34b: LLaVA-1.6 34B
  megrez-3b-omni: Megrez-3B-Omni
  minicpm-o-2.6: MiniCPM-o 2.6
  mistral-7b: Mistral 7B
  mistral-small-3.1-24b-instruct: Mistral Small 3.1 24B
  o1-preview: o1-preview
  o3-mini: o3-mini
  ola: Ola
  phi-4: Phi-4
  pixtral-12b: Pixtral 12B
  pythia-160m: Pythia 160M
  pythia-410m: Pythia 410M
  pythia-1.4b: Pythia 1.4B
  pythia-1.4b-inst: Pythia 1.4B Instruct
  qwen: Qwen
  qwenvl: Qwen-VL
  qwen-vl-max: Qwen-VL-Max
  qwen2.5-omni: Qwen2.5-Omni
  qwen2.5-omni-7b: Qwen2.5-Omni 7B
  qwen2.5-vl-7b: Qwen2.5-VL 7B
  qwen3-30b-a3b: Qwen3-30B-A3B
  qwen3-235b-a22b: Qwen3-235B-A22B
  qwen3-omni: Qwen3-Omni
  qwq-32b: QwQ-32B
  reka-core: Reka Core
  vita-1.5: VITA-1.5

  # Conditions of published replies
  exact_text: Exact text
  screenshot: Screenshot
  screenshot_cot: Screenshot, CoT
  hint: Hint
  prompt_math: Maths prompt
  prompt_math_hint: Maths prompt, hint
  prompt_rebus_defined: Rebus defined
  prompt_elements: Elements described
  prompt_layout: Layout described
  elements_only: Elements only
  layout_only: Layout only
  retry: Retry
  reflect_keywords: Keywords
  reflect_advice: Advice
  reflect_instructions: Instructions
  reflect_explanation: Explanation
  reflect_solution: Solution
  reflect_composite: Composite
  reflect_unredacted: Unredacted
  concise_cot: Concise CoT
  vote: Vote
  cot_vote: CoT, vote
  concise_cot_vote: Concise CoT, vote

  # Groups
  acre: ACRE
  aiw: AIW
  caesar_cipher: Caesar cipher
  circuit_logic: Circuit logic
  family_relationships: Family relations
  number_sequence: Number sequence
  self_reference: Self-reference
  graph_isomorphism: Graph isomorphism
  graph_maxflow: Maximum flow
  math_breakpoint: Breakpoints
  math_parity: Parity
  winner_id: Chess winner
  syllogism: Syllogism
  zebra_puzzles: Zebra puzzles
  reasoning_type: reasoning type
  abductive: Abductive
  analogical: Analogical
  deductive: Deductive
  inductive: Inductive
  argument analysis: Argument analysis
  artificial language: Artificial language
  blood relations: Blood relations
  definition matching: Definition matching
  essential part: Essential part
  logical sequence: Logical sequence
  odd one out: Odd one out
  situational judgement: Situational judgement
  textual entailment: Textual entailment
  algebra: Algebra
  analytic geometry: Analytic geometry
  arithmetic: Arithmetic
  combinatorial geometry: Combinatorial geometry
  combinatorics: Combinatorics
  counting: Counting
  descriptive geometry: Descriptive geometry
  graph theory: Graph theory
  logic: Logic
  metric geometry - angle: Angles
  metric geometry - area: Areas
  metric geometry - length: Lengths
  solid geometry: Solid geometry
  statistics: Statistics
  topology: Topology
  transformation geometry: Transformation geometry
  plane geometry: Plane geometry
  charts and plots: Charts and plots
  functions: Functions
  non-geometric reasoning: Non-geometric reasoning
  others: Others
