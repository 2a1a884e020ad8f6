# The catalogue of models. A study names one, and may override any of its keys.
# These run on a laptop's CPU. They cannot follow a format, so they are asked for the bare answer.

smolvlm-500m: &smolvlm
  model: HuggingFaceTB/SmolVLM-500M-Instruct
  revision: 753c1752602b5e739af7a7fa6947a635051897a3
  modalities: [text, image]
  answer_format: brief
  max_tokens: 96
  processor: {do_image_splitting: false, size: {longest_edge: 512}}

smolvlm-256m:
  <<: *smolvlm
  model: HuggingFaceTB/SmolVLM-256M-Instruct
  revision: d039ab0d4b9311b617e8ffec1d06c8464364aeb3

smollm2-360m: &text
  model: HuggingFaceTB/SmolLM2-360M-Instruct
  revision: a10cc1512eabd3dde888204e902eca88bddb4951
  modalities: [text]
  answer_format: brief
  max_tokens: 96

smollm2-135m:
  <<: *text
  model: HuggingFaceTB/SmolLM2-135M-Instruct
  revision: 12fd25f77366fa6b3b4b768ec3050bf629380bac

flan-t5-base:
  <<: *text
  model: google/flan-t5-base
  revision: 7bcac572ce56db69c1ea7c8af255c5d7c9672fc2

flan-t5-small:
  <<: *text
  model: google/flan-t5-small
  revision: 0fc9ddf78a1e988dac52e2dac162b0ede4fd74ab

whisper-base:
  model: openai/whisper-base
  revision: e37978b90ca9030d5170a5c07aadb050351a65bb
  modalities: [audio]

# Hosted models need their provider's key. Any other is `{provider: NAME, model: ID}` in a study.

gpt-4o: {provider: openai, model: gpt-4o}
gpt-4o-mini: {provider: openai, model: gpt-4o-mini}

# Retired or rerouted, as providers.yaml says: only their stored replies are used.
o3: {provider: openai, model: o3}
o4-mini: {provider: openai, model: o4-mini}
gemini-2.5-pro: {provider: gemini, model: gemini-2.5-pro}
gemini-2.5-flash: {provider: gemini, model: gemini-2.5-flash}
