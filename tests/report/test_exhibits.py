"""The paper's exhibits: their numbers, their names, and that they fit a page."""

import re

import numpy as np
import pandas as pd
import pytest
from crowded_study import (
    assert_fits_every_venue,
    compiled,
    is_clipped,
    overflows,
    scored,
    write_study,
)
from hypothesis import given
from hypothesis import strategies as st

from helpers.book import open_book
from helpers.errors import UserError
from helpers.report.chapter import Chapter, read_parts
from helpers.report.exhibits.drawing import curves
from helpers.report.exhibits.from_frames import to_figure, to_latex
from helpers.report.exhibits.material import Material
from helpers.report.exhibits.paper_plan import planned
from helpers.report.exhibits.paper_tex import write_paper
from helpers.report.exhibits.results_cells import results_table
from helpers.report.names import Names
from helpers.report.style import ModelColours
from helpers.report.table_description import Cell, Heading, Table
from helpers.report.table_fitting import fit
from helpers.report.tables import for_readers
from helpers.report.venues import VENUES
from helpers.stats import wilson
from helpers.stats.comparing import compare
from helpers.study import load_study
from helpers.workspace import DATA, Workspace

RIGHT = {"strong": 36, "close_2_5": 35, "people": 12}  # of 40 items; the first ones


@pytest.fixture(scope="module")
def scores():
    return pd.DataFrame(
        {"id": str(at), "model": model, "condition": condition, "chance": 0.25}
        | {"subject": ["all", "g10", "g2"][at % 3], "correct": int(at < right + gain)}
        for model, right in RIGHT.items()
        for condition, gain in [("base", 0), ("tutor", 10 * (model == "people"))]
        for at in range(40)
    )


def test_a_results_table_has_counts_ties_chance_people_and_typed_rows(scores):
    table = results_table(
        scores,
        "subject",
        people=pd.DataFrame({"id": ["0", "1"], "human_accuracy": [0.5, 1.0]}),
        published=[{"model": "Theirs", "source": "Lee 2025", "values": {"all": 99.5}}],
    )
    assert list(table["column"][:4]) == ["g2", "g10", "subject=all", "all"]
    total = table[table["column"] == "all"].set_index("model")
    assert total["accuracy"].to_dict() == pytest.approx(
        {model: right / 40 for model, right in RIGHT.items()}
        | {"(people)": 0.75, "chance": 0.25, "Theirs": 0.995}
    )
    assert total.loc["people", ["n", "correct"]].tolist() == [40, 12]
    assert total.loc["people", ["low", "high"]].tolist() == pytest.approx(np.array(wilson(12, 40)))
    assert list(total.index[total["best"]]) == ["strong", "close_2_5"]
    latex = to_latex(table, names={"strong": "Strong & Co"})
    rows = {line.split(" & ")[0]: line for line in latex.splitlines()}
    assert r"\underline{\textbf{90.0}}" in rows[r"Strong \& Co"]
    assert r"\textbf{87.5}" in rows[r"close\_2\_5"]
    assert "30.0" in rows["people"]
    assert "75.0" in rows["People (human answers)"]
    assert r"\textit{99.5}" in rows["Theirs (Lee 2025)"]


def test_models_keep_their_groups_and_a_total_needs_every_benchmark(scores):
    both = pd.concat([scores.assign(benchmark="a"), scores[40:120].assign(benchmark="b")])
    table = results_table(both, models={"Small": ["people"], "Large": ["close_2_5", "strong"]})
    assert list(table["model"].unique()) == ["people", "close_2_5", "strong", "chance"]
    assert table.query("model == 'people'")["column"].tolist() == ["a"]
    assert table.query("model == 'close_2_5' and column == 'all'")["n"].tolist() == [80]
    assert re.search(r"Small.*people.*Large.*close.*strong.*\(tutor\)", to_latex(table), re.S)


def test_an_ablation_shows_every_comparison_on_an_axis_that_fits(scores):
    effects = compare(scores, "base")
    assert re.search(r"people & 40 & 30\.0 & 55\.0 & \+25\.0.*\{\*\}.*0\.006", to_latex(effects))
    (ax,) = to_figure(effects).axes
    assert sorted(ax.collections[1].get_offsets()[:, 0]) == [0, 0, 0.25]
    low, high = ax.get_xlim()
    assert effects["low"].min() - 0.03 < low < effects["low"].min()
    assert effects["high"].max() < high < effects["high"].max() + 0.03


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"columns": "subjct"}, 'no grouping "subjct". Did you mean "subject"'),
        ({"models": ["strng"]}, 'model "strng". Did you mean "strong"'),
        ({"published": [{"model": "x", "source": "y", "values": {"g": 1}}]}, 'value for "g"'),
    ],
)
def test_a_wrong_id_is_named(scores, keys, message):
    with pytest.raises(UserError, match=message):
        results_table(scores, **keys)


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ({"name": "../x", "kind": "results"}, "use only letters"),
        ({"name": "paper", "kind": "results"}, "is taken"),
        ({"name": "x", "kind": "result"}, 'Did you mean "results"'),
        ({"name": "x", "kind": "ablation", "columns": "subject"}, 'takes no "columns"'),
        ({"name": "x", "kind": "results", "benchmark": "min"}, 'Did you mean "mine"'),
    ],
)
def test_a_wrong_entry_is_refused_before_anything_runs(tmp_path, entry, message):
    with pytest.raises(UserError, match=message):
        load_study(write_study(tmp_path, 1, 2, paper=[entry]))


