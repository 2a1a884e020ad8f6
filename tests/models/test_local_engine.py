"""The fast paths against plain transformers, on tiny models with random weights.

Random weights make every token depend on all of the context, so a wrong mask, position or cached
image changes the reply. A trained model would often say the same letter anyway.
"""

import copy
import hashlib

import numpy as np
import pytest
from PIL import Image

from helpers.errors import UserError
from helpers.media.images import open_image
from helpers.models.calls import Call
from helpers.records import Media, Message, assistant, media_in, user
from helpers.study import Study

pytestmark = pytest.mark.local_model

SMALL = {"hidden_size": 32, "intermediate_size": 32, "num_hidden_layers": 2}
SMALL |= {"num_attention_heads": 2, "initializer_range": 0.3}
STEM = "Which word or phrase does this rebus puzzle stand for? Look at every part of it. "


@pytest.fixture(scope="module")
def pictures(tmp_path_factory):
    folder, rng = tmp_path_factory.mktemp("pictures"), np.random.default_rng(0)
    for name in "abc":
        Image.fromarray(rng.integers(0, 256, (4, 4, 3), np.uint8)).save(folder / f"{name}.png")
    return [Media.from_file("image", folder / f"{name}.png") for name in "abc"]


@pytest.fixture(scope="module")
def loaded():
    """SmolVLM's architecture and its real processor."""
    import torch
    import transformers

    from helpers.models.local.loading import LoadedModel

    spec = Study(models=[{"name": "smolvlm-256m", "batch_size": 3, "max_tokens": 5}]).models[0]
    processor = transformers.AutoProcessor.from_pretrained(
        spec.model, revision=spec.revision, **spec.processor
    )
    config = transformers.AutoConfig.from_pretrained(spec.model, revision=spec.revision)
    config.text_config.update(SMALL | {"num_key_value_heads": 1, "head_dim": 16})
    config.text_config.max_position_embeddings = 400
    config.vision_config.update(SMALL | {"num_hidden_layers": 1})
    config.initializer_range = 0.3
    torch.manual_seed(0)
    model = transformers.AutoModelForImageTextToText.from_config(config, dtype=torch.float32)
    return LoadedModel(spec, model.eval(), processor, {"text", "image"})


def engine_for(loaded):
    from helpers.models.local import PrefixEngine

    own = copy.copy(loaded)
    own.model = copy.deepcopy(loaded.model)
    assert PrefixEngine.supports(own)
    return PrefixEngine(own), own.model


def complete(engine, calls):
    keys, done = [hashlib.sha256(repr(call).encode()).hexdigest() for call in calls], {}
    engine.complete(list(zip(keys, calls, strict=True)), done.__setitem__)
    return [done[key] for key in keys]


def plainly(loaded, call):
    images = [open_image(media) for media in media_in(call.messages)]
    inputs = loaded.processor(
        text=loaded.prompt(call),
        images=[images] if images else None,
        add_special_tokens=False,
        return_tensors="pt",
    )
    output = loaded.model.generate(
        **inputs, do_sample=False, max_new_tokens=loaded.max_tokens(call)
    )
    return loaded.text(call, output[0, inputs["input_ids"].shape[1] :].tolist())


def test_shared_openings_and_batches_change_no_reply(loaded, pictures):
    a, b, c = pictures
    first = [
        Call((user(a, STEM),)),
        Call((user(b, STEM),)),  # the same words about another picture
        Call((user(a, STEM + "A hint."),), max_tokens=2),  # leaves its batch early
        Call((user(a, STEM + "Another, longer hint."),), opening="Answer:"),
        Call((user(STEM),)),
        Call((user("Hi"),)),
        Call((user(c, "An <image> in the text"), assistant("B"), user(a, STEM))),
    ]
    retries = [Call((*call.messages, assistant("C"), user("Wrong."))) for call in first[:5]]
    engine, model = engine_for(loaded)
    encoded = []
    model.model.vision_model.register_forward_hook(lambda *_: encoded.append(1))
    replies = [done.response for done in complete(engine, first) + complete(engine, retries)]
    assert replies == [plainly(loaded, call) for call in first + retries]
    assert len(set(replies)) == len(replies)
    assert len(encoded) == len(pictures)


@pytest.mark.parametrize("padded", [False, True])
def test_attention_by_head_sees_what_fused_attention_sees(loaded, padded):
    import torch

    from helpers.models.local import attend_by_head_in_images

    model = copy.deepcopy(loaded.model).to(torch.bfloat16)
    pixels = torch.randn(2, 3, 64, 64, generator=torch.Generator().manual_seed(0)).bfloat16()
    patches = torch.ones(2, 4, 4, dtype=torch.bool)
    patches[0, 2:] = not padded
    tower = model.model.vision_model
    fused = tower(pixels, patch_attention_mask=patches).last_hidden_state.float()
    attend_by_head_in_images(model)
    assert tower.config._attn_implementation == "by_head"
    ours = tower(pixels, patch_attention_mask=patches).last_hidden_state.float()
    assert (ours - fused).abs().mean() < 0.02 * fused.abs().mean()


