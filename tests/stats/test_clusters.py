"""Clusters in intervals, tests and ranks. bench/coverage.py has the long simulations."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import fisher_exact
from simulated_studies import DESIGNS, Simulation

from helpers import stats
from helpers.authoring.generators import logic, maths
from helpers.stats import (
    accuracy,
    against_baseline,
    bootstrap_mean,
    main_runs,
    paired_difference,
    ranks,
    run_standings,
    wilson,
)
from helpers.stats.accuracy import joined, plain
from helpers.stats.clusters import codes_of
from helpers.stats.heterogeneity import accuracy_by_group, same_skill_p
from helpers.stats.irt import fit_irt
from helpers.stats.screening import against_random

FEW = ["10 clusters of 10", "8 clusters of 2 to 40", "20 clusters of 1 to 39"]


def scores_of(verdicts, model="m", condition="base", per_cluster=1, **columns):
    ids = np.arange(len(verdicts))
    known = {"benchmark": "b", "model": model, "condition": condition, "correct": verdicts}
    return pd.DataFrame(known | {"id": ids, "cluster": ids // per_cluster} | columns)


@pytest.mark.parametrize("interval", ["wilson", "bootstrap"])
def test_ten_passages_of_ten_identical_outcomes_are_ten_items(interval):
    scores = scores_of(np.repeat([1] * 7 + [0] * 3, 10), per_cluster=10)
    (row,) = accuracy(scores, "model", interval=interval).itertuples()
    assert (row.n, row.items, row.accuracy) == (100, 100, 0.7)
    assert (row.low, row.high) == pytest.approx(np.array(wilson(7, 10)))


def test_and_so_they_are_in_a_paired_test():
    first, second = [1] * 8 + [0] * 2, [0] * 5 + [1] * 5
    scores = pd.concat(
        scores_of(np.repeat(verdicts, 10), condition=name, per_cluster=10)
        for name, verdicts in {"hint": first, "base": second}.items()
    )
    (row,) = against_baseline(scores, {"hint": "base"}).itertuples()
    ten = paired_difference(first, second)
    assert (row.n, row.low, row.high, row.p) == pytest.approx((100, ten.low, ten.high, ten.p))


@settings(max_examples=30)
@given(st.lists(st.booleans(), min_size=1, max_size=30), st.sampled_from(["", None]))
def test_items_that_name_no_cluster_stand_alone(verdicts, blank):
    scores = scores_of(verdicts, cluster=blank)
    pd.testing.assert_frame_equal(
        accuracy(scores, "model"), accuracy(scores.drop(columns="cluster"), "model")
    )


@settings(max_examples=30)
@given(st.lists(st.tuples(st.booleans(), st.integers(0, 5)), min_size=1, max_size=40))
def test_clusters_never_narrow_an_interval(items):
    verdicts, clusters = zip(*items, strict=True)
    (row,) = accuracy(scores_of(verdicts, cluster=clusters), "model").itertuples()
    low, high = wilson(sum(verdicts), len(verdicts))
    assert 0 <= row.low <= low + 1e-9
    assert high - 1e-9 <= row.high <= 1


def test_two_benchmarks_do_not_share_a_cluster_by_its_name():
    one = scores_of(np.repeat([1, 0] * 5, 4), per_cluster=4)
    table = accuracy(pd.concat([one, one.assign(benchmark="c")]), "model", effective_n=True)
    assert table["effective_n"].item() == pytest.approx(20)


def test_a_breakdown_by_the_clusters_themselves_counts_their_items():
    scores = scores_of([1, 0] * 20, per_cluster=20).assign(task=lambda rows: rows["cluster"])
    assert accuracy(scores, "task", effective_n=True)["effective_n"].tolist() == [20, 20]
    kinds = scores[["benchmark", "id", "task"]].assign(half=scores["id"] // 2 % 2)
    groups = kinds.melt(["benchmark", "id"], var_name="grouping", value_name="group")
    sizes = accuracy_by_group(scores, groups).groupby("grouping")["effective_n"].max()
    assert sizes.to_dict() == {"half": 2, "task": 20}


def test_none_of_four_has_an_interval_under_the_bootstrap_too():
    (row,) = accuracy(scores_of([0] * 4), "model", interval="bootstrap").itertuples()
    assert (row.low, round(row.high, 2)) == (0, 0.49)


def test_a_bootstrap_and_an_ability_widen_with_clusters():
    rng, clusters = np.random.default_rng(0), np.repeat(range(30), 8)
    rates = pd.DataFrame((rng.random((30, 2)) < 0.5).repeat(8, axis=0), columns=["a", "b"])
    assert np.ptp(bootstrap_mean(rates["a"], clusters=clusters)) > 2.5 * np.ptp(
        bootstrap_mean(rates["a"])
    )
    fits = (fit_irt(rates, clusters=given).against({"b": 1}) for given in (clusters, None))
    wide, narrow = ((fit["high"] - fit["low"])["a"] for fit in fits)
    assert wide > 2 * narrow


def test_built_in_items_share_their_templates():
    assert len({item.cluster for item in maths.generate().items}) == 30
    for item in logic.generate(size=40).items:
        assert item.cluster == f"{item.groups['format']}: {item.extras['structure']}"


@pytest.mark.parametrize("design", FEW)
def test_intervals_cover_about_95_percent_with_few_and_unequal_clusters(design):
    study = Simulation(DESIGNS[design], alike=0.3, runs=600)
    assert 0.93 <= study.accuracy_coverage(0.6) <= 0.985
    assert 0.93 <= study.difference_coverage(0.7, 0.6) <= 0.995


@pytest.mark.parametrize("design", FEW)
def test_rank_intervals_hold_together_and_tests_seldom_cry_wolf(design):
    study = Simulation(DESIGNS[design], alike=0.3, runs=200)
    assert study.rank_coverage([0.603, 0.602, 0.601, 0.6]) >= 0.94
    assert max(study.false_positives().values()) <= 0.075


def test_ranks_separate_what_can_be_told_apart_and_leave_out_two_replies():
    ease = np.linspace(0, 1, 200)
    bars = {"twin": 0.21, "best": 0.2, "middle": 0.5, "last": 0.8, "tied": 0.8}
    runs = [scores_of(ease > bar, model) for model, bar in bars.items()]
    table = ranks(pd.concat([*runs, scores_of([True] * 2, "lucky")]))
    assert table[["model", "rank", "rank_low", "rank_high"]].to_numpy().tolist() == [
        ["best", 1, 1, 2], ["twin", 2, 1, 2], ["middle", 3, 3, 3], ["last", 4, 4, 5],
        ["tied", 4, 4, 5],
    ]  # fmt: skip


def test_without_the_baseline_models_meet_under_the_condition_that_they_share():
    runs = [
        ("a", "cot"),
        ("a", "direct"),
        ("b", "direct"),
        ("c", "cot"),
        ("c", "zero"),
        ("d", "direct"),
    ]
    scores = pd.concat(scores_of([1] * 4, *run) for run in runs)
    main = main_runs(scores, "zero").groupby("model")["condition"].agg(set)
    assert main.tolist() == [{"direct"}, {"direct"}, {"zero"}, {"direct"}]


def test_always_giving_the_commonest_key_does_not_beat_chance():
    keys = np.array(["A"] * 120 + ["B", "C", "D", "B/C"] * 20)
    runs = {"constant": keys == "A", "able": np.arange(200) % 10 > 0, "few": [True] * 20}
    scores = pd.concat(
        scores_of(verdicts, model, answer=keys[: len(verdicts)], chance=0.25)
        for model, verdicts in runs.items()
    )
    table = run_standings(scores)
    assert table["beats_chance"].tolist() == [False, True, True]
    assert table["testable"].tolist() == [False, True, False]


def test_a_subset_that_is_only_a_harder_mix_of_tasks_beats_one_null_and_not_the_other():
    task = np.repeat([0, 1], 100)
    rates = pd.Series(np.where(task, np.arange(200) % 5 == 0, np.arange(200) % 5 > 0), dtype=float)
    chosen = rates.index[80:180]
    assert against_random(rates, chosen)["p"] < 1e-4
    same = against_random(rates, chosen, mix=task)
    assert same["random_mean"] == pytest.approx(0.2 * 0.8 + 0.8 * 0.2)
    assert same["p"] > 0.5


def test_the_test_between_groups_has_exact_tails():
    exact = fisher_exact([[50, 0], [0, 50]]).pvalue
    assert same_skill_p([1, 0], [50, 50], [0.25, 0.25]) == pytest.approx(exact, rel=1e-6, abs=0)
    assert 1e-32 < same_skill_p([1, 0, 0.5], [50] * 3, [0] * 3) < 1e-26
    # A model that knows everything, or half, is not uneven for having fewer options to guess among.
    assert same_skill_p([1, 1], [500, 500], [0.5, 0.1]) > 0.9
    assert same_skill_p([0.75, 0.55], [500, 500], [0.5, 0.1]) > 0.9


@pytest.mark.parametrize(("sizes", "known"), [([2, 3, 1, 40, 5, 2], 0.05), ([30] * 4, 0.5)])
def test_groups_that_do_not_differ_are_seldom_said_to(sizes, known):
    chance = np.resize([0, 0.25, 0.5], len(sizes))
    right = np.random.default_rng(0).binomial(
        sizes, chance + known * (1 - chance), (400, len(sizes))
    )
    assert np.mean([same_skill_p(row / sizes, sizes, chance) < 0.05 for row in right]) <= 0.065


def test_categorical_columns_give_the_tables_that_text_gives():
    rng = np.random.default_rng(0)
    levels = {"benchmark": "ba", "model": "zmk", "condition": ["cot", "base"], "id": range(40)}
    scores = pd.MultiIndex.from_product(map(list, levels.values()), names=levels).to_frame(False)
    scores = scores.sample(frac=0.9, random_state=0).assign(chance=0.25, answer="A")
    scores["cluster"] = (scores["id"] // 4).astype("str").where(scores["id"] < 30, "")
    scores["id"], scores["correct"] = scores["id"].astype("str"), rng.integers(2, size=len(scores))
    scores["status"] = rng.choice(["wrong", "error"], len(scores), p=[0.95, 0.05])
    coded = scores.astype(dict.fromkeys(scores.select_dtypes("str"), "category"))
    for table in (
        lambda frame: stats.accuracy(frame, ["benchmark", "model"]),
        lambda frame: stats.against_baseline(frame, {"cot": "base"}),
        stats.all_pairs,
        stats.run_standings,
        stats.ranks,
    ):
        pd.testing.assert_frame_equal(table(coded), table(scores))


def test_joined_is_a_merge_that_keeps_categories():
    frame = pd.DataFrame({"id": list("cabbcd"), "turn": range(6)})
    table = pd.DataFrame({"id": list("bcbx"), "skill": list("pqrs")})
    found = joined(frame.astype({"id": "category"}), table)
    assert found["id"].dtype == "category"
    pd.testing.assert_frame_equal(plain(found), frame.merge(table))


def test_groups_stay_apart_however_many_values_their_columns_have():
    frame = pd.DataFrame(np.random.default_rng(0).integers(2**16 - 1, size=(1000, 6)))
    frame = pd.concat([frame, frame.iloc[::-1]], ignore_index=True)
    frame.iloc[1000:1500, 0] = 0
    coded = frame.astype(pd.CategoricalDtype(range(2**16 - 1)))
    expected = frame.groupby(list(frame), sort=False).ngroup()
    assert codes_of(coded, list(frame)).tolist() == expected.tolist()
