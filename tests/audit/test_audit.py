"""The checks find what was computed from the papers by separate scripts, and pass sound tables."""

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from user_files import as_csv, save, save_workbook

from helpers import audit
from helpers.audit.beside import beside_ours
from helpers.audit.uncertainty import usual_intervals
from helpers.errors import UserError
from helpers.study import load_study
from helpers.workspace import find_study

CHECKS = [
    audit.totals,
    audit.weighted_means,
    audit.fractions,
    audit.changes,
    audit.repeats,
    audit.intervals,
]


def checked(cells):
    return pd.concat([check(cells) for check in CHECKS])


@pytest.fixture(scope="module")
def published():
    return audit.read_papers(load_study(find_study("published")).tables)


@pytest.fixture(scope="module")
def found(published):
    return checked(published[1])


def differing(found, paper, check, table=None):
    rows = found[(found["paper"] == paper) & (found["check"] == check) & ~found["agrees"]]
    return rows if table is None else rows[rows["table"] == table]


def pairs(rows):
    return list(zip(rows["printed"], rows["computed"].round(2), strict=True))


def test_logieval_s_counts(found):
    assert pairs(differing(found, "LogiEval", "total")) == [(6235, 6245), (6235, 6239)]
    assert pairs(differing(found, "LogiEval", "repeat")) == [(883, 879), (82.3, 62.03)]


def test_logieval_s_totals_are_not_weighted_means_but_its_hard_subset_s_is(found):
    assert (81.41, 82.37) in pairs(differing(found, "LogiEval", "weighted mean", "Table 2"))
    hard = found[(found["paper"] == "LogiEval") & (found["table"] == "Table 5")]
    assert set(hard["check"]) == {"total", "weighted mean", "k/n"}
    assert hard["agrees"].all()


def test_logieval_s_intervals_come_from_two_methods(found):
    rows = found[(found["paper"] == "LogiEval") & (found["check"] == "interval")]
    assert dict(zip(rows["printed"], rows["methods"], strict=True)) == {
        85.71: "clopper-pearson",
        100: "clopper-pearson",
        0: "wilson",
    }
    assert list(rows["agrees"]) == list(rows["printed"] == 0)


def test_logieval_s_cells_fit_no_count_even_without_the_development_items(found):
    rows = differing(found, "LogiEval", "k/n", "Table 2").set_index("place")
    assert rows.loc["essential part, gemini-2.0-flash-thinking", "printed"] == 95.99
    assert "essential part, deepseek-r1" not in rows.index


def test_the_papers_differences_come_to_ten_matters_and_rounding(found):
    differences = audit.with_causes(found[~found["agrees"]])
    rounding = differences[differences["rounding"] & (differences["paper"] != "LogiEval")]
    assert (len(rounding), round(rounding["gap"].max(), 2)) == (46, 0.17)
    matters = audit.matters(differences)
    assert matters["paper"].value_counts().to_dict() == {"LogiEval": 7, "Rebus": 2, "MathAll": 1}
    assert matters["numbers"].sum() + differences["rounding"].sum() == len(differences)


def test_a_count_that_is_off_by_one_is_not_rounding(tmp_path):
    found = checked(own(tmp_path, "group,n,accuracy\nx,300,45.6\ny,20,52.0\nTotal,321,46.1"))
    differences = audit.with_causes(found[~found["agrees"]], rounding=1).set_index("place")
    assert differences["rounding"][["Total, n", "x, accuracy", "y, accuracy"]].tolist() == [0, 1, 0]


def test_the_rebus_paper(found):
    assert (54.56, 54.63) in pairs(differing(found, "Rebus", "k/n", "Table 1"))
    assert differing(found, "Rebus", "k/n", "Table 2").empty
    assert differing(found, "Rebus", "change").empty
    bounds = differing(found, "Rebus", "interval")
    assert list(bounds["place"]) == ["gemini-2.0-flash, exact match", "pixtral-12B, judged"]
    assert "upper bound is below the lower" in bounds["finding"].iloc[0]


def test_mathall_s_two_baselines(found):
    rows = differing(found, "MathAll", "repeat")
    assert list(rows["place"]) == ["Ola, T+I+A", "MiniCPM-o 2.6, T+I+A"]
    assert pairs(rows) == [(37.0, 42.7), (42.7, 34.0)]


def test_ours_stands_only_beside_the_same_model_and_items(published):
    papers, cells = published
    runs = [("openai/GPT-4o", "caption_only", 432), ("o3", "base", 40), ("other", "base", 432)]
    ours = pd.DataFrame(runs, columns=["model", "condition", "items"])
    ours = ours.assign(benchmark="rebus", accuracy=0.2, low=0.1, high=0.3)
    metrics = [
        m + end
        for m in ("r_at_1", "r_at_5", "p_at_1", "mrr", "ndcg")
        for end in ("", "_low", "_high")
    ]
    encoder = {"benchmark": "rebus", "model": "google/siglip2-base-patch16-256", "n": 432}
    beside = beside_ours(
        papers[1], cells, ours, pd.DataFrame([encoder | dict.fromkeys(metrics, 0.3)])
    )
    assert list(beside["published"].round(4)) == [0.1601, 0.269, 0.375, 0.269, 0.325, 0.434]


def own(folder, content, name="mine.csv"):
    return audit.read_papers([save(folder, content, name)])[1]