def test_a_sample_depends_on_its_call_and_not_on_its_batch(loaded):
    calls = [Call((user(STEM),), repeat=n, temperature=1.0) for n in range(3)]
    together = [done.response for done in complete(engine_for(loaded)[0], calls)]
    assert together == [complete(engine_for(loaded)[0], [call])[0].response for call in calls]
    assert len(set(together)) == 3


def test_a_reply_ends_at_its_answer_or_is_marked_as_cut(loaded):
    calls = [Call((user(STEM),), stop_at=r"\S"), Call((user(STEM),)), Call((user(STEM * 30),))]
    stopped, cut, too_long = complete(engine_for(loaded)[0], calls)
    assert (stopped.finish_reason, stopped.output_tokens) == ("stop", 1)
    assert (cut.finish_reason, cut.output_tokens) == ("length", 5)
    assert "400 tokens" in too_long.error


@pytest.mark.parametrize("family", ["CLIP", "Siglip"])
def test_embeddings_give_the_models_own_likeness(tmp_path, pictures, family):
    import tokenizers
    import torch
    import transformers

    from helpers.models.local.embedding import Embedder

    vocabulary = {"pad": 0, "top": 1, "secret": 2, "end": 3}
    words = tokenizers.Tokenizer(tokenizers.models.WordLevel(vocabulary, "pad"))
    words.pre_tokenizer = tokenizers.pre_tokenizers.Whitespace()
    words.post_processor = tokenizers.processors.TemplateProcessing("$0 end", None, [("end", 3)])
    tokenizer = transformers.PreTrainedTokenizerFast(tokenizer_object=words, pad_token="pad")
    sizes = {"CLIP": {"size": 8, "crop_size": 8}, "Siglip": {"size": {"height": 8, "width": 8}}}
    reader = getattr(transformers, f"{family}ImageProcessorPil")(**sizes[family])
    getattr(transformers, f"{family}Processor")(reader, tokenizer).save_pretrained(tmp_path)
    config = getattr(transformers, f"{family}Config")(
        text_config=SMALL | {"vocab_size": 4, "max_position_embeddings": 6, "eos_token_id": 3},
        vision_config=SMALL | {"image_size": 8, "patch_size": 4},
    )
    torch.manual_seed(0)
    (model := transformers.AutoModel.from_config(config).eval()).save_pretrained(tmp_path)

    embedder, texts = Embedder(str(tmp_path)), ["top", "top secret", "secret top secret"]
    likeness = embedder.images(pictures) @ embedder.texts(texts).T
    pixels = reader([open_image(media) for media in pictures], return_tensors="pt")
    for column, text in enumerate(texts):
        padding = {"padding": "max_length", "max_length": 6} if family == "Siglip" else {}
        with torch.no_grad():
            own = model(tokenizer(text, return_tensors="pt", **padding)["input_ids"], **pixels)
        expected = (own.image_embeds @ own.text_embeds[0]).numpy()
        assert likeness[:, column] == pytest.approx(expected, abs=1e-4)


def test_a_model_with_one_tower_is_refused_for_retrieval(tmp_path):
    import transformers

    from helpers.models.local.embedding import Embedder

    transformers.LlamaConfig().save_pretrained(tmp_path)
    with pytest.raises(UserError, match="does not embed both"):
        Embedder(str(tmp_path))


@pytest.mark.parametrize(
    ("on_system", "expected"),
    [
        ("[system] {{ m.content }} ", "[system] Be kind. [user] Why?"),
        ("", "[user] Be kind.\nWhy?"),
        ("{{ raise_exception('No system role') }}", "[user] Be kind.\nWhy?"),
    ],
)
def test_a_system_message_reaches_a_model_whatever_its_template(loaded, on_system, expected):
    from helpers.models.local.loading import LoadedModel

    tokenizer = copy.copy(loaded.tokenizer)
    tokenizer.chat_template = (
        "{% for m in messages %}{% if m.role == 'system' %}" + on_system + "{% else %}"
        "[{{ m.role }}] {{ m.content }}{% endif %}{% endfor %}"
    )
    call = Call((Message("system", ("Be kind.",)), user("Why?")))
    assert LoadedModel(loaded.spec, loaded.model, tokenizer, {"text"}).prompt(call) == expected
    assert "Be kind." in loaded.prompt(call)
