"""What a study asks, and that it is asked once."""

import json
import os
import re
from collections import Counter

import pytest
from fake_endpoint import USAGE, FakeEndpoint, chat, failure
from paid_study import OnDisk, ask, by_number, number, questions
from PIL import Image

from helpers.benchmarks import Loaded
from helpers.conditions.templates import Templates
from helpers.errors import UserError
from helpers.models.calls import Call
from helpers.models.inference import ask_about, collect
from helpers.models.runner import Runner
from helpers.records import Benchmark, Item, Media, Reply, user
from helpers.study import Study
from helpers.workspace import Workspace


@pytest.fixture
def server():
    with FakeEndpoint(by_number) as server:
        yield server


def run(folder, server, count, *, dry_run=False, image=None, models="m", hand_on=None, **study):
    models = [{"name": name, "base_url": server.url} for name in models]
    study = Study.model_validate(
        {"benchmarks": ["b"], "models": models, "use_recordings": False, **study}
    )
    items = [
        Item(str(n), "A", "choice", f"Question {n}", options=("yes", "no"), image=image)
        for n in range(count)
    ]
    runner = Runner(study, Workspace(folder), dry_run=dry_run)
    benchmarks = {"b": Benchmark("b", items)}
    return runner, collect(
        runner, benchmarks, Templates(), lambda i, r: r.response.endswith("A"), hand_on
    )


def test_only_what_is_missing_is_asked_and_in_order(tmp_path, server):
    ask(tmp_path, server.url, 3)
    replies = ask(tmp_path, server.url, questions(6)[::-1] * 2, name="renamed")
    assert [reply.response[-1] for reply in replies] == list("BAABAA" * 2)
    assert sorted(map(number, server.requests)) == list(range(6))


def test_concurrency_is_reached_and_never_passed(tmp_path, server):
    server.delay = 0.3
    ask(tmp_path, server.url, 10, concurrency=5)
    assert server.most_at_once == 5


def test_repeats_are_separate_calls_with_separate_seeds(tmp_path, server):
    ask(tmp_path, server.url, [Call((user("Question 1"),), repeat=n) for n in range(3)], seed=7)
    assert sorted(request.body["seed"] for request in server.requests) == [7, 8, 9]


def test_a_conversation_goes_on_while_wrong_and_shares_its_first_call(tmp_path, server):
    server.respond = lambda r: by_number(r) if len(r.body["messages"]) == 1 else "Answer: A"
    _, collected = run(tmp_path, server, 3, conditions=["base", "refinement"])
    turns = [(r.id, r.turn) for r in collected.replies if r.condition == "refinement"]
    assert (turns, len(server.requests)) == ([("0", 0), ("1", 0), ("2", 0), ("2", 1)], 4)
    assert json.loads(collected.replies[-1].prompt)[1] == ["assistant", ["Answer: B"]]


def test_overlapping_runs_ask_what_either_asks_for(tmp_path, server):
    every = {"benchmarks": ["b"], "models": ["m"]}
    runs = [every | {"limit": 4}, every | {"limit": 2, "repeats": 3}]
    _, collected = run(tmp_path, server, 6, runs=runs)
    assert Counter(reply.id for reply in collected.replies) == {"0": 3, "1": 3, "2": 1, "3": 1}


def test_each_model_gets_its_own_replies(tmp_path, server):
    server.respond = lambda request: request.body["model"]
    _, collected = run(tmp_path, server, 2, models="xy")
    assert [(r.model, r.response) for r in collected.replies] == [("x", "x")] * 2 + [("y", "y")] * 2


def test_a_dry_run_counts_calls_that_build_on_others(tmp_path, server):
    Image.new("RGB", (8, 8)).save(tmp_path / "a.png")
    image = Media.from_file("image", tmp_path / "a.png")
    study = {"models": "mc", "captioner": "c", "image": image}
    study["runs"] = [{"benchmarks": ["b"], "models": ["m"], "conditions": ["model_caption"]}]
    planned, _ = run(tmp_path, server, 3, dry_run=True, **study)
    assert (server.requests, list(tmp_path.iterdir())) == ([], [tmp_path / "a.png"])
    server.respond = lambda request: "A"
    assert planned.asked == run(tmp_path, server, 3, **study)[0].asked == {"c": 1, "m": 3}


def test_an_unreadable_image_is_refused_before_any_call(tmp_path, server):
    (tmp_path / "a.png").write_text("no picture")
    broken = Call((user(Media.from_file("image", tmp_path / "a.png"), "?"),))
    with pytest.raises(UserError, match=r"a\.png"):
        ask(tmp_path, server.url, [*questions(3), broken])
    assert server.requests == []


def test_side_questions_are_stored_and_a_failure_is_not_asked_twice_in_a_run(tmp_path, server):
    runner, _ = run(tmp_path, server, 0)
    server.respond = lambda request: failure(400) if number(request) else "yes"
    asks = [(user("Question 0"),), (user("Question 1"),)]
    for _ in range(2):
        assert [c.response for c in ask_about(runner, "m", asks, purpose="judge")] == ["yes", ""]
    assert len(server.requests) == 2


