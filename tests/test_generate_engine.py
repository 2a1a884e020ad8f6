"""The engine on transformers' `generate`, with a real encoder-decoder model."""

import pytest

from helpers.models.calls import Call, call_key
from helpers.records import user
from helpers.study import Study

pytestmark = pytest.mark.local_model

FRUIT = (user("Which is a fruit?\nA. hammer\nB. apple\nC. chair\nAnswer with the letter."),)
GERMAN = (user("Translate to German: The house is wonderful and the garden is big."),)


@pytest.fixture(scope="module")
def ask():
    from helpers.models.local import load_engine

    spec = Study(models=["flan-t5-small"]).models[0]
    engine = load_engine(spec)

    def ask(*calls):
        keyed, found = [(call_key(spec.identity(), call), call) for call in calls], {}
        engine.complete(keyed, found.__setitem__)
        return [found[key] for key, _ in keyed]

    return ask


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
