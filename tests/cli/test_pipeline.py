"""The pipeline on small notebooks of the test's own, through real kernels."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest

from helpers.cli.pipeline.build_inputs import KNOWN_NOTEBOOKS, code_digest
from helpers.cli.pipeline.build_paper import make_paper
from helpers.errors import UserError
from helpers.report.chapter import Chapter, read_parts
from helpers.report.manifest import outputs_needing, write_manifest
from helpers.report.report_page import write_report
from helpers.workspace import BUNDLED, Workspace


def write_notebook(root, stem, *sources, parameters="study = out = None"):
    first = nbformat.v4.new_code_cell(parameters, metadata={"tags": ["parameters"]})
    cells = [first, *map(nbformat.v4.new_code_cell, ["from pathlib import Path", *sources])]
    (root / "notebooks").mkdir(exist_ok=True)
    nbformat.write(nbformat.v4.new_notebook(cells=cells), root / "notebooks" / f"{stem}.ipynb")


def copying(source, target):
    return f"Path('{target}').write_text(Path('{source}').read_text().strip())"


@pytest.fixture
def run(tmp_path, capsys):
    """With `inputs`, the study vouches for notebooks that we do not know."""
    (tmp_path / "input.txt").write_text("one")
    (tmp_path / "study.yaml").write_text("benchmarks: [builtin-logic]\ninputs: [input.txt]\n")

    def notebooks_run(**options):
        make_paper(tmp_path / "study.yaml", Workspace(tmp_path), **options)
        notebooks_run.said = capsys.readouterr()
        return re.findall(r"^(\d\d)_", notebooks_run.said.out, re.MULTILINE)

    return notebooks_run


def add_to_study(root, line):
    with (root / "study.yaml").open("a") as file:
        print(line, file=file)


def test_only_what_an_edit_affects_is_run_again(tmp_path, run):
    write_notebook(tmp_path, "01_data", copying("input.txt", "build/data.txt"))
    write_notebook(tmp_path, "04_use", copying("build/data.txt", "result.txt"))
    assert run() == ["01", "04"]
    assert run() == [] and "Nothing has changed" in run.said.out
    write_notebook(tmp_path, "01_data", "pass", copying("input.txt", "build/data.txt"))
    assert run() == ["01"]  # what it hands on is the same
    (tmp_path / "input.txt").write_text("two")
    assert run() == ["01", "04"]
    assert (tmp_path / "result.txt").read_text() == "two"
    (tmp_path / "build/data.txt").unlink()
    assert run() == ["01"]
    write_notebook(tmp_path, "04_use", "pass")
    assert run() == ["04"]


def test_an_edit_that_keeps_a_files_size_and_time_is_seen(tmp_path, run, monkeypatch):
    monkeypatch.setattr("helpers.cli.pipeline.digests._SETTLED_NS", 0)
    write_notebook(tmp_path, "01_data", "pass")
    before = (path := tmp_path / "input.txt").stat()
    run()
    path.write_text("two")
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert run() == ["01"]


def test_a_notebook_that_may_read_anything_always_runs(tmp_path, run):
    (tmp_path / "study.yaml").write_text("benchmarks: [builtin-logic]")
    write_notebook(tmp_path, "01_data", copying("input.txt", "build/data.txt"))
    assert run() == run() == ["01"] and "Nothing has changed" in run.said.out
    (tmp_path / "input.txt").write_text("two")
    assert run() == ["01"] and "Nothing has changed" not in run.said.out


def test_a_study_edited_during_the_run_is_built_again(tmp_path, run):
    once = "text = Path('study.yaml').read_text()\nif 'title' not in text:\n"
    write_notebook(tmp_path, "01_data", once + " Path('study.yaml').write_text(text + 'title: x')")
    assert run() == ["01"] and "changed meanwhile" in run.said.err
    assert run() == ["01"]
    assert run() == []


def test_only_leaves_nothing_outdated_for_the_report(tmp_path, run):
    part = "from helpers.report.chapter import Chapter\nfrom helpers.workspace import Workspace\n"
    part += "Chapter(Workspace(Path.cwd()), '05_hard_subset', '')\n"
    write_notebook(tmp_path, "01_data", "pass")
    write_notebook(tmp_path, "04_other", "pass")
    part += "Path('build/loose.csv').write_text('old')\n"
    write_notebook(tmp_path, "05_hard_subset", part + "Path('build/hard_subset').mkdir()")
    run()
    assert run(only=["04"]) == [] and "05_hard_subset" in read_parts(Workspace(tmp_path))
    (tmp_path / "input.txt").write_text("two")
    assert run(only=["04"]) == ["01", "04"] and "not up to date: 05_hard_subset" in run.said.out
    assert not read_parts(Workspace(tmp_path)) and not (tmp_path / "build/hard_subset").exists()
    assert not (tmp_path / "build/loose.csv").exists()


HANDING_OVER = """
import time
from helpers.report.chapter import Chapter
from helpers.workspace import Workspace
Path("build/data.txt").write_text(Path("input.txt").read_text())
Chapter(Workspace(Path.cwd()), "01_data", "").hand_over()
for _ in range({patience}):
    if Path("build/result.txt").exists():
        break
    time.sleep(0.1)
