"""The engine on transformers' `generate`, with a real encoder-decoder model."""

from dataclasses import replace
from functools import partial

import pytest

from helpers.models.calls import Call, call_key
from helpers.records import user
from helpers.study import Study

pytestmark = pytest.mark.local_model

FRUIT = (user("Which is a fruit?\nA. hammer\nB. apple\nC. chair\nAnswer with the letter."),)
GERMAN = (user("Translate to German: The house is wonderful and the garden is big."),)


@pytest.fixture(scope="module")
def loaded():
    from helpers.models.local.loading import load_model

    return load_model(Study(models=["flan-t5-small"]).models[0])


def complete(loaded, *calls):
    from helpers.models.local.generate import GenerateEngine

    keyed, found = [(call_key(loaded.spec.identity(), call), call) for call in calls], {}
    GenerateEngine(loaded).complete(keyed, found.__setitem__)
    return [found[key] for key, _ in keyed]


@pytest.fixture
def ask(loaded):
    return partial(complete, loaded)


def test_replies_end_where_they_should(ask):
    letter, whole, cut, stopped = ask(
        Call(FRUIT, opening="Answer:"),
        Call(GERMAN),
        Call(GERMAN, max_tokens=3),
        Call(GERMAN, stop_at="Haus"),
    )
    assert (letter.response.strip("."), letter.finish_reason) == ("B", "stop")
    assert whole.response.startswith("Das Haus ist")
    assert (cut.response, cut.finish_reason, cut.output_tokens) == ("Das Haus ist", "length", 3)
    assert (stopped.response, stopped.finish_reason) == ("Das Haus", "stop")
    assert whole.input_tokens < letter.input_tokens  # padding is not counted


def test_a_sample_depends_on_its_call_and_not_on_its_batch(ask):
    calls = [Call(GERMAN, repeat=n, temperature=1.5, max_tokens=6) for n in range(3)]
    together = [completion.response for completion in ask(*calls)]
    assert len(set(together)) > 1
    assert ask(calls[2])[0].response == together[2]


def test_a_decoder_is_kept_within_its_window(loaded):
    import torch
    from transformers import GPT2Config, GPT2LMHeadModel

    torch.manual_seed(0)
    sizes = {"n_positions": 20, "n_embd": 16, "n_layer": 1, "n_head": 1, "initializer_range": 1.0}
    ends = {"bos_token_id": 1, "eos_token_id": 1, "tie_word_embeddings": False}
    tiny = replace(
        loaded, model=GPT2LMHeadModel(GPT2Config(vocab_size=32000, **sizes, **ends)).eval()
    )
    short, longer = (Call((user(text),), max_tokens=4) for text in ["Hi", "Hello to all of you"])
    padded, _, filled, refused = complete(tiny, short, longer, Call(GERMAN), Call(FRUIT))
    assert padded == complete(tiny, short)[0]
    assert (filled.finish_reason, filled.input_tokens + filled.output_tokens) == ("length", 20)
    assert refused.error == "the prompt is over the model's 20 tokens"
