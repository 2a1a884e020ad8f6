import numpy as np
import pandas as pd
import pytest
from explorer_study import HOSTILE, REPLIES, analyse, scored_book, write_study
from fake_endpoint import FakeEndpoint
from hypothesis import given
from hypothesis import strategies as st
from statsmodels.stats.inter_rater import cohens_kappa

from helpers.authoring.generators.rebus import generate
from helpers.review.failures.casebook import Casebook
from helpers.review.failures.overlap import failure_overlap
from helpers.review.failures.proposals import read_proposal, sample


def table(book, name):
    return pd.read_csv(book.workspace.figures / "tables" / f"{name}.csv")


def said(entries):
    return " ".join(entry.get("text", "") for entry in entries)


def test_overlap_against_a_table_worked_by_hand():
    # Both fail 20, only a 5, only b 10, neither 15: agreement 0.7 where luck gives 0.5.
    a = [1] * 25 + [0] * 25 + [np.nan]
    b = [1] * 20 + [0] * 5 + [1] * 10 + [0] * 15 + [1]
    found = failure_overlap(pd.DataFrame({"a": a, "b": b, "twin": a, "floor": 1, "absent": np.nan}))
    found = found.set_index(["model", "other"])
    pair = found.loc["a", "b"]
    assert pair[["n", "failed", "other_failed", "both_failed"]].tolist() == [50, 25, 30, 20]
    assert pair[["expected", "jaccard", "kappa"]].tolist() == pytest.approx([15, 20 / 35, 0.4])
    assert pair["kappa_low"] == pytest.approx(0.151, abs=0.001)
    assert found.loc[("a", "twin"), "kappa"] == 1
    assert np.isnan(found.loc[("a", "floor"), "kappa"])
    assert "absent" not in found.reset_index()["other"].tolist()


@given(st.lists(st.integers(1, 60), min_size=4, max_size=4))
def test_kappa_and_its_interval_are_those_of_statsmodels(counts):
    failed = pd.DataFrame(np.repeat([[0, 0], [0, 1], [1, 0], [1, 1]], counts, axis=0))
    ours = failure_overlap(failed).loc[0, ["kappa", "kappa_low", "kappa_high"]].tolist()
    theirs = cohens_kappa(np.reshape(counts, (2, 2)))
    expected = np.clip([theirs.kappa, theirs.kappa_low, theirs.kappa_upp], -1, 1)
    assert ours == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize(
    ("response", "kind"),
    [
        ("Not a planning fault.\n**Type:** Calculation error", "calculation"),
        (
            "Type: planning\nOn reflection:\nType: cross modal integration",
            "cross-modal integration",
        ),
        ("Answer: wrong_key", "wrong key"),
        ("<think>Type: planning</think>visual perception", "visual perception"),
        ("Type: cannot tell", "cannot tell"),
        ("Type: planning or calculation", "unreadable"),
        ("The calculation is fine.\nType: other", "unreadable"),
        ("", "unreadable"),
    ],
)
def test_a_proposal_is_read_and_never_guessed(response, kind):
    assert read_proposal(response) == kind


def test_the_sample_does_not_hang_on_order_or_on_other_models():
    ids = [str(number) for number in range(100)]
    one = pd.DataFrame({"benchmark": "b", "id": ids, "model": "a", "condition": "base"})
    one = one.assign(repeat=0, turn=0)
    both = pd.concat([one.assign(model="b"), one[::-1]], ignore_index=True)
    drawn = set(sample(one, 10)["id"])
    assert len(drawn) == 10 and drawn == set(sample(both, 10).query("model == 'a'")["id"])


def test_without_labels_there_are_statuses_overlap_and_cases(tmp_path):
    book = scored_book(write_study(tmp_path))
    entries = analyse(book)
    statuses = table(book, "failure_statuses")[["model", "wrong", "unparsed", "failures"]]
    assert statuses.to_numpy().tolist() == [["ada", 2, 0, 2], ["bob", 1, 1, 2]]
    overlap = table(book, "failure_overlap")[["n", "both_failed", "expected", "kappa"]]
    assert overlap.to_numpy().tolist() == [[4, 1, 1, 0]]
    assert "No failure has an error type yet" in said(entries)
    page = (book.workspace.build / "cases" / "mine.html").read_text()
    assert page.count("rb-status rb-correct") == 2 and page.count("rb-status rb-wrong") == 3
    assert "data:image/png" in page and HOSTILE not in page
    figures = {path.stem for path in book.workspace.figures.glob("*.png")}
    assert figures == {"failure_overlap"}  # no case of the user's own items


def test_built_in_items_get_a_figure_of_cases(tmp_path):
    item = generate(seed=0, size=2).items[0]
    replies = [(item.id, "ada", "base", item.answer), (item.id, "bob", "base", "no idea at all")]
    benchmarks = [{"name": "mine", "source": "builtin-rebus", "size": 2}]
    entries = analyse(scored_book(write_study(tmp_path, replies=replies, benchmarks=benchmarks)))
    assert "case_studies" in [entry["name"] for entry in entries if entry["kind"] == "figure"]


def test_peoples_labels_and_a_models_are_counted_apart(tmp_path):
    with FakeEndpoint(lambda request: "Type: calculation") as api:
        models = [{"name": "reader", "model": "m", "base_url": api.url}]
        book = scored_book(write_study(tmp_path, models=models, runs=[], error_labeller="reader"))
        casebook = Casebook(book)
        casebook.label(0, "ann", error_type="calculation")
        casebook.label(6, "ann", error_type="wrong key", verdict=1)
        casebook.label(7, "ann", error_type="planning")
        casebook.label(7, "ben", error_type="$my_own")
        casebook.label(1, "ann", error_type="planning")  # a correct reply
        entries = analyse(book)
    assert len(api.requests) == 3
    (seen,) = [request for request in api.requests if len(request.parts) == 2]
    assert REPLIES[0][3] in seen.text and "Angle B is fifty" in seen.text
    types = table(book, "error_types").query("count > 0")
    assert types[["source", "model", "error_type", "count", "n"]].to_numpy().tolist() == [
        ["model-labelled by reader", "ada", "calculation", 2, 2],
        ["model-labelled by reader", "bob", "calculation", 1, 1],
        ["people", "ada", "calculation", 1, 2],
        ["people", "ada", "wrong key", 1, 2],
        ["people", "bob", "disputed", 1, 1],
    ]
    groups = table(book, "error_types_by_group").query("source == 'people' and share == 1")
    assert set(groups["group"]) == {"geometry", "angles"}
    assert "labelled 2 of them too, and gave the same type to 1" in said(entries)
    assert "are not counted: 1" in said(entries)


@pytest.mark.parametrize(
    ("replies", "sentence"),
    [([], "no replies"), (REPLIES[-2:], "No reply failed"), (REPLIES[:1], "No two models")],
)
def test_with_little_to_work_on_it_says_so(tmp_path, replies, sentence):
    assert sentence in said(analyse(scored_book(write_study(tmp_path, replies=replies))))