Path("build/seen.txt").write_text(str(Path("build/result.txt").exists()))
"""


@pytest.fixture
def as_ours(monkeypatch):
    monkeypatch.setattr("helpers.cli.pipeline.schedule.SIDE_BY_SIDE", 2)
    return lambda stems: monkeypatch.setattr(
        "helpers.cli.pipeline.build_paper.is_current", lambda notebook: notebook.stem in stems
    )


@pytest.mark.parametrize("ours", [["01_data", "04_use"], ["01_data"], ["04_use"]])
def test_only_our_own_notebooks_overlap_after_a_handover(tmp_path, run, as_ours, ours):
    as_ours(ours)
    overlaps = len(ours) == 2
    write_notebook(tmp_path, "01_data", HANDING_OVER.format(patience=600 if overlaps else 20))
    write_notebook(tmp_path, "04_use", copying("build/data.txt", "build/result.txt"))
    assert sorted(run()) == ["01", "04"]
    assert (tmp_path / "build/seen.txt").read_text() == str(overlaps)
    assert run() == []
    (tmp_path / "build/result.txt").unlink()
    assert run() == ["04"]  # the file is its own, though 01 was running when it was made


def test_nothing_built_on_a_notebook_that_then_fails_counts_as_done(tmp_path, run, as_ours):
    as_ours(["01_data", "04_use"])
    write_notebook(tmp_path, "01_data", HANDING_OVER.format(patience=600), "1 / 0")
    write_notebook(tmp_path, "04_use", copying("build/data.txt", "build/result.txt"))
    with pytest.raises(UserError, match=r"01_data\.ipynb"):
        run()
    assert not list((tmp_path / "build/stamps").glob("0*.json"))


def test_a_study_sets_a_notebooks_parameters_and_an_unknown_one_is_an_error(tmp_path, run):
    write_notebook(tmp_path, "01_data", "pass")
    cell = "Path('result.txt').write_text(str(share))"
    write_notebook(tmp_path, "05_hard", cell, parameters="study = out = None\nshare = 0.25")
    run()
    add_to_study(tmp_path, "parameters: {05_hard: {share: 0.1}}")
    assert run() == ["05"] and (tmp_path / "result.txt").read_text() == "0.1"
    study = (tmp_path / "study.yaml").read_text()
    for right, wrong in [("share", "shar"), ("05_hard", "05_hart")]:
        (tmp_path / "study.yaml").write_text(study.replace(right, wrong))
        with pytest.raises(UserError, match=f'"{wrong}". Did you mean "{right}"'):
            run()


def test_the_shipped_notebooks_are_vouched_for():
    known = KNOWN_NOTEBOOKS.read_text().split()
    unknown = [
        path.name for path in BUNDLED.glob("notebooks/*.ipynb") if code_digest(path) not in known
    ]
    assert not unknown, "If they read only declared inputs, run `make vouch`."


def test_a_users_own_helpers_file_hides_nothing_from_the_commands(tmp_path):
    (tmp_path / "helpers.py").write_text("mine = 1")
    (tmp_path / "study.yaml").write_text("benchmarks: [builtin-logic]")
    in_workers = """
from helpers.scoring import frames, many_verdicts
many_verdicts.WORTH_WORKERS = 1
benchmark = reasonbook.Benchmark("b", [reasonbook.Item("1", "a", "phrase")])
frames.score_replies({"b": benchmark}, [reasonbook.Reply("b", "1", "m", "a " * 99)], workers=2)"""
    write_notebook(tmp_path, "01_data", "import reasonbook, helpers.book", in_workers)
    command = [Path(sys.executable).with_name("reasonbook"), "paper", "study.yaml", "--out", "."]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    command = [sys.executable, "-c", "import reasonbook"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert f"{tmp_path / 'helpers.py'} hides reasonbook's own package" in done.stderr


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
