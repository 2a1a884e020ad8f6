import pandas as pd
import pytest

from helpers.report.claims import COLUMNS, COMPARISON, claims_table, papers_for, verdict, weigh
from helpers.report.findings import on_claims
from helpers.study import load_study
from helpers.workspace import find_study

DEFAULT = load_study(find_study("default"))
PAPERS = papers_for(DEFAULT)
COT, EXAMPLE = "Chain of thought helps strong models", "One example helps little, if at all"


def effect(value, model="gpt", condition="cot", benchmark="mathv", p=0.001, unfit=""):
    ends = (value, value - 0.02, value + 0.02)
    return ("effect", benchmark, model, condition, "base", "", *ends, p, True, unfit)


def judged(*rows, **options):
    evidence = weigh(PAPERS, pd.DataFrame(rows, columns=COMPARISON), alpha=0.05, **options)
    table, shown = claims_table(PAPERS, evidence, str.upper)
    return table.set_index("claim"), shown.set_index("Claim")


@pytest.mark.parametrize(
    ("counts", "expected"),
    [
        ((3, 0, 5), "holds"),
        ((1, 0, 12), "mixed"),  # never the best of several
        ((9, 1, 10), "mixed"),
        ((0, 3, 5), "does not hold"),
        ((0, 1, 5), "mixed"),
        ((0, 0, 5), "cannot be tested here"),
        ((0, 0, 0), "cannot be tested here"),
    ],
)
def test_a_verdict_needs_most_comparisons_and_no_dissent(counts, expected):
    assert verdict(*counts) == expected


def test_a_claim_gives_the_median_its_models_and_how_the_test_differs():
    table, shown = judged(effect(0.3, "a"), effect(0.1, "b"), effect(0.01, "c", p=0.4))
    assert list(table.reset_index()[COLUMNS].columns) == COLUMNS
    row = table.loc[COT]
    assert (row["verdict"], row["ours"], row["models"]) == ("holds", 0.1, "a; b; c")
    assert (row["low"], row["high"]) == pytest.approx((0.08, 0.12))
    assert shown.loc[COT, "We measure"].startswith(
        "+1.0 to +30.0 points, median +10.0, on MATHV. Three comparisons: 2 for, 1 undecided. No"
    )
    assert set(table.drop(COT)["verdict"]) == {"cannot be tested here"}
    assert "one holds and 14 cannot be tested here" in on_claims(table)


def test_a_model_at_chance_tests_no_claim():
    table, shown = judged(effect(0.3, unfit="a model at chance"))
    assert table.loc[COT, "verdict"] == "cannot be tested here"
    assert shown.loc[COT, "We measure"] == "One comparison left out: a model at chance."


def test_small_recordings_count_only_where_nothing_else_does():
    small = effect(0.2, "smolvlm-500m", benchmark="builtin-math")
    assert judged(small)[0].loc[COT, "verdict"] == "holds"
    assert judged(small, effect(-0.1))[0].loc[COT, "verdict"] == "does not hold"


@pytest.mark.parametrize(
    ("value", "p", "expected"),
    [(0.0, 1, "holds"), (0.04, 0.2, "cannot be tested here"), (0.06, 0.01, "does not hold")],
)
def test_little_is_shown_by_the_interval_and_not_by_a_large_p(value, p, expected):
    table, _ = judged(effect(value, condition="in_context", benchmark="rebus", p=p))
    assert (table.loc[EXAMPLE, "verdict"], table.loc[EXAMPLE, "differs"]) == (expected, "")


def test_a_users_study_hears_of_the_claims_only_if_it_asks_or_they_apply(tmp_path):
    def told(benchmark, asked=None):
        (tmp_path / "study.yaml").write_text(f"benchmarks: [{benchmark}]")
        return [paper.name for paper in papers_for(load_study(tmp_path / "study.yaml"), asked)]

    assert (told("lsat-lr"), told("rebus"), told("rebus", False)) == ([], ["Rebus"], [])
    assert told("lsat-lr", True) == [p.name for p in PAPERS] == ["LogiEval", "Rebus", "MathAll"]
    own = effect(0.2, benchmark="mine")
    assert judged(own)[0].loc[COT, "comparisons"] == 0
    row = judged(own, with_own=True)[0].loc[COT]
    assert (row["verdict"], row["differs"]) == ("holds", "Not the paper's items.")


def test_a_study_with_nothing_to_compare_tests_no_claim():
    nothing = pd.DataFrame().reindex(columns=COMPARISON)
    table, _ = claims_table(PAPERS, weigh(PAPERS, nothing, alpha=0.05), str)
    assert on_claims(table) == "Of 15 claims in the three papers, 15 cannot be tested here."