# 11/20 and 24/30 make 35/50, and the total is misprinted as 72.
LAYOUTS = [
    "group,n,accuracy\nx,20,55.0\ny,30,80.0\nTotal,50,72.0",
    "Table 1\nGroup;Count;Accuracy (%)\nx;20;55,0 %\ny;30;80,0 %\nOverall;50;72,0 %",
    "group,accuracy\nx (n=20),0.550\ny (30),0.800\nAll (50),0.720",
    "model,x (20),y (30),Avg (50)\nm,55.0,80.0,**72.0**",
    ",x (20),y (30),Avg (50)\nm,55.0,80.0,72.0",
    ",group,n,accuracy\n0,x,20,55.0\n1,y,30,80.0\n2,Total,50,72.0",
    "model,x,y,total\nn,20,30,50\nm,55.0,80.0,72.0",
    "model,group,n,correct,accuracy\nm,x,20,11,55.0\nm,y,30,24,80.0\nm,Total,50,36,72.0",
]


@pytest.mark.parametrize("text", LAYOUTS)
def test_a_reviewer_s_table_in_any_layout(tmp_path, text):
    found = checked(own(tmp_path, text))
    assert pairs(found[~found["agrees"]].round(6)) == [(72, 70)]
    assert (found["check"] == "k/n").sum() == 3


def test_a_workbook_with_intervals(tmp_path):
    rows = [
        ["model", "n", "acc", "95% CI"],
        ["a", 7, 0.8571, "[48.7, 97.4]"],
        ["b", 7, 0.8571, "10-50"],
    ]
    found = audit.intervals(audit.read_papers([save_workbook(tmp_path / "t.xlsx", s=rows)])[1])
    assert list(found["methods"]) == ["wilson", ""]
    assert "does not contain" in found["finding"][1]


def test_a_narrow_table_with_a_blank_corner(tmp_path):
    cells = own(tmp_path, ",A,B\nx,50.0,60.0\ny,40.0,45.0")
    assert list(cells["row"] + cells["column"]) == ["xA", "xB", "yA", "yB"]


def test_results_with_words_in_them_are_not_labels(tmp_path):
    cells = own(tmp_path, "model,a,b\nm,54.0 [44.3 to 63.4],50.0 ± 1.2 SD")
    assert cells[["row", "value"]].to_numpy().tolist() == [["m", 54], ["m", 50]]


def test_an_unweighted_mean_is_named(tmp_path):
    found = audit.weighted_means(own(tmp_path, LAYOUTS[0].replace("72.0", "67.5")))
    assert "equals their unweighted mean" in found["finding"].iloc[0]


def test_gains_get_one_of_three_verdicts(tmp_path):
    text = "model,n,base,a,b,c\nm,200,50.0,52.5 (+2.5),53.0 (+3.0),30.0 (−20.0)"
    gains = audit.gains(own(tmp_path, text))
    assert list(gains["verdict"]) == ["within noise", "needs the replies", "beyond noise"]
    assert list(gains["p_best"][:2]) == [2 / 2**5, 2 / 2**6]


@pytest.mark.parametrize("minus", "-−–")
def test_a_loss_is_read_with_any_dash(tmp_path, minus):
    for text in ["model,acc,gain\na,50.0,\nb,30.0,~20.0", "model,a,b\nm,50.0,30.0 (~20.0)"]:
        cells = own(tmp_path, text.replace("~", minus))
        assert list(cells["change"].dropna()) == [-20]


def test_a_lead_is_tested_without_the_people(tmp_path):
    gains = audit.gains(own(tmp_path, "model,n,acc\nHumans,100,99\na,100,60\nb,100,61\nc,100,5"))
    assert list(gains["claim"]) == ["b over a, acc"]


@settings(max_examples=20)
@given(st.lists(st.tuples(st.integers(1, 900), st.floats(0.02, 1)), min_size=2, max_size=5))
def test_a_sound_table_raises_no_question(tmp_path_factory, groups):
    counts = [(n, max(1, round(n * share))) for n, share in groups]
    counts.append(tuple(map(sum, zip(*counts, strict=True))))
    rows = [["group", "n", "accuracy"]]
    for label, (n, k) in zip([*"abcde"[: len(groups)], "Total"], counts, strict=True):
        low, high = usual_intervals(k, n)["wilson"]
        rows.append([label, n, f"{k / n:.1%} [{100 * low:.1f}, {100 * high:.1f}]"])
    cells = own(tmp_path_factory.getbasetemp(), as_csv(rows))
    for check in (audit.fractions, audit.intervals, audit.weighted_means):
        assert check(cells)["agrees"].all()


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("t.csv", "model,acc\na,50\nb,high", 't.csv row 3: "high" under "acc" is not a number'),
        ("t.csv", "model,acc\na,50\na,60", 'two rows labelled "a"'),
        ("t.csv", "model,note\na,b", "no numbers to check"),
        ("p.yaml", "name: P\ntables: [{name: T, baselin: U}]", 'Did you mean "baseline"'),
        ("p.yaml", "name: P\ntables: [{name: T, repeats: U}]", 'no table "U"'),
        ("p.yaml", 'name: P\ntables: [{name: T, csv: "m,a,a\\nx,5,6"}]', 'two columns .* "a"'),
        ("p.yaml", "name: P\ntables: [{name: T, csv: a, file: b}]", "both `file` and `csv`"),
        ("p.yaml", "name: P\ntables: [{name: T, n: 5, n: 6}]", '"n" is given twice'),
        ("p.yaml", "name: [", "not valid YAML"),
    ],
)
def test_a_table_that_cannot_be_read_is_named(tmp_path, name, text, message):
    with pytest.raises(UserError, match=message):
        own(tmp_path, text, name)


def test_no_tables_give_no_findings():
    _, cells = audit.read_papers([])
    assert audit.matters(audit.with_causes(checked(cells))).empty
    assert audit.gains(cells).empty
