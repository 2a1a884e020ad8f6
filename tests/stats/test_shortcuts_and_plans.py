import numpy as np
import pandas as pd
import pytest

from helpers.authoring import builtin
from helpers.errors import UserError
from helpers.records import Benchmark, Item
from helpers.stats import paired_difference
from helpers.stats.planning import plan
from helpers.stats.shortcuts import shortcuts
from helpers.stats.survival import other_scorers, scorer_caveat, with_survival


def found(items):
    return shortcuts({"b": Benchmark("b", items)}).set_index("shortcut")


@pytest.mark.parametrize(
    ("question", "right", "wrong"),
    [("Where is the harbour?", "harbour", "village"), ("港口在哪里？", "港口", "村庄")],
)
def test_a_leak_is_found_and_ties_get_a_blind_pick_s_credit(question, right, wrong):
    table = found(
        [
            Item(
                str(at), "AB"[at % 2], "choice", question, options=(right, wrong)[:: 1 - at % 2 * 2]
            )
            for at in range(40)
        ]
    )
    assert table["accuracy"].to_dict() == {
        "commonest key": 0.5,
        "longest option": 0.5,
        "question overlap": 1,
    }
    assert table["beats_chance"].tolist() == [False, False, True]


def test_the_commonest_key_counts_alternatives_and_open_answers_have_their_own():
    keys = ["A/C", "B/C", "A", "C"]
    items = [Item(key, key, "choice", options=("x", "y", "z")) for key in keys]
    table = found(
        items + [Item(str(at), key, "math") for at, key in enumerate(["1/2", "1/2", "1"])]
    )
    assert table.loc["commonest key", ["n", "accuracy", "chance"]].tolist() == pytest.approx(
        [4, 0.75, 0.5]
    )
    assert table.loc["commonest open answer", "accuracy"] == pytest.approx(2 / 3)


def test_the_commonest_of_random_keys_is_seldom_called_a_shortcut():
    sets = {
        str(at): Benchmark("", [Item("", key, "choice", options=tuple("wxyz")) for key in keys])
        for at, keys in enumerate(np.random.default_rng(0).choice(list("ABCD"), (150, 40)))
    }
    assert (shortcuts(sets).query("shortcut == 'commonest key'")["p"] < 0.05).mean() <= 0.06


def test_the_second_version_of_the_rebuses_has_no_leak():
    old, new = builtin.rebus_with_options(0, None), builtin.rebus_with_decoys(0, None)
    table = shortcuts({"old": old, "new": new}).set_index(["benchmark", "shortcut"])
    assert table.loc[("old", "caption overlap"), "accuracy"] > 0.6
    assert table.loc["new", "accuracy"].between(0.2, 0.3).all()
    for before, after in zip(old.items, new.items, strict=True):
        assert before.option(before.answer) == after.option(after.answer)
        assert len({option.casefold() for option in after.options}) == 4


def pilot(chances, repeats, rng):
    """`chances` has a row for each model."""
    right = rng.random((*chances.shape, repeats)) < chances[..., None]
    model, item, _ = np.indices(right.shape).reshape(3, -1)
    return pd.DataFrame({"benchmark": "b", "model": model, "id": item, "correct": right.ravel()})


@pytest.mark.parametrize(
    ("column", "repeats", "later"),
    [("items_needed", 1, 1), ("items_needed", 3, 3), ("items_needed_twice_the_repeats", 2, 4)],
)
def test_the_planned_items_find_the_difference_four_times_in_five(column, repeats, later):
    rng = np.random.default_rng(0)

    def chances(items):
        return rng.uniform(0.1, 0.8, items) + np.array([[0.1], [0]])

    items = int(plan(pilot(chances(1500), repeats, rng), 0.1)[column].item())
    studies = (rng.binomial(later, chances(items)) / later for _ in range(400))
    assert 0.74 <= np.mean([paired_difference(*study).p < 0.05 for study in studies]) <= 0.88


def test_repeats_help_only_where_replies_vary_and_clusters_cost_items():
    rng = np.random.default_rng(0)
    noisy = plan(pilot(np.full((2, 60), 0.5), 4, rng)).iloc[0]
    fixed = pilot(rng.integers(0, 2, (2, 12)).repeat(5, axis=1), 4, rng)
    steady, clustered = (
        plan(rows).iloc[0] for rows in (fixed, fixed.assign(cluster=fixed["id"] // 5))
    )
    assert (noisy["advice"], steady["advice"]) == ("more repeats or more items", "more items")
    assert noisy["items_needed_twice_the_repeats"] < 0.7 * noisy["items_needed"]
    assert steady["items_needed_any_repeats"] > 0.95 * steady["items_needed"]
    assert clustered["items_needed"] > 4 * steady["items_needed"]
    with pytest.raises(UserError, match=r"such as 0\.05"):
        plan(fixed, 5)


def test_only_scorers_that_dispute_a_verdict_and_passed_their_check_have_a_say():
    scores = pd.DataFrame(
        {"benchmark": list("aab"), "status": "wrong", "correct": 0, "rules": 0, "judge": 1}
    ).assign(lenient=[1, np.nan, 0])
    scorers = {"rules": "rules", "lenient": "lenient", "judge: j (flagged)": "judge"}
    ((label, theirs),) = other_scorers(scores, scorers)
    assert (label, theirs["correct"].tolist()) == ("lenient", [1, 0])

    findings = pd.DataFrame(
        {"benchmark": list("abc"), "verdict": ["holds", "holds", "is not shown"]}
    )
    marked = with_survival(
        findings, {"lenient": findings[1:].assign(verdict="holds")}, ["benchmark"]
    )
    assert marked["survives"].tolist() == [True, True, False]
    assert (scorer_caveat(marked[:2]), "lenient" in scorer_caveat(marked)) == ("", True)


def test_a_stand_in_for_the_key_is_no_shortcut():
    items = [Item(str(n), "any valid plan", "phrase") for n in range(20)]
    assert shortcuts({"plans": Benchmark("plans", items)}).empty
