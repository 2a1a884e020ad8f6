"""Text stays text in LaTeX, figures and spreadsheets; the manifest says where outputs came from."""

import csv
import io
import json
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
from crowded_study import compiled, is_clipped, long_name
from matplotlib import font_manager, rc_context
from matplotlib.figure import Figure

from helpers.benchmarks import load_benchmarks
from helpers.records import file_digest
from helpers.report.chapter import Chapter
from helpers.report.latex import numbers_tex, to_latex
from helpers.report.manifest import outputs_needing, write_manifest
from helpers.report.sections import sectioned
from helpers.report.style import apply_style, pdf_fonts
from helpers.report.tables import for_readers, write_csv
from helpers.study import load_study
from helpers.study.handover import Handover
from helpers.workspace import Workspace

FIGURES = Path(__file__).parents[2] / "figures"
AWKWARD = [r"\input{/etc/hostname}", "[1] 50% & $5 #x {y", "*a--b <c> |d|", "Δ ≥ π × 2", "^^M \\\\"]


@pytest.mark.program("pdflatex")
@pytest.mark.program("pdftotext")
def test_tables_and_numbers_compile_and_print_their_text(tmp_path):
    names = [*AWKWARD, "逻辑 🙂", "a\x00\x1b\nb"]
    frame = pd.DataFrame({"model_name": names, "accuracy": 0.5, "low": -0.25, "high": 0.75})
    every_character = "".join(map(chr, [*range(1, 0x400), *range(0x2000, 0x2300)]))
    tables = [
        to_latex(for_readers(frame), "A caption\nwith \\stop in it"),
        to_latex(pd.DataFrame({"char": [every_character[at::200] for at in range(200)]}), ""),
        to_latex(pd.DataFrame({"long": ["x" * 9000, *"y" * 5000]}), ""),
        to_latex(pd.DataFrame(), ""),
    ]
    numbers = {"r at 1": "27.1%", "r_at_1": "$3", "逻辑": "−2", "people gpt-4o": "1,008"}
    log = compiled(
        tmp_path, r"\rbPeopleGptFourO{} " + r"\newpage".join(tables), numbers_tex(numbers)
    )
    text = subprocess.check_output(
        ["pdftotext", "-layout", "paper.pdf", "-"], cwd=tmp_path, text=True
    )
    for printed in ["1,008", AWKWARD[0], AWKWARD[1], "a--b <c> |d|", "[−25.0, 75.0]", "U+903B"]:
        assert printed in text
    assert "U+903B U+8F91 needs XeLaTeX or LuaLaTeX" in log
    assert "4,601 more rows" in tables[2]


@pytest.mark.program("pdflatex")
def test_the_committed_tables_and_numbers_compile(tmp_path):
    tables = sorted(FIGURES.glob("tables/*.tex"))
    assert tables
    body = r"\rbItems" + r"\newpage".join(path.read_text(encoding="utf-8") for path in tables)
    assert "Output written" in compiled(
        tmp_path, body, (FIGURES / "numbers.tex").read_text("utf-8")
    )


def test_a_spreadsheet_runs_no_cell(tmp_path):
    said = ["=1+1", " @SUM(A1)", "-2+3", "+A1", "x\r=1+1", "-3.5", "plain", None]
    write_csv(pd.DataFrame({"=said": said, "delta": -0.5}), tmp_path / "t.csv")
    with (tmp_path / "t.csv").open(newline="") as file:
        header, *rows = csv.reader(file)
    assert header == ["'=said", "delta"]
    safe = ["'=1+1", "' @SUM(A1)", "'-2+3", "'+A1", "x\n=1+1", "-3.5", "plain", ""]
    assert rows == [[text, "-0.5"] for text in safe]


