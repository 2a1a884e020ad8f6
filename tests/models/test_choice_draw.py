"""`form: choice`: an added item must not cost the others their stored replies."""

import json
import random
import shutil
from collections import Counter
from pathlib import Path

import pytest
from fake_endpoint import FakeEndpoint
from hypothesis import given
from hypothesis import strategies as st
from paid_study import OnDisk

from helpers.benchmarks import load_benchmark
from helpers.benchmarks.choice_draw import in_choice_form
from helpers.benchmarks.multiple_choice import as_multiple_choice
from helpers.errors import UserError
from helpers.records import Benchmark, Item
from helpers.study import BenchmarkSpec
from helpers.workspace import Workspace


def words(count, seed=0):
    rng = random.Random(seed)
    return ["".join(rng.choices("bcdfghklmnprt", k=7)) for _ in range(count)]


def open_form(answers, kind="phrase"):
    return Benchmark("b", [Item(str(n), a, kind, f"What is {a}?") for n, a in enumerate(answers)])


def stable(answers, kind="phrase"):
    return as_multiple_choice(open_form(answers, kind), 0, "stable").items


@given(st.integers(0, 10**6), st.integers(0, 60))
def test_an_item_added_anywhere_redraws_at_most_six_others(seed, place):
    answers = words(61, seed)
    before = {
        item.question: item.options for item in stable(answers[:place] + answers[place + 1 :])
    }
    assert (
        sum(before.get(item.question, item.options) != item.options for item in stable(answers))
        <= 6
    )


def test_neither_the_letter_nor_the_rank_of_an_option_gives_it_away():
    items = stable([str(7 * n) for n in range(2000)], "math")
    assert all(item.option(item.answer) == str(7 * int(item.id)) for item in items)
    ranks = Counter(sorted(i.options, key=int).index(i.option(i.answer)) for i in items)
    for counts in (ranks, Counter(item.answer for item in items)):
        assert len(counts) == 4 and all(440 < count < 560 for count in counts.values())


def test_no_distractor_is_the_answer_in_another_spelling():
    answers = ["top secret", "Top-Secret", "the top secrets", "cat/feline", "feline", "a", "b", "c"]
    for item in stable(answers):
        options = " ".join(item.options).lower()
        assert len(set(item.options)) == 4
        assert options.count("top") <= 1 and options.count("cat") + options.count("feline") <= 1
    with pytest.raises(UserError, match="needs 4 different answers"):
        stable(answers[:6])


def test_a_new_study_pays_only_for_the_few_items_that_an_addition_changes(tmp_path):
    entry = {"name": "b", "path": "open.csv", "form": "choice"}
    rows = ["id,question,answer", *(f"{n},Question {n},{w}" for n, w in enumerate(words(61)))]
    with FakeEndpoint() as server:
        study = OnDisk(tmp_path).write(server.url, 1, {"benchmarks": [entry]})
        for count in (60, 61):
            (tmp_path / "open.csv").write_text("\n".join(rows[: count + 1]))
            assert study.ask() == 0
        assert 61 <= len(server.requests) <= 67
        shutil.copy(Path(__file__).parent / "released/replies.jsonl", tmp_path / "out/data/replies")
        server.requests.clear()
        assert (study.ask(), server.requests) == (0, [])  # a colleague's old store changes nothing


def draw_of(folder, files=(), **options):
    for name, record in dict(files).items():
        (path := folder / "data" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(record) + "\n")
    spec = BenchmarkSpec(name="b", form="choice")
    return in_choice_form(open_form(words(8)), spec, Workspace(folder), **options)


@pytest.mark.parametrize(
    ("name", "record", "draw"),
    [
        ("replies/a.jsonl", {"benchmark": "b"}, "sets"),
        ("replies/a.jsonl", {"benchmark": "b", "stored_by": "1"}, "stable"),
        ("replies/a.jsonl", {"benchmark": "b", "stored_by": "1", "draw": "sets"}, "sets"),
        ("replies/batches/m/a.json", {"file_id": "f", "keys": ["k"]}, "sets"),
        ("labels/humans/b/ann.jsonl", {"id": "1", "response": "A"}, "sets"),
        ("labels/humans/b/ann.jsonl", {"id": "1", "response": "A", "fingerprint": "f"}, "stable"),
    ],
)
def test_what_the_release_left_in_a_workspace_keeps_its_draw(tmp_path, name, record, draw):
    assert draw_of(tmp_path, {name: record}).extras["draw"] == draw


def test_a_doubt_about_the_draw_is_said(tmp_path):
    imported = draw_of(tmp_path, has_answers=True)
    assert (imported.extras["draw"], "Say in its entry" in imported.warnings[0]) == ("sets", True)
    both = {
        "replies/a.jsonl": {"benchmark": "b"},
        "replies/b.jsonl": {"benchmark": "b", "draw": "stable"},
    }
    with pytest.raises(UserError, match="two different draws"):
        draw_of(tmp_path, both)


def test_a_shipped_benchmark_in_choice_form_is_the_recorded_one(tmp_path):
    specs = (
        BenchmarkSpec(name="builtin-rebus", form="choice"),
        BenchmarkSpec(name="builtin-rebus-mc"),
    )
    ours, recorded = (load_benchmark(spec, Workspace(tmp_path)).items for spec in specs)
    assert ours == recorded
