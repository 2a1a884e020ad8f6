import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit
from scipy.stats import binomtest, fisher_exact, spearmanr

from helpers.stats import paired_difference
from helpers.stats.people import human_rates, reliability, respondents, shared_errors
from helpers.stats.trends import (
    difficulty_bin,
    exact_test,
    mean_gap,
    rank_correlation,
    turning_point,
)

PAIRS = st.lists(st.tuples(*[st.integers(0, 5).map(lambda k: k / 5)] * 2), min_size=1, max_size=30)


def answers_of(rows):
    columns = {"id": "str", "person": "str", "chosen": "str", "correct": int, "count": int}
    return pd.DataFrame(rows, columns=list(columns)).astype(columns).assign(benchmark="b")


@given(PAIRS)
def test_rank_correlation_is_scipys_inside_its_interval_or_else_undefined(pairs):
    first, second = zip(*pairs, strict=True)
    rho, low, high, _ = rank_correlation(first, second).values()
    if len(pairs) < 4 or 1 in (len(set(first)), len(set(second))):
        assert np.isnan(rho)
    else:
        assert rho == pytest.approx(spearmanr(first, second).statistic, abs=1e-9)
        assert -1 <= low <= rho <= high <= 1
        assert low < high


def test_its_interval_covers_the_truth_for_right_or_wrong_verdicts():
    rng = np.random.default_rng(0)
    human = rng.beta(2, 2, (300, 64))
    verdicts = rng.random(human.shape) < human
    truth = spearmanr(human.ravel(), verdicts.ravel()).statistic
    found = pd.DataFrame(map(rank_correlation, human, verdicts))
    assert ((found["spearman_low"] < truth) & (truth < found["spearman_high"])).mean() > 0.92


@given(PAIRS)
def test_the_gap_has_the_usual_paired_interval_and_a_p_that_agrees(pairs):
    gap, usual = (test(*zip(*pairs, strict=True)) for test in (mean_gap, paired_difference))
    assert (gap["delta_low"], gap["delta_high"]) == pytest.approx((usual.low, usual.high))
    assert (gap["p"] < 0.05) == (usual.low > 0 or usual.high < 0)


def test_ten_right_answers_do_not_beat_a_rate_of_95_percent():
    assert mean_gap([1] * 10, [0.95] * 10)["p"] > 0.5


def test_a_rate_on_an_edge_goes_to_the_bin_above():
    bins = difficulty_bin(pd.Series([0, 0.199, 0.2, 0.6, 1 - 0.2, 1]))
    assert list(bins) == ["0–20", "0–20", "20–40", "60–80", "80–100", "80–100"]


def test_exact_tests_and_that_identical_repeats_earn_no_credit():
    cells = pd.DataFrame(
        {"right": [1] * 6 + [0], "trials": 1, "human_accuracy": 0.18, "human_n": 50}
    )
    fisher = {"test": "Fisher", "p": pytest.approx(fisher_exact([[6, 1], [63, 287]]).pvalue)}
    assert exact_test(cells) == fisher
    assert exact_test(cells.assign(right=cells["right"] * 5, trials=5)) == fisher
    binomial = {"test": "binomial", "p": pytest.approx(binomtest(6, 7, 0.18).pvalue)}
    assert exact_test(cells.assign(human_n=np.nan)) == binomial


def turns(curve, runs, models=1):
    """Several models share their luck on an item, as real ones do."""
    rng = np.random.default_rng(0)
    found = []
    for _ in range(runs):
        human = rng.random(150)
        right = rng.random(150) < curve(human)
        cells = {"id": np.tile(range(150), models), "model": np.repeat(range(models), 150)}
        cells |= {"human_accuracy": np.tile(human, models), "rate": np.tile(right, models)}
        found.append(turning_point(pd.DataFrame(cells)))
    return pd.DataFrame(found).query("p < 0.05")["turn"]


@pytest.mark.parametrize(
    "curve",
    [lambda x: x * 0 + 0.5, lambda x: x, lambda x: np.maximum(0.25, 2 * x - 1), lambda x: x > 0.4],
    ids=["flat", "straight", "floor at chance", "step"],
)
def test_a_curve_that_never_turns_is_seldom_said_to(curve):
    assert len(turns(curve, 100, models=10)) <= 5


def test_real_turns_are_found():
    assert (turns(lambda x: 0.05 + 1.8 * abs(x - 0.5), 30) == "dip").sum() >= 26
    assert (turns(lambda x: 0.95 - 1.8 * abs(x - 0.5), 30) == "peak").sum() >= 26


def test_a_stated_rate_wins_and_answers_fill_the_rest():
    items = pd.DataFrame(
        {
            "benchmark": "b",
            "id": list("xyz"),
            "human_accuracy": [0.9, None, None],
            "human_n": np.nan,
        }
    )
    answers = answers_of([("x", "ann", "B", 0, 1), ("y", "", "A", 1, 3), ("y", "", "B", 0, 1)])
    rates = human_rates(items, answers)
    assert rates[["id", "human_accuracy"]].to_numpy().tolist() == [["x", 0.9], ["y", 0.75]]
    assert rates["human_n"].fillna(-1).tolist() == [-1, 4]
    assert respondents(rates, answers)[["id", "person", "rate"]].to_numpy().tolist() == [
        ["x", "ann", 0], ["y", "", 0.75], ["x", "", 0.9],
    ]  # fmt: skip


@pytest.mark.parametrize("named", [True, False])
def test_the_ceiling_is_what_the_true_difficulty_reaches(named):
    rng = np.random.default_rng(0)
    truth = expit(rng.normal(size=800))
    right = rng.random((800, 12)) < truth[:, None]
    rates = pd.DataFrame(
        {"id": list(map(str, range(800))), "human_accuracy": right.mean(axis=1), "human_n": 12.0}
    )
    rows = [(str(i), f"p{who}", "", right[i, who], 1) for i, who in np.ndindex(right.shape)]
    answers = answers_of(rows if named else [])
    found = reliability(rates, answers)
    assert found["ceiling"] == pytest.approx(
        spearmanr(truth, right.mean(axis=1)).statistic, abs=0.03
    )
    assert 0 < found["one_person"] < found["split_half"] < found["ceiling"]
    assert respondents(rates, answers)["trials"].sum() == right.size  # nobody is counted twice


def test_shared_errors_count_only_items_with_a_choice_of_wrong_options():
    items = pd.DataFrame(
        {
            "benchmark": "b",
            "id": list("wxyz"),
            "n_options": [4, 4, 2, 4],
            "answer": ["A", "A/B", "A", "A"],
        }
    )
    answers = answers_of(
        [("w", "", "A", 1, 9), ("w", "", "B", 0, 3), ("w", "", "C", 0, 1), ("x", "", "C", 0, 2),
         ("y", "", "B", 0, 5), ("z", "", "A", 1, 5)]
    )  # fmt: skip
    scores = items[["benchmark", "id"]].assign(model="m", status="wrong", chosen=list("BDBB"))
    found = shared_errors(scores, answers, items)
    assert found[["id", "agreement", "chance"]].to_numpy().tolist() == [
        ["w", 0.75, 1 / 3],
        ["x", 0, 0.5],
    ]
