"""From `reasonbook new` to a report on a user's own spreadsheet, with no model or download."""

import csv
import json
import os
import subprocess
import sys

import nbformat
import pandas as pd
import pytest
from user_files import save, save_workbook

from helpers.benchmarks import load_benchmarks
from helpers.cli.new import new
from helpers.errors import UserError
from helpers.study import load_study
from helpers.workspace import Workspace, find_study


def test_the_example_has_twenty_items_and_two_models_replies(tmp_path):
    new(tmp_path)
    study = load_study(find_study("default", tmp_path))
    mine = load_benchmarks(study, Workspace(tmp_path)).benchmarks["mine"]
    assert (len(mine.items), len(mine.published), study.models) == (20, 40, [])


def test_new_overwrites_nothing(tmp_path):
    (tmp_path / "data").mkdir()
    items = save(tmp_path / "data", "my own")
    with pytest.raises(UserError, match="exists already"):
        new(tmp_path)
    assert items.read_text() == "my own"
    assert not (tmp_path / "notebooks").exists()


def test_a_spreadsheet_and_an_edited_notebook_become_a_report(tmp_path):
    new(folder := tmp_path / "my study")
    data = folder / "data"
    with (data / "items.csv").open(newline="") as file:
        rows = list(csv.reader(file))
    rows[1][-1] = "<b>逻辑</b> $5 & 10%"
    save_workbook(data / "items.xlsx", questions=[["My questions"], [], *rows])
    (data / "items.csv").unlink()
    save(data, "topic,n,accuracy\nx,20,55.0\ny,30,80.0\nTotal,50,72.0", "theirs.csv")
    study = data / "studies" / "default.yaml"
    study.write_text(study.read_text().replace("items.csv", "items.xlsx") + "tables: ../theirs.csv")
    notebook = nbformat.read(path := folder / "notebooks" / "03_scoring.ipynb", 4)
    edit = "book.say(f'My own cell saw {len(book.scores())} replies.')"
    notebook.cells.append(nbformat.v4.new_code_cell(edit))
    nbformat.write(notebook, path)

    (tmp_path / "empty").mkdir()
    done = subprocess.run(
        [sys.executable, "-m", "helpers", "paper"],
        cwd=folder,
        env=os.environ | {"REASONBOOK_MIRROR": str(tmp_path / "empty")},
        capture_output=True,
        text=True,
        check=False,
    )
    assert done.returncode == 0, done.stderr

    report = (folder / "build" / "report.html").read_text(encoding="utf-8")
    assert "My own cell saw 40 replies." in report
    assert all(f'id="{path.stem}"' in report for path in (folder / "notebooks").glob("*.ipynb"))
    assert "&lt;b&gt;逻辑" in report
    assert "<b>逻辑" not in report
    assert "weighted by size, give 70.00" in report
    accuracy = pd.read_csv(folder / "figures" / "tables" / "accuracy.csv").drop_duplicates("model")
    assert accuracy[["model", "n", "correct"]].to_numpy().tolist() == [
        ["flan-t5-base", 20, 12],
        ["flan-t5-small", 20, 9],
    ]
    manifest = (folder / "figures" / "manifest.json").read_text(encoding="utf-8")
    assert json.loads(manifest)["benchmarks"]["mine"]["files"][0]["file"] == "../items.xlsx"
    assert str(tmp_path) not in manifest
    assert r"\newcommand{\rbItems}{20}" in (folder / "figures" / "numbers.tex").read_text("utf-8")
