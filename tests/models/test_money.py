import threading

import pytest
from fake_endpoint import DROP, FakeEndpoint, chat
from genai_prices import Usage, calc_price
from paid_study import PRICED, OnDisk, ask, open_runner, questions

from helpers.errors import UserError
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