@pytest.mark.filterwarnings("error:Glyph")
def test_chinese_is_drawn_without_a_system_font(monkeypatch, caplog):
    own = [font for font in font_manager.fontManager.ttflist if font.fname.startswith(sys.prefix)]
    monkeypatch.setattr(font_manager.fontManager, "ttflist", own)
    with rc_context():
        apply_style()
        figure = Figure()
        figure.subplots().set(title="逻辑推理", xlabel=r"$\bad{$ 准确率")
        with pdf_fonts(figure):
            figure.savefig(pdf := io.BytesIO(), format="pdf")
    assert b"/FontFile2" not in pdf.getvalue()  # the font is not TrueType
    assert b"NotoSansCJK" in pdf.getvalue()
    assert "findfont" not in caplog.text


def test_a_long_title_or_heading_stays_inside_its_figure(tmp_path):
    with rc_context():
        apply_style()
        name = long_name("Benchmark", 3)
        figure, (ax,), _ = sectioned(pd.DataFrame({"section": [f"{name} by x"], "model": [name]}))
        ax.set(title=f"{name} on y", xlabel=f"{name}, {name[:30]}")
        Chapter(Workspace(tmp_path), "", "").figure(figure, "long", "")
    assert not is_clipped(figure)
    assert all(text.get_window_extent().x1 <= figure.bbox.x1 for text in ax.texts)


def build(folder, replies="1,m,x\n2,m,y\n", unavailable=(), value="50.0"):
    """What the notebooks leave behind, and then the manifest."""
    folder.mkdir(exist_ok=True)
    (folder / "items.csv").write_text("id,question,answer\n1,?,x\n2,?,z\n")
    (folder / "r.csv").write_text(f"id,model,response\n{replies}")
    study = folder / "s.yaml"
    study.write_text(
        "benchmarks: [{name: mine, path: items.csv}]\nresponses: [{benchmark: mine, path: r.csv}]"
    )
    workspace, handover = Workspace(folder), Handover(folder / "build")
    benchmarks = {} if unavailable else load_benchmarks(load_study(study), workspace).benchmarks
    handover.save_benchmarks(benchmarks)
    handover.save_replies("replies.parquet", [], then="imported.parquet")
    handover.save("data.json", {"unavailable": unavailable})
    entries = [{"kind": "number", "name": "best", "value": value, "benchmarks": list(benchmarks)}]
    if benchmarks:
        figure = {"kind": "figure", "name": "f", "stem": "figures/f", "caption": "F."}
        entries.append(figure | {"benchmarks": ["mine"]})
        workspace.figures.mkdir(exist_ok=True)
        for name in ("f.pdf", "f.png"):
            (workspace.figures / name).touch()
    kept = outputs_needing(workspace, unavailable)
    write_manifest(workspace, {"03_scoring": {"entries": entries}}, kept, study)
    return json.loads((workspace.figures / "manifest.json").read_text())


def test_the_manifest_ties_an_output_to_notebook_study_data_and_replies(tmp_path):
    manifest = build(tmp_path / "a")
    mine = manifest["benchmarks"][manifest["outputs"]["f"]["benchmarks"][0]]
    assert manifest["outputs"]["f"]["notebook"] == "03_scoring"
    assert manifest["study"]["sha256"] == file_digest(tmp_path / "a" / "s.yaml")
    assert mine["files"][0] == {
        "file": "items.csv",
        "sha256": file_digest(tmp_path / "a/items.csv"),
    }
    assert mine["replies"]["m"]["imported"] == 2
    assert build(tmp_path / "elsewhere") == manifest

    def replies(text):
        return build(tmp_path / "b", text)["benchmarks"]["mine"]["replies"]

    assert replies("2,m,y\n1,m,x\n") == mine["replies"] != replies("1,m,y\n2,m,x\n")


def test_what_needs_a_missing_benchmark_is_kept(tmp_path):
    whole = build(tmp_path)
    assert build(tmp_path, unavailable=["mine"], value="0.0") == whole
    assert r"\newcommand{\rbBest}{50.0}" in (tmp_path / "figures" / "numbers.tex").read_text()
    assert (tmp_path / "figures" / "f.pdf").exists()
    write_manifest(Workspace(tmp_path), {}, [])
    assert not (tmp_path / "figures" / "f.pdf").exists()
