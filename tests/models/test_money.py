import threading

import pytest
import soundfile
from fake_endpoint import DROP, USAGE, FakeEndpoint, chat
from genai_prices import Usage, calc_price
from paid_study import PRICED, OnDisk, ask, open_runner, questions

from helpers.errors import UserError
from helpers.models.calls import Call
from helpers.models.forecast import Forecast
from helpers.models.prices import AUDIO_TOKENS, Tariff
from helpers.records import Media, user
from helpers.study.run_context import begin_run

EACH = 0.0002


@pytest.fixture(autouse=True)
def _outside_any_run(monkeypatch):
    monkeypatch.setenv("REASONBOOK_RUN", "")
    monkeypatch.setenv("REASONBOOK_DOTENV_FOLDERS", "")


def test_cost_by_the_studys_price_the_catalogue_or_the_providers_word(tmp_path):
    usage = {"prompt_tokens": 1000, "completion_tokens": 50}
    usage["prompt_tokens_details"] = {"cached_tokens": 600}
    with FakeEndpoint(lambda request: chat("A", usage=usage)) as server:
        listed = {"url": server.url, "provider": "openai", "model": "gpt-4o"}
        assert ask(tmp_path / "a", **listed, **PRICED)[0].cost_usd == 0.0015
        expected = Usage(input_tokens=1000, cache_read_tokens=600, output_tokens=50)
        expected = calc_price(expected, "gpt-4o", provider_id="openai").total_price
        assert ask(tmp_path / "b", **listed)[0].cost_usd == float(expected) > 0
        assert ask(tmp_path / "c", server.url)[0].cost_usd is None
        usage["cost"] = 0.25
        assert ask(tmp_path / "d", **listed)[0].cost_usd == 0.25
        usage.clear()
        [uncounted] = ask(tmp_path / "e", server.url, **PRICED)
    assert (uncounted.cost_usd > 0, uncounted.input_tokens) == (True, None)
    assert "the cost is estimated" in uncounted.notes


def test_a_dry_run_counts_what_is_not_stored_and_asks_nothing(tmp_path, capsys):
    with FakeEndpoint() as server:
        OnDisk(tmp_path).write(server.url, 4, **PRICED, max_tokens=1000).ask()
        study = OnDisk(tmp_path).write(server.url, 104, **PRICED, max_tokens=1000)
        capsys.readouterr()
        assert study.ask("--dry-run") == 0
    line = capsys.readouterr().out.splitlines()[0]
    sent = int(line.split("about ")[1].split()[0].replace(",", ""))
    assert line == (
        f"m: 100 calls to make (4 stored), about {sent:,} tokens in and 1,000 out; "
        f"about ${sent / 1e6 + 0.01:.2g}, or $1.00 if every reply fills max_tokens"
    )
    assert 1 / 4 < sent / 100 / len(server.requests[0].text) < 1 / 2
    assert len(server.requests) == 4


@pytest.mark.parametrize("max_tokens", [1, 10, 50, None])
def test_the_budget_holds_with_many_calls_in_flight(tmp_path, capsys, max_tokens):
    limit, model = 0.01, {**PRICED, "concurrency": 64, "max_tokens": max_tokens}
    with FakeEndpoint(delay=0.02) as server:
        study = OnDisk(tmp_path).write(server.url, 70, {"budget_usd": limit}, **model)
        assert study.ask() == 1
        assert "Stopped at budget_usd ($0.01)" in capsys.readouterr().err
        assert len(study.replies()) == len(server.requests)
        assert (0.9 if max_tokens else 0.4) * limit < EACH * len(server.requests) <= limit
        assert study.write(server.url, 70, {"budget_usd": 1}, **model).ask() == 0
        assert study.write(server.url, 70, {"budget_usd": 0}, **model).ask() == 0
    assert len(server.requests) == 70


def test_calls_that_may_have_been_billed_count(tmp_path):
    with FakeEndpoint(lambda request: DROP) as server, pytest.raises(UserError, match="budget"):
        ask(tmp_path, server.url, 9, {"budget_usd": 0.035}, **PRICED, max_tokens=1000, retries=0)
    assert len(server.requests) == 3


def test_the_notebooks_of_one_run_share_one_budget(tmp_path):
    begin_run(tmp_path / "study.yaml")
    stops = []

    def notebook(model):
        study = {"budget_usd": 20.5 * EACH}
        runner, spec = open_runner(
            tmp_path, server.url, study, model=model, max_tokens=10, **PRICED
        )
        try:
            runner.ask(spec, questions(8))
        except UserError as error:
            stops.append(str(error))

    with FakeEndpoint(delay=0.01) as server:
        notebooks = [threading.Thread(target=notebook, args=[name]) for name in "abc"]
        for step in (threading.Thread.start, threading.Thread.join):
            for thread in notebooks:
                step(thread)
    assert (len(server.requests), len(stops)) == (20, 1)


