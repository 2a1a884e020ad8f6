"""The six sources of strong models' replies must give the counts that their files were seen to."""

from functools import cache
from pathlib import Path

import pandas as pd
import pytest

from helpers.benchmarks import load_benchmark
from helpers.scoring.frames import score_replies
from helpers.stats.attempts import solved_by_attempt
from helpers.study import BenchmarkSpec
from helpers.workspace import Workspace

pytestmark = pytest.mark.mirror


@pytest.fixture(scope="module")
def load(tmp_path_factory):
    workspace = Workspace(Path(tmp_path_factory.mktemp("raw")))
    return cache(lambda name: load_benchmark(BenchmarkSpec(name=name), workspace))


def frame(benchmark):
    fields = ["benchmark", "id", "model", "condition", "repeat", "turn", "published", "error"]
    rows = pd.DataFrame(
        [[getattr(r, f) for f in fields] for r in benchmark.published], columns=fields
    )
    assert set(rows["id"]) == {item.id for item in benchmark.items}
    assert not rows.duplicated(fields[:6]).any()
    return rows.astype({"published": float})


def counts(rows):
    """Each model's right answers at the last turn, in the order of its conditions."""
    last = rows.drop_duplicates(["id", "model", "condition", "repeat"], keep="last")
    sums = last.groupby(["model", "condition"], sort=False)["published"].sum()
    return {model: sums[model].tolist() for model in rows["model"].unique()}


def agreement(benchmark):
    scores = score_replies({benchmark.name: benchmark}, benchmark.published)
    return (scores["correct"] == scores["published"]).mean()


def test_self_reflection(load):
    benchmark = load("self-reflection")
    rows = frame(benchmark)
    assert len(benchmark.items) == 300
    assert counts(rows) == {
        "gpt-4": [178, 197, 199, 200, 205, 220, 257, 259, 286],
        "claude-3-opus": [174, 210, 201, 207, 199, 234, 262, 267, 283],
        "gemini-1.5-pro": [154, 189, 184, 193, 184, 185, 190, 188, 287],
    }
    wrong = rows.query("condition == 'base' and published == 0")
    assert (rows["turn"] == 1).sum() == 8 * len(wrong)
    assert agreement(benchmark) > 0.99


@pytest.mark.parametrize(
    ("subject", "size", "votes", "samples"),
    [("logic", 300, [171, 167, 168], [1662, 1628, 1648]), ("math", 200, [134, 182, 177], None)],
)
def test_concise_cot(load, subject, size, votes, samples):
    benchmark = load(f"concise-cot-{subject}")
    found = counts(frame(benchmark))["gpt-4"]
    assert (len(benchmark.items), len(benchmark.published)) == (size, size * 3 * 11)
    assert found[1::2] == votes and found[::2] == (samples or found[::2])
    assert all(item.question and len(item.options) in (4, 5) for item in benchmark.items)
    assert agreement(benchmark) > 0.998


def test_planbench_with_one_example_and_none(load):
    benchmark = load("planbench")
    assert (len(benchmark.items), benchmark.scorer) == (499, "published")
    assert counts(frame(benchmark)) == {
        "llama-3.1-405b": [308, 211],
        "claude-3.5-sonnet": [265, 275],
        "gpt-4o": [160, 125],
        "gpt-4": [150, 156],
    }
    assert len({item.question for item in benchmark.items}) == 499


@pytest.mark.parametrize(
    ("domain", "size", "solved"),
    [
        ("hard", 110, [26, 59, 77, 99, 108, 108]),
        ("blocksworld", 50, [4, 18, 24, 31, 41, 41]),
        ("logistics", 50, [16, 19, 23, 28, 32, 35]),
        ("mystery", 50, [1, 1, 1, 2, 4, 5]),
    ],
)
def test_planbench_by_turn(load, domain, size, solved):
    benchmark = load(f"planbench-{domain}")
    rows = frame(benchmark)
    assert len({item.question for item in benchmark.items}) == size
    assert list(counts(rows).values()) == [[solved[0], solved[-1]]]
    turns = rows.query("condition == 'refinement'").eval("correct = published").assign(status="")
    curve = solved_by_attempt(turns, 20).groupby("attempt")["correct"].sum()
    assert curve[[1, 2, 3, 5, 10, 20]].tolist() == solved


def test_brainteasers(load):
    benchmark = load("brainteasers")
    rows = frame(benchmark)
    assert len(benchmark.items) == 500
    assert counts(rows)["deepseek-r1"][:2] == [278, 304]
    hinted = rows.query("model == 'deepseek-r1' and condition == 'hint' and error == ''")["id"]
    assert len(hinted) == 484
    assert counts(rows[rows["id"].isin(hinted)])["deepseek-r1"][:2] == [270, 297]
    assert (rows["model"] == "o3").sum() == 2000 - 239
    assert rows["published"].isna().sum() == 5
    assert not any(item.question.startswith("Question:") for item in benchmark.items)


def test_isobench(load):
    benchmark = load("isobench")
    rows = frame(benchmark)
    assert len(benchmark.items) == 1153
    assert counts(rows) == {"gemini-2.5-flash": [934, 1050], "gpt-5-nano": [862, 1121]}
    flow, breaks = (rows[rows["id"].str.contains(task)] for task in ("maxflow", "breakpoint"))
    assert counts(flow) == {"gemini-2.5-flash": [83, 128], "gpt-5-nano": [77, 128]}
    assert counts(breaks)["gemini-2.5-flash"] == [245, 218]


def test_mmmu_pro(load):
    benchmark = load("mmmu-pro")
    assert len(benchmark.items) == 1730
    assert counts(frame(benchmark)) == {"gpt-4o": [694, 952, 734, 866]}
    assert all(isinstance(item.option(item.answer), str) for item in benchmark.items)
    assert max(len(item.options) for item in benchmark.items) == 12
    assert agreement(benchmark) > 0.98


@pytest.mark.parametrize(
    ("name", "clusters"),
    [("columbus", 637), ("lsat-ar", 40), ("rebus", 428), ("chaosnli-alphanli", 1532)],
)
def test_items_that_share_a_passage_or_a_phrase_are_one_cluster(load, name, clusters):
    assert len({item.cluster or item.id for item in load(name).items}) == clusters


def test_a_key_follows_its_label_where_the_options_are_out_of_order(load):
    in_file_order = load("logiqa-en").items[108]
    (by_label,) = (item for item in load("self-reflection").items if item.id == "logiqa-en-109")
    assert (in_file_order.answer, by_label.answer) == ("C", "B")
    assert in_file_order.option("C") == f"(B){by_label.option('B')}"