def test_ask_uses_the_skills_that_people_have_tagged(tmp_path, server):
    study = OnDisk(tmp_path).write(server.url, 2, {"conditions": ["skill_guided"]})
    (folder := tmp_path / "out" / "data" / "labels" / "tags" / "b").mkdir(parents=True)
    tag = {"format": 1, "id": "1", "labeller": "a", "field": "skills", "value": "counting"}
    (folder / "a.jsonl").write_text(json.dumps(tag))
    assert study.ask() == 0
    assert [(number(r), "counting" in r.text) for r in server.requests] == [(1, True)]


def test_a_terminal_that_has_gone_does_not_end_the_run(tmp_path, server, monkeypatch):
    class Gone:
        def write(self, text):
            raise BrokenPipeError

    with monkeypatch.context() as patch:
        patch.setattr("sys.stderr", Gone())
        assert OnDisk(tmp_path).write(server.url, 3).ask() == 0


def test_a_dry_run_shows_one_whole_prompt_as_it_will_be_sent(tmp_path, server, capsys):
    conditions = [{"name": "tutor", "system": "You are a patient tutor."}]
    OnDisk(tmp_path).write(server.url, 1, {"conditions": conditions}).ask()
    study = OnDisk(tmp_path).write(server.url, 2, {"conditions": conditions})
    capsys.readouterr()
    study.ask("--dry-run")
    shown = capsys.readouterr().out
    study.ask()
    assert shown.endswith(
        f"[system]\nYou are a patient tutor.\n[user]\n{server.requests[1].text}\n"
    )


def test_ask_says_how_a_benchmark_was_read(tmp_path, server, capsys, monkeypatch):
    benchmark = Benchmark("b", [], notes=["Read like so."], warnings=["That looks odd."])
    monkeypatch.setattr("helpers.cli.ask.load_benchmarks", lambda *_: Loaded({"b": benchmark}))
    OnDisk(tmp_path).write(server.url, 1).ask()
    assert capsys.readouterr().err == "Read like so.\nWarning: That looks odd.\n"


def test_with_stored_replies_only_nothing_is_asked_or_written(tmp_path, server, monkeypatch):
    ask(tmp_path, server.url, 1)
    monkeypatch.setenv("REASONBOOK_STORED_ONLY", "1")
    for batch in (False, True):
        errors = [reply.error for reply in ask(tmp_path, server.url, 2, batch=batch)]
        assert errors == ["", "not asked: only stored replies are used"]
    assert (len(server.requests), len(list(tmp_path.glob("data/replies/*")))) == (1, 1)


def test_ask_loads_none_of_the_slow_libraries(tmp_path, server):
    study = OnDisk(tmp_path).write(server.url, 1)
    with study.start(env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}) as process:
        loaded = set(re.findall(r"\| +(\w+)$", process.communicate()[1], re.M))
    assert (len(study.replies()), "aiohttp" in loaded) == (1, True)
    assert not loaded & {"openai", "numpy", "pandas", "pyarrow", "sympy", "matplotlib", "PIL"}


def test_each_part_of_a_completion_reaches_its_place_in_the_reply(tmp_path, server):
    answer = chat("B", "length", USAGE | {"cost": 0.5}, reasoning="hm")
    answer.body |= {"model": "other", "system_fingerprint": "fp"}
    server.respond = lambda request: answer
    runner, collected = run(tmp_path, server, 1, conditions=["rotate_1"], repeats=2)
    reply = collected.replies[1]
    assert reply == Reply(
        benchmark="b", id="0", model="m", response="B", condition="rotate_1", repeat=1,
        origin="api", finish_reason="length", reasoning="hm", key=reply.key, prompt=reply.prompt,
        options=("no", "yes"), answer="B", input_tokens=100, output_tokens=10, cost_usd=0.5,
        notes="answered by other, not m", served_model="other", fingerprint="fp",
    )  # fmt: skip
    assert (runner.store.get(reply.key).response, "A. no" in reply.prompt) == ("B", True)


def test_replies_can_be_handed_on_a_model_at_a_time(tmp_path, server):
    parts = []
    _, collected = run(tmp_path, server, 2, models="xy", hand_on=parts.append)
    assert [[reply.model for reply in part] for part in parts] == [["x", "x"], ["y", "y"]]
    assert collected.replies == []


@pytest.mark.parametrize("status", [400, 404])
def test_a_captioner_that_fails_costs_only_the_condition_that_needs_it(tmp_path, server, status):
    Image.new("RGB", (8, 8)).save(tmp_path / "a.png")
    server.respond = lambda request: failure(status) if request.body["model"] == "c" else "A"
    runs = [{"benchmarks": ["b"], "models": ["m"], "conditions": ["base", "model_caption"]}]
    image = Media.from_file("image", tmp_path / "a.png")
    _, collected = run(tmp_path, server, 2, models="mc", captioner="c", image=image, runs=runs)
    assert ([r.condition for r in collected.replies], collected.has_gaps) == (["base"] * 2, True)
    assert collected.skipped[0].startswith("2 calls to the captioner failed")