@given(st.lists(st.text("ab-/7", min_size=1, max_size=30), unique=True), st.integers(4, 20))
def test_no_two_names_are_cut_to_the_same(models, width):
    for names in (Names(None, models), Names()):
        assert len({names.short(model, width) for model in models}) == len(models)


def test_names_are_neither_altered_nor_shared():
    models = ["qwen2_5_7b", "gpt-4o", "GPT-4o", "a", "b"]
    names = Names({"a": "Ours", "b": "Ours"}, models)
    printed = ["qwen2_5_7b", "GPT-4o (gpt-4o)", "GPT-4o", "Ours (a)", "Ours (b)"]
    assert list(map(names, models)) == printed
    wide = pd.DataFrame({"model": ["a"], "n_hard": [1], "qwen2_5_7b": [2]})
    shown = for_readers(wide, names=names, ids=models)
    assert shown.to_dict("list") == {"model": ["Ours (a)"], "n hard": ["1"], "qwen2_5_7b": ["2"]}
    assert len(set(ModelColours(map(str, range(100))).values())) == 100


def test_the_catalogue_has_proper_names():
    for path in (DATA / "studies").glob("*.yaml"):
        study = load_study(path) if path.stem != "exhibits" else None
        if study and study.benchmarks:
            ids = [spec.name for spec in [*study.benchmarks, *study.models]]
            names = Names(study, ids)
            assert [id for id in ids if names(id) == id and not re.match(r"o\d", id)] == [], path


@pytest.mark.program("pdflatex")
def test_any_table_fits_the_width_that_it_was_given(tmp_path):
    rng, page = np.random.default_rng(0), VENUES["acl"]
    alphabets = [
        "WM@%",
        "il.,: ",
        "ab c-",
        "a_b/.",
        "逻辑é±<>|#&$~^\\",
        "0123456789",
        "rf ?!",
        "opI",
    ]

    def text(most):
        return "".join(rng.choice(list(rng.choice(alphabets)), rng.integers(1, most)))

    def headings(count):
        return [Heading(text(60), text(70) * (count > 4 and at < 2)) for at in range(count)]

    def cell():
        return Cell("100.0", rng.choice(["", "†", "(−13.5)*"]), rng.choice(["", "top", "italic"]))

    body = ""
    for _ in range(40):
        rows, columns = (headings(int(rng.integers(1, 9))) for _ in "rc")
        table = Table("Model", rows, columns, [[cell() for _ in columns] for _ in rows], "Group")
        layout = fit(table, page, rng.choice([None, "column", "page"]))
        width = page.width if layout.wide else page.column
        body += rf"{{\hsize={width}pt {layout.latex('')}\par}}\newpage"
    compiled(tmp_path, body, rf"\textwidth={page.width}pt\textheight={page.height}pt")
    assert overflows(tmp_path / "paper.log") == []


@pytest.mark.program("pdflatex")
@pytest.mark.parametrize("models", [2, 60])
def test_crowded_studies_fit_every_venue(tmp_path, models):
    paper = [
        {"name": "main", "kind": "results", "columns": "subject", "intervals": models == 2},
        {"name": "narrow", "kind": "ablation", "width": "column", "show": "table"},
        {"name": "prompts", "kind": "ablation"},
    ]
    study = write_study(tmp_path, models, 40, paper=paper if models == 60 else [])
    scored(study)
    assert_fits_every_venue(study, tmp_path / "out", tmp_path)
    table = pd.read_csv(tmp_path / "acl/figures/paper/main.csv").query("source == 'measured'")
    latex = (tmp_path / "acl/figures/paper/main.tex").read_text()
    assert len(table) == models * 41
    assert len(re.findall(r"\b\d+\.\d\b", latex.partition("\\toprule")[2])) == (models + 2) * 41


