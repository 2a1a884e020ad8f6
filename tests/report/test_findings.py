"""The findings, from scores through the real statistics to the sentence."""

import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from helpers.report import findings
from helpers.report.sentences import listed, share_of, span
from helpers.stats import against_baseline, ranks, run_standings

NAMES = {"mine": "My Test", "m_a": "Ada", "m_b": "Bo", "m_c": "Cy", "cot_v2": "Thinking"}


def name(id_):
    return NAMES.get(id_, id_)


def scores_of(n=100, chance=0.25, **right):
    """Each model, as MODEL or MODEL__CONDITION, gets its first so many items right."""
    runs = [
        pd.DataFrame({"id": [f"q{at}" for at in range(n)], "correct": np.arange(n) < count}).assign(
            benchmark="mine",
            model=run.partition("__")[0],
            condition=run.partition("__")[2] or "base",
            chance=chance,
        )
        for run, count in right.items()
    ]
    return pd.concat(runs, ignore_index=True).astype({"correct": int})


def on_models(scores):
    about = ["benchmark", "model", "condition", "items", "guessing", "beats_chance"]
    return findings.on_models(
        ranks(scores).assign(survives=True).merge(run_standings(scores)[about]), name
    )


def on_condition(scores, **columns):
    effects = against_baseline(scores, {"cot_v2": "base"}).assign(oracle=False, survives=True)
    return findings.on_condition(effects.assign(**columns), name, 0.05, "base")


@pytest.mark.parametrize(
    ("right", "sentence"),
    [
        ({"m_a": 60}, "Ada scores 60.0% on My Test (100 items; 95% interval 50.2 to 69.1%)."),
        (
            {"m_a": 27},
            "Ada scores 27.0% on My Test (100 items; 95% interval 19.3 to 36.4%), and is not shown "
            "to beat guessing (25.0%).",
        ),
        (
            {"m_a": 27, "m_b": 22},
            "Neither model is shown to beat guessing (25.0%) on My Test: they score 22.0 to 27.0% "
            "on 100 items.",
        ),
        (
            {"m_a": 60, "m_b": 62},
            "The two models cannot be told apart on My Test: they score 60.0 to 62.0% "
            "on 100 items.",
        ),
        ({"m_a": 40, "m_b": 80}, "Bo leads on My Test with 80.0% (100 items); Ada scores 40.0%."),
        (
            {"m_a": 79, "m_b": 80, "m_c": 40},
            "Bo and Ada share the lead on My Test with 79.0 to 80.0% (100 items); Cy scores 40.0%.",
        ),
    ],
)
def test_a_leader_is_named_only_where_one_is_shown(right, sentence):
    assert on_models(scores_of(**right)) == sentence


def test_a_model_with_two_replies_does_not_lead():
    scores = pd.concat([scores_of(m_a=60), scores_of(n=2, m_b=2)], ignore_index=True)
    assert on_models(scores).startswith("Ada scores 60.0%")


def test_no_effect_is_reported_as_none_shown():
    sentence = on_condition(scores_of(m_a=60, m_a__cot_v2=61, m_b=50, m_b__cot_v2=48))
    assert sentence.startswith(
        "With “Thinking”, accuracy on My Test is not shown to change for any model "
        "(−2.0 to +1.0 points), though an effect under "
    )


def test_effects_in_both_directions_and_null_ones_are_all_told():
    scores = scores_of(m_a=50, m_a__cot_v2=70, m_b=50, m_b__cot_v2=35, m_c=50, m_c__cot_v2=51)
    assert on_condition(scores) == (
        "With “Thinking”, accuracy on My Test rises by 20.0 points for Ada and falls by 15.0 "
        "points for Bo; no change is shown for the other model."
    )


def test_a_single_fall_has_its_interval_and_its_caveats():
    sentence = on_condition(scores_of(m_a=70, m_a__cot_v2=50), survives=False)
    low, high = map(float, re.search(r"interval (\S+) to (\S+)\)", sentence).groups())
    assert "falls by 20.0 points for Ada" in sentence and 0 < low < 20 < high
    assert sentence.endswith("Another scorer gives another verdict.")
    assert "answer key decided" in on_condition(scores_of(m_a=50, m_a__cot_v2=70), oracle=True)


@pytest.mark.parametrize(
    ("accuracies", "p", "opening"),
    [
        (
            [0.51, 0.43],
            0.0,
            "People beat both models on My Test: 85.5% against 51.0% for the better",
        ),
        ([0.51], 0.0, "People beat Ada on My Test: 85.5% against 51.0% (100 shared items)."),
        ([0.84, 0.86], 0.5, "People cannot be told from either model on My Test"),
        ([0.99, 0.2, 0.3], 0.0, "People beat two of three models and trail one of three models"),
    ],
)
def test_people_are_set_against_every_model(accuracies, p, opening):
    rows = pd.DataFrame({"model": list(NAMES)[1 : len(accuracies) + 1], "accuracy": accuracies})
    rows = rows.assign(benchmark="mine", n=100, human_accuracy=0.855, p_holm=p)
    rows["delta"] = rows["accuracy"] - 0.855
    assert findings.on_people(rows, name, 0.05).startswith(opening)


@settings(max_examples=25)
@given(st.lists(st.tuples(st.integers(0, 30), st.integers(0, 30)), min_size=1, max_size=3))
def test_any_study_gets_plain_sentences_that_agree_with_its_tests(counts):
    right = {}
    for model, (base, cot) in zip(["m_a", "m_b", "m_c"], counts, strict=False):
        right |= {model: base, f"{model}__cot_v2": cot}
    scores = scores_of(n=30, **right)
    shown = against_baseline(scores, {"cot_v2": "base"}).query("p_holm < 0.05")["delta"]
    sentence = on_condition(scores)
    assert ("rises" in sentence, "falls" in sentence) == ((shown > 0).any(), (shown < 0).any())
    assert not re.search(r"\(s\)|_|nan|  |\bone (models|items)", f"{sentence} {on_models(scores)}")


def test_counts_lists_and_ranges_read_as_prose():
    assert [share_of(k, n, "model") for k, n in [(2, 2), (0, 5), (3, 12), (12, 12)]] == [
        "both models",
        "none of five models",
        "3 of 12 models",
        "all 12 models",
    ]
    assert [listed(names) for names in ["a", "aab", "abc", "abcde"]] == [
        "a",
        "a and b",
        "a, b and c",
        "a, b and three others",
    ]
    assert span([-0.0001, 0.0002], "signed points") == "0.0 points"
