"""The pipeline on small notebooks of the test's own, through real kernels."""

import json
import re
import subprocess
import sys

import nbformat
import pytest

from helpers.cli.pipeline.build_paper import make_paper
from helpers.errors import UserError
from helpers.report.chapter import Chapter, read_parts
from helpers.report.manifest import outputs_needing, write_manifest
from helpers.report.report_page import write_report
from helpers.workspace import Workspace

COPY = "Path('{1}').write_text(Path('{0}').read_text().strip())"


def write_notebook(root, stem, *sources):
    parameters = nbformat.v4.new_code_cell("study = out = None", metadata={"tags": ["parameters"]})
    cells = [parameters, *map(nbformat.v4.new_code_cell, ["from pathlib import Path", *sources])]
    (root / "notebooks").mkdir(exist_ok=True)
    nbformat.write(nbformat.v4.new_notebook(cells=cells), root / "notebooks" / f"{stem}.ipynb")


@pytest.fixture
def run(tmp_path, capsys):
    (tmp_path / "study.yaml").write_text("benchmarks: [builtin-logic]")

    def notebooks_run(**options):
        make_paper(tmp_path / "study.yaml", Workspace(tmp_path), **options)
        return re.findall(r"^(\d\d)_", capsys.readouterr().out, re.MULTILINE)

    return notebooks_run


def test_only_what_an_edit_affects_is_run_again(tmp_path, run):
    (tmp_path / "input.txt").write_text("one")
    write_notebook(tmp_path, "01_data", COPY.format("input.txt", "build/data.txt"))
    write_notebook(
        tmp_path,
        "04_use",
        COPY.format("build/data.txt", "result.txt"),
        "list(Path('labels').glob('*.jsonl'))",
    )
    assert run() == ["01", "04"]
    assert run() == []
    (tmp_path / "input.txt").write_text("one\n")  # what 01 makes of it stays the same
    assert run() == ["01"]
    (tmp_path / "input.txt").write_text("two")
    assert run() == ["01", "04"]
    assert (tmp_path / "result.txt").read_text() == "two"
    (tmp_path / "result.txt").unlink()
    assert run() == ["04"]
    (tmp_path / "labels").mkdir()
    (tmp_path / "labels/new.jsonl").touch()
    assert run() == ["04"]
    write_notebook(tmp_path, "04_use", "pass")
    assert run() == ["04"]


def test_a_failing_notebook_names_itself_its_cell_and_the_cause(tmp_path):
    (tmp_path / "study.yaml").write_text("benchmarks: [builtin-logic]")
    write_notebook(tmp_path, "01_data", "pass", "1 / 0")
    command = [sys.executable, "-m", "helpers", "paper", "study.yaml", "--out", "."]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 1
    assert done.stderr.startswith(
        "Error: 01_data.ipynb, cell 4: ZeroDivisionError: division by zero"
    )
    assert "Traceback" not in done.stderr


def test_a_missing_source_is_an_error_only_when_strict_and_is_noticed_when_back(tmp_path, run):
    stock = json.dumps({"unavailable": {"rebus": str(tmp_path / "mirror.json")}})
    write_notebook(tmp_path, "01_data", f"Path('build/data.json').write_text({stock!r})")
    assert run() == ["01"]
    with pytest.raises(UserError, match="cannot be had: rebus"):
        run(strict=True)
    (tmp_path / "mirror.json").touch()
    assert run() == ["01"]


def test_outputs_that_need_a_missing_source_are_left_as_they_are(tmp_path):
    import pandas as pd

    workspace = Workspace(tmp_path)

    def build(tables, missing):
        chapter = Chapter(workspace, "03_scoring", "Scoring")
        chapter.kept = outputs_needing(workspace, missing)
        for name, benchmarks in tables.items():
            chapter.table(pd.DataFrame({"benchmark": benchmarks}), name, "<b>A caption</b>")
        write_manifest(workspace, read_parts(workspace), chapter.kept)
        return write_report(workspace, "Study", read_parts(workspace), chapter.kept).read_text()

    build({"both": ["own", "public"], "public": ["public"], "dropped": ["own"]}, [])
    for _ in range(2):
        report = build({"both": ["own"]}, ["public"])
        assert sorted(path.stem for path in tmp_path.glob("figures/tables/*.csv")) == [
            "both",
            "public",
        ]
        assert "public" in (tmp_path / "figures/tables/both.csv").read_text()
        assert "public" not in (tmp_path / "build/partial/tables/both.csv").read_text()
        assert "Not rebuilt" in report and "<b>A caption" not in report