@pytest.mark.program("pdflatex")
def test_curves_and_labelled_errors_name_every_model_and_what_they_leave_out(tmp_path):
    paper = [{"name": kind, "kind": kind} for kind in ("errors", "pass_at_k", "retrieval")]
    study = write_study(tmp_path, 8, 2, paper=paper, venue="neurips")
    scored(study)
    book = open_book(str(study), str(tmp_path / "out"), notebook="15_figures")
    runs = pd.DataFrame({"benchmark": "mine", "model": book.names.models, "n": 4})
    runs = runs.assign(condition="base", low=0.1, high=0.9)
    labels = runs.assign(source="people", error_type="mis_read", share=0.75)[1:]
    book.table(labels, "error_types", "")
    book.table(pd.concat(runs.assign(k=k, pass_at_k=k / 4) for k in (1, 2)), "pass_at_k", "")
    material = Material(book, book)
    exhibits = {exhibit.spec.name: exhibit for exhibit in planned(material)}
    (figure,) = exhibits["pass_at_k"].figures
    keys = [text.get_text() for ax in figure.axes for text in ax.get_legend().get_texts()]
    assert ["".join(key.split()) for key in keys] == [m.replace(" ", "") for m in runs["model"]]
    assert len({line.get_color() for ax in figure.axes for line in ax.lines}) == 8
    assert not is_clipped(figure)
    for exhibit in exhibits.values():
        exhibit.write()
    entries = read_parts(book.workspace)["15_figures"]["entries"]
    assert any('"retrieval" is left out' in entry.get("text", "") for entry in entries)
    (errors,) = (entry for entry in entries if entry.get("name") == "paper/errors")
    assert errors["html"].count(">75.0<") == 7
    assert "mis_read" in errors["html"]
    assert "Models shown: 7 of 8" in errors["caption"]
    assert write_paper(book.workspace, book.study, read_parts(book.workspace))
    assert overflows(book.workspace.build / "latex" / "paper.log") == []


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    """A study that lists no exhibit, with all that was chosen for it."""
    folder = tmp_path_factory.mktemp("chosen")
    study = write_study(folder, 2, 3)
    scored(study)
    book = open_book(str(study), str(folder / "out"), notebook="15_figures")
    material = Material(book, book)
    exhibits = list(planned(material))
    for exhibit in exhibits:
        exhibit.write()
    return book, material, {exhibit.spec.name: exhibit for exhibit in exhibits}


def test_five_to_ten_exhibits_are_chosen_and_a_cell_names_its_replies(made):
    book, _, exhibits = made
    assert list(exhibits) == ["main", "accuracy", "ablations", "scorers", "errors", "datasets"]
    main = read_parts(book.workspace)["15_figures"]["entries"][0]
    assert all(word in main["caption"] for word in ["n = 6 items", "Scorer: Rules", "Holm"])
    replies = book.scores().merge(book.groups().query("grouping == 'subject'"))
    counts = []
    for cell in main["cells"]:
        condition = cell["conditions"]["mine"]
        own = replies[(replies["model"] == cell["model"]) & (replies["condition"] == condition)]
        own = own[own["group"] == cell["group"]] if cell["grouping"] else own
        counts.append([len(own), own[cell["scorer"]].sum()])
    measured = exhibits["main"].frame.query("source == 'measured'")
    assert counts == measured[["n", "correct"]].to_numpy().tolist()


def test_rows_of_one_group_stand_under_one_heading(tmp_path):
    frame = pd.DataFrame({"model": ["m1", "m2", "m3"], "size_class": ["Big", "Small", "Big"]})
    Chapter(Workspace(tmp_path), "", "").exhibit(frame, "own", "Ours.", groups="size_class")
    latex = (tmp_path / "figures/paper/own.tex").read_text()
    assert re.findall(r"Big|Small|m\d", latex) == ["Big", "m1", "m3", "Small", "m2"]


def test_a_models_curves_in_one_panel_differ_in_line_and_band():
    lines = [{"label": label, "x": x} for label in "abc" for x in (1, 2)]
    points = pd.DataFrame(lines).assign(panel="", value=0.5, low=0.4, high=0.6, blind=np.nan)
    (figure,) = curves(points.assign(colour="#0072B2"), "Attempts", "Solved", VENUES["acl"])
    (ax,) = figure.axes
    assert len({band.get_hatch() for band in ax.collections}) == 3
    assert not is_clipped(figure)
    legend, label = (part.get_window_extent() for part in (ax.get_legend(), ax.xaxis.label))
    assert label.y0 - legend.y1 > 3 * figure.dpi / 72


def test_a_notebook_adds_an_exhibit_and_a_missing_source_changes_nothing(
    made, tmp_path, monkeypatch
):
    monkeypatch.setenv("PATH", "")  # and so no pdflatex
    workspace, study = Workspace(tmp_path), made[0].study

    def run(kept, accuracy):
        chapter = Chapter(workspace, "14_mine", "Mine")
        chapter.kept = kept
        chapter.exhibit(pd.DataFrame({"model": ["m"], "accuracy": [accuracy]}), "own", "Ours.")
        if not kept:
            chapter.exhibit(pd.DataFrame({"claim": ["c"], "verdict": ["holds"]}), "claims", "C.")
        assert write_paper(workspace, study, read_parts(workspace), kept) is None
        return {path.name: path.read_text() for path in workspace.figures.glob("paper/*")}

    whole = run([], 0.5)
    assert re.findall(r"\\input\{\./(\w+)", whole["paper.tex"]) == ["claims", "own"]
    assert "50.0" in whole["own.tex"]
    assert run(["paper/own", "paper/claims"], 0.1) == whole
    assert "10.0" in (workspace.build / "partial/paper/own.tex").read_text()
