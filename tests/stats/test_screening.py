import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import hypergeom

from helpers.stats import accuracy
from helpers.stats.cells import cells_of, one_condition, pooled, standings
from helpers.stats.screening import (
    against_random,
    hardest,
    irt_difficulty,
    panel_difficulty,
    pick_screener,
    strong_models,
    suspect_keys,
)


def scores_of(rows):
    scores = pd.DataFrame(rows, columns=["model", "condition", "id", "status"])
    return scores.assign(benchmark="b", chance=0.25, correct=scores["status"] == "correct")


def ranked(trials=None, **accuracies):
    cells = [
        (model, (trials or {}).get(model, 1), at < share * 200)
        for model, share in accuracies.items()
        for at in range(200)
    ]
    cells = pd.DataFrame(cells, columns=["model", "trials", "right"])
    return standings(cells.assign(right=cells["right"] * cells["trials"], chance=0.25))


def test_each_model_is_taken_under_one_condition_and_errors_are_no_trials():
    scores = scores_of(
        [("a", "cot", "1", "wrong"), ("a", "cot", "2", "wrong"), ("a", "base", "1", "correct"),
         ("a", "base", "1", "error"), ("a", "base", "1", "unparsed"), ("b", "base", "1", "error"),
         ("b", "rare", "1", "wrong"), ("b", "cot", "1", "correct"), ("b", "cot", "2", "correct")]
    )  # fmt: skip
    assert cells_of(one_condition(scores))[["model", "condition", "rate"]].to_numpy().tolist() == [
        ["a", "base", 0.5], ["b", "cot", 1], ["b", "cot", 1],
    ]  # fmt: skip


@pytest.mark.parametrize("interval", ["wilson", "bootstrap"])
def test_pooled_cells_have_the_interval_of_the_accuracy_table(interval):
    statuses = np.random.default_rng(0).choice(["correct", "wrong"], 90)
    scores = scores_of([("a", "base", at // 3, status) for at, status in enumerate(statuses)])
    cells, table = cells_of(scores), accuracy(scores, "model", interval=interval)
    expected = table.loc[0, ["accuracy", "low", "high"]].to_dict()
    assert pooled(cells["right"], cells["trials"], interval) == pytest.approx(expected)


def test_the_screener_is_weak_but_no_guesser_and_never_the_best_of_several():
    assert pick_screener(ranked(large=0.9, middle=0.7, small=0.5, guesser=0.26)) == "small"
    assert pick_screener(ranked({"middle": 3}, large=0.9, middle=0.7, small=0.5)) == "middle"
    assert pick_screener(ranked(large=0.9, guesser=0.26, mute=0)) == "guesser"
    assert pick_screener(ranked(only=0)) == "only"


@pytest.mark.parametrize("method", [panel_difficulty, irt_difficulty])
@pytest.mark.parametrize("models", [3, 14])
def test_a_models_own_verdicts_have_no_say_in_its_subset(method, models):
    rng = np.random.default_rng(0)
    rates = pd.DataFrame(rng.random((60, models)) < rng.random((60, 1))).astype(float)
    rates = rates.mask(rng.random(rates.shape) < 0.1).add_prefix("m")
    before, after = method(rates), method(rates.assign(m0=1 - rates["m0"]))
    assert list(hardest(before["m0"], 15)) == list(hardest(after["m0"], 15))
    assert not np.allclose(before["m2"], after["m2"], equal_nan=True)
    assert rates.drop(columns="m0").loc[hardest(before["m0"], 15)].mean(axis=None) < 0.2


def test_ties_do_not_follow_the_files_order():
    level = pd.Series(1.0, [f"q{at}" for at in range(100)])
    assert list(hardest(level, 20)) == list(hardest(level[::-1], 20))
    assert 3 < hardest(level, 20).isin(level.index[:50]).sum() < 17


@given(st.lists(st.booleans(), min_size=1, max_size=40), st.data())
def test_the_comparison_with_random_subsets_is_hypergeometric(verdicts, data):
    rates, size = pd.Series(verdicts, dtype=float), data.draw(st.integers(1, len(verdicts)))
    found, draw = against_random(rates, rates.index[:size]), (len(verdicts), sum(verdicts), size)
    assert found["p"] == pytest.approx(hypergeom.cdf(sum(verdicts[:size]), *draw))
    inside = np.arange(round(found["random_low"] * size), round(found["random_high"] * size) + 1)
    assert hypergeom.pmf(inside, *draw).sum() > 0.95 - 1e-9


def test_a_key_is_suspect_only_if_several_models_give_the_same_wrong_answer():
    said = {
        "agreed": {"a": ["Blue  Moon"], "b": ["blue moon"] * 3, "weak": ["other"]},
        "scattered": {"a": ["x"], "b": ["y"]},
        "outvoted": {"a": ["x"] * 9, "b": ["key"]},
        "alone": {"a": ["x"]},
        "silent": {"a": [""], "b": [""]},
    }
    scores = pd.DataFrame(
        {"id": id_, "model": model, "extracted": text, "chosen": ""}
        | {"status": {"key": "correct", "": "unparsed"}.get(text, "wrong")}
        for id_, models in said.items()
        for model, texts in models.items()
        for text in texts
    )
    assert suspect_keys(scores, ["a", "b"])[["id", "agreed"]].to_numpy().tolist() == [
        ["agreed", "blue moon"]
    ]
    assert strong_models(ranked(a=0.9, b=0.8, c=0.7, d=0.6)) == ["a", "b"]
    assert strong_models(ranked(a=0.9, guesser=0.26)) == ["a"]


@pytest.mark.parametrize("right_in_chosen", [2000, 2450, 3000])
def test_the_exact_test_of_a_large_subset_is_the_hypergeometric_tail(right_in_chosen):
    rates = pd.Series([1.0] * 10_000 + [0.0] * 10_000)
    found = against_random(rates, rates.index[10_000 - right_in_chosen :][:5000])
    draw = hypergeom(20_000, 10_000, 5000)
    assert found["p"] == pytest.approx(draw.cdf(right_in_chosen), rel=1e-8, abs=0)
    assert [found["random_low"], found["random_high"]] == list(draw.ppf([0.025, 0.975]) / 5000)
