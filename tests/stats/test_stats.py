from itertools import combinations, product

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import bootstrap
from statsmodels.stats.contingency_tables import mcnemar
from statsmodels.stats.proportion import proportion_confint

from helpers.stats import (
    accuracy,
    against_baseline,
    all_pairs,
    bootstrap_mean,
    holm,
    paired_difference,
    pass_at_k,
    wilson,
)
from helpers.stats.intervals import effective_size


def test_wilson_s_ends_are_exact_and_holm_skips_tests_that_were_not_made():
    assert np.array(wilson([0, 4], 4)).round(2).tolist() == [[0, 0.51], [0.49, 1]]
    assert holm([0.01, np.nan, 0.04]) == pytest.approx([0.02, np.nan, 0.04], nan_ok=True)


@given(st.integers(0, 400), st.integers(0, 400), st.integers(1, 50))
def test_paired_p_is_exact_mcnemar(gained, lost, same):
    result = paired_difference(
        [1] * gained + [0] * lost + [1] * same, [0] * gained + [1] * lost + [1] * same
    )
    assert result.p == pytest.approx(mcnemar([[same, gained], [lost, 0]], exact=True).pvalue)
    assert (result.gained, result.lost) == (gained, lost)
    assert result.low <= result.delta <= result.high


@given(st.lists(st.integers(-3, 3), min_size=1, max_size=9))
def test_paired_p_with_repeats_counts_every_sign_flip(thirds):
    flips = [
        abs(np.dot(signs, thirds)) >= abs(sum(thirds))
        for signs in product([-1, 1], repeat=len(thirds))
    ]
    assert paired_difference(np.array(thirds) / 3, np.zeros(len(thirds))).p == pytest.approx(
        np.mean(flips)
    )


def test_bootstrap_matches_scipy_and_is_seeded():
    verdicts = np.repeat([1, 0], [130, 302])
    theirs = bootstrap((verdicts,), np.mean, method="percentile", rng=1).confidence_interval
    assert bootstrap_mean(verdicts) == pytest.approx(theirs, abs=0.005)
    assert bootstrap_mean(verdicts) == bootstrap_mean(verdicts[::-1])


@given(st.lists(st.booleans(), min_size=1, max_size=7), st.integers(1, 7))
def test_pass_at_k_is_the_share_of_subsets_with_a_right_try(tries, k):
    k = min(k, len(tries))
    expected = np.mean([any(subset) for subset in combinations(tries, k)])
    assert pass_at_k([len(tries)], [sum(tries)], k)[0] == pytest.approx(expected)


@pytest.mark.parametrize(
    ("items", "repeats", "mean", "alike"),
    [
        (100, 1, 0.3, 0.5),
        (40, 1, 0.9, 0.5),
        (100, 3, 0.3, 0.5),
        (50, 10, 0.7, 0.9),
        (30, 5, 0.5, 0.1),
        (200, 3, 0.05, 0.5),
    ],
)
def test_intervals_cover_about_95_percent(items, repeats, mean, alike):
    """`alike` is the correlation between two repeats of one item."""
    rng, spread = np.random.default_rng(0), 1 / alike - 1
    rights = rng.binomial(repeats, rng.beta(mean * spread, (1 - mean) * spread, (2000, items)))
    sizes = np.array([effective_size(right, np.full(items, repeats)) for right in rights])
    low, high = wilson(rights.mean(axis=1) / repeats * sizes, sizes)
    assert 0.935 <= np.mean((low <= mean) & (mean <= high)) <= 0.975


@pytest.mark.parametrize("repeats", [1, 3])
def test_paired_intervals_cover_and_the_detectable_effect_is_found_four_times_in_five(repeats):
    rng = np.random.default_rng(1)

    def trials(effect):
        ease = rng.uniform(0.1, 0.7, (1000, 150))
        first, second = (
            rng.binomial(repeats, chance) / repeats for chance in (ease + effect, ease)
        )
        return pd.DataFrame(map(paired_difference, first, second))

    small = trials(0.05)
    assert 0.935 <= ((small["low"] <= 0.05) & (small["high"] >= 0.05)).mean() <= 0.975
    assert 0.73 <= (trials(small["detectable"].mean())["p"] < 0.05).mean() <= 0.87


def frame(*rows):
    return pd.DataFrame(rows, columns=["id", "model", "condition", "status"]).assign(
        benchmark="b", correct=lambda scores: (scores["status"] == "correct").astype(int)
    )


def test_errors_are_left_out_of_n_and_unread_replies_are_not():
    statuses = ["correct", "wrong", "unparsed", "truncated", "refused", "error"]
    scores = frame(
        *((at, "m", "base", s) for at, s in enumerate(statuses)), (0, "down", "base", "error")
    )
    (row,) = accuracy(scores, "model").itertuples()
    assert (row.model, row.n, row.correct, row.left_out) == ("m", 5, 1, 1)
    assert (row.low, row.high) == pytest.approx(proportion_confint(1, 5, method="wilson"))


def test_copies_of_a_reply_do_not_narrow_the_interval():
    once = frame(*((at, "m", "base", "correct" if at % 3 else "wrong") for at in range(90)))
    single, copied = (
        accuracy(scores, "model").iloc[0] for scores in (once, pd.concat([once] * 10))
    )
    assert copied["n"] == 900
    assert (copied["low"], copied["high"]) == pytest.approx(
        (single["low"], single["high"]), abs=0.005
    )


def test_comparisons_use_only_items_that_both_sides_answered():
    scores = frame(
        (1, "m", "base", "wrong"), (2, "m", "base", "correct"), (3, "m", "base", "error"),
        (4, "m", "base", "wrong"), (1, "m", "hint", "correct"), (2, "m", "hint", "correct"),
        (3, "m", "hint", "correct"),
        (1, "other", "base", "correct"),
    )  # fmt: skip
    (row,) = against_baseline(scores, {"hint": "base"}).itertuples()
    assert (row.model, row.n, row.delta) == ("m", 2, 0.5)
    (pair,) = all_pairs(scores).itertuples()
    assert (pair.model, pair.baseline, pair.n, pair.delta) == ("m", "other", 1, -1)
    assert against_baseline(scores, {"absent": "base"}).empty
