import itertools
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from helpers.authoring.generators.rebus import generate
from helpers.benchmarks.catalogue import rebus
from helpers.errors import UserError
from helpers.models import retrieval
from helpers.models.retrieval import candidate, count_rivals, find_ranks, rank_metrics
from helpers.records import Item
from helpers.study import RetrievalSpec, load_study
from helpers.workspace import Workspace, find_study

SPEC = RetrievalSpec(benchmark="b", model="test/encoder")


@pytest.fixture
def runs(monkeypatch):
    """The times that a model would have been run. An item's rank is the number in its id."""
    made = []

    def measure(spec, items):
        made.append(spec)
        return [(int(item.id[-3:]), 0) for item in items]

    monkeypatch.setattr(retrieval, "_measure", measure)
    return made


@given(likeness=st.lists(st.integers(0, 2), min_size=1, max_size=6))
def test_a_tie_scores_the_mean_over_every_way_of_breaking_it(likeness):
    texts = np.array(likeness, np.float32)[:, None]
    ((above, tied),) = count_rivals(np.ones((1, 1), np.float32), texts, [0])
    orders = itertools.permutations(range(len(likeness)))
    rank = np.array([sorted(order, key=lambda n: -likeness[n]).index(0) + 1 for order in orders])
    gains = [rank == 1, rank <= 5, rank == 1, 1 / rank, 1 / np.log2(rank + 1)]
    assert rank_metrics([above], [tied]).iloc[0].tolist() == pytest.approx(np.mean(gains, axis=1))


def test_each_image_is_ranked_against_its_own_answer(monkeypatch):
    monkeypatch.setattr(retrieval, "_ROWS_AT_ONCE", 2)
    images = np.array([[3, 2, 1], [3, 2, 1], [1, 3, 2]], np.float32)
    assert count_rivals(images, np.eye(3, dtype=np.float32), [0, 2, 2]) == [(0, 0), (2, 0), (1, 0)]


@pytest.mark.parametrize(
    ("item", "text"),
    [
        (Item("1", "Don't  Mind!", "phrase"), "dont mind"),
        (Item("1", "B", "choice", options=("Cat", "Top secret")), "top secret"),
        (Item("1", "-1.5", "math"), "-1.5"),
        (Item("1", "A", "choice", options=("1/2", "12")), "1/2"),
    ],
)
def test_words_lose_their_punctuation_and_values_keep_it(item, text):
    assert candidate(item) == text


def test_ranks_are_found_again_until_what_shapes_them_changes(tmp_path, runs):
    workspace, benchmark = Workspace(tmp_path), generate(size=4)
    first = find_ranks(SPEC, benchmark, workspace)
    reordered = find_ranks(SPEC, replace(benchmark, items=benchmark.items[::-1]), workspace)
    assert len(runs) == 1 and list(reordered["above"]) == list(first["above"])[::-1]
    assert not list(workspace.replies.glob("*.jsonl"))  # those are the store's

    one, two, *rest = benchmark.items
    repeated = replace(benchmark, items=[replace(one, answer=two.answer.upper()), two, *rest])
    assert find_ranks(SPEC, repeated, workspace)["candidates"][0] == 3
    find_ranks(
        SPEC, replace(benchmark, items=[replace(one, image=two.image), two, *rest]), workspace
    )
    find_ranks(SPEC.model_copy(update={"revision": "other"}), benchmark, workspace)
    assert len(runs) == 4


def test_shipped_ranks_are_passed_over_without_use_recordings(tmp_path, runs, monkeypatch):
    benchmark = generate(size=4)
    find_ranks(SPEC, benchmark, Workspace(tmp_path / "shipped"))
    monkeypatch.setattr(retrieval, "DATA", tmp_path / "shipped" / "data")
    find_ranks(SPEC, benchmark, Workspace(tmp_path))
    assert len(runs) == 1
    find_ranks(SPEC, benchmark, Workspace(tmp_path), use_recordings=False)
    assert len(runs) == 2


def test_damaged_ranks_are_named(tmp_path, runs):
    find_ranks(SPEC, generate(size=4), Workspace(tmp_path))
    (path,) = tmp_path.rglob("*.json")
    path.write_text('{"format": 1, "above_and_tied": {}}')
    with pytest.raises(UserError, match=f"{path.name} is damaged"):
        find_ranks(SPEC, generate(size=4), Workspace(tmp_path))


@pytest.mark.mirror
def test_the_recorded_siglip_2_is_within_a_point_of_the_paper(tmp_path, runs):
    spec = load_study(find_study("rebus-more")).retrieval[0]
    ranks = find_ranks(spec, rebus.load(tmp_path), Workspace(tmp_path))
    assert not runs and len(ranks) == 432
    means = 100 * rank_metrics(ranks["above"], ranks["tied"]).mean()
    assert means.tolist() == pytest.approx([26.9, 37.5, 26.9, 32.5, 43.4], abs=1)