def test_a_budget_asks_for_an_unknown_price_before_any_model_is_asked(tmp_path, capsys):
    with FakeEndpoint() as server:
        models = [
            {"name": "priced", "base_url": server.url, **PRICED},
            {"name": "own", "base_url": server.url, "provider": "vllm"},
            {"name": "unpriced", "base_url": server.url},
        ]
        study = OnDisk(tmp_path).write(server.url, 2, {"budget_usd": 1, "models": models})
        assert (study.ask(), server.requests) == (1, [])
        assert 'needs a price for model "unpriced"' in capsys.readouterr().err
        assert study.write(server.url, 2, {"budget_usd": 0, "models": models[1:2]}).ask() == 0


@pytest.mark.parametrize(
    ("told", "cost"),
    [
        ({"cost": 0, "cost_details": {"upstream_inference_cost": 0.01}}, 0.01),
        (
            {"cost": 0.0005, "is_byok": True, "cost_details": {"upstream_inference_cost": 0.01}},
            0.0105,
        ),
        ({"cost": 0.01, "is_byok": False, "cost_details": {"upstream_inference_cost": 0.01}}, 0.01),
        ({"cost": 0.01, "cost_details": {"upstream_inference_cost": 0.01}}, 0.01),
        ({"cost": 0, "is_byok": False}, 0),
        ({"cost": 0, "is_byok": True}, 0.00035),  # the list price
        ({"cost": 0}, 0.00035),
    ],
)
def test_openrouter_is_charged_with_what_the_users_own_provider_bills(tmp_path, told, cost):
    with FakeEndpoint(lambda request: chat("A", usage=USAGE | told)) as server:
        [reply] = ask(tmp_path, server.url, provider="openrouter", model="openai/gpt-4o")
    assert reply.cost_usd == pytest.approx(cost)


def test_the_budget_holds_with_the_users_own_provider_key(tmp_path):
    usage = USAGE | {"cost": 0, "cost_details": {"upstream_inference_cost": 0.01}}
    entry = {"provider": "openrouter", "model": "openai/gpt-4o", "max_tokens": 50}
    with FakeEndpoint(lambda request: chat("A", usage=usage)) as server:
        assert OnDisk(tmp_path).write(server.url, 41, {"budget_usd": 0.05}, **entry).ask() == 1
    assert len(server.requests) == 5


def listed(provider, model, **tokens):
    usage = Usage(input_tokens=1000, output_tokens=100, **tokens)
    return float(calc_price(usage, model, provider_id=provider).total_price)


LITE = {"provider": "gemini", "model": "models/gemini-2.5-flash-lite"}
AUDIO, WRITTEN = {"audio_tokens": 800}, {"cache_write_tokens": 800}


@pytest.mark.parametrize(
    ("entry", "among", "served", "cost"),
    [
        (LITE, {}, "", (1000 * 0.1 + 100 * 0.4) / 1e6),
        (LITE, AUDIO | {"cached_tokens": 100}, "", (10 + 1 + 800 * 0.3 + 40) / 1e6),
        (LITE, {}, "gemini-3.8-flash", listed("google", "gemini-3.8-flash")),
        ({"provider": "openai", "model": "gpt-audio"}, AUDIO, "", 0.0015 + 800 * 32 / 1e6),
        ({"provider": "openai", "model": "gpt-4o-audio-preview"}, AUDIO, "", 0.0015 + 0.032),
        ({"provider": "openai", "model": "gpt-5.6"}, WRITTEN, "", 0.004 + 800 * 6.25 / 1e6),
        (PRICED, WRITTEN, "", 0.0022),
        (PRICED | {"audio_price": 20}, AUDIO, "", 0.0012 + 0.016),
        ({"provider": "azure", "model": "ours"}, {}, "gpt-4o-2024-08-06", 0.0035),
        ({"provider": "azure", "model": "ours", "served_as": "gpt-4o"}, {}, "", 0.0035),
    ],
)
def test_each_kind_of_token_has_its_price(tmp_path, entry, among, served, cost):
    usage = {"prompt_tokens": 1000, "completion_tokens": 100, "prompt_tokens_details": among}
    (answer := chat("A", usage=usage)).body["model"] = served
    with FakeEndpoint(lambda request: answer) as server:
        assert ask(tmp_path, server.url, **entry)[0].cost_usd == pytest.approx(cost)


def test_audio_is_priced_as_audio_before_the_call_and_where_no_count_comes(tmp_path):
    soundfile.write(tmp_path / "a.wav", [0.5, -0.5] * 800, 16_000)
    call = Call((user(Media.from_file("audio", tmp_path / "a.wav"), "Why?"),))
    entry = {"provider": "openai", "model": "gpt-audio", "max_tokens": 10}
    with FakeEndpoint() as server:
        [reply] = ask(tmp_path, server.url, [call], **entry)
    assert reply.cost_usd == pytest.approx((5 * 2.5 + 95 * 32 + 10 * 10) / 1e6)
    assert "audio tokens were not counted apart" in reply.notes
    (forecast := Forecast(spec := open_runner(tmp_path, server.url, **entry)[1])).add([call], [])
    assert Tariff(spec).at_most(call) > forecast.cost(10) > AUDIO_TOKENS * 32 / 1e6
