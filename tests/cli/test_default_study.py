"""What a reviewer meets: the shipped study, with no model, from a checkout or from a wheel."""

import json
import os
import shutil
import subprocess
import sys
import zipfile

import pandas as pd
import pytest
from crowded_study import assert_fits_every_venue

from helpers.cli import main
from helpers.workspace import BUNDLED

NOTEBOOKS = sorted(
    [*BUNDLED.glob("notebooks/*.ipynb"), *BUNDLED.glob("notebooks/interactive/*.ipynb")]
)


def reasonbook(*arguments, cwd, **environment):
    command = [sys.executable, "-m", "helpers", *arguments]
    env = os.environ | {name: str(value) for name, value in environment.items()}
    done = subprocess.run(command, cwd=cwd, env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done


def differing(workspace, *patterns):
    """The files under figures/ that are not as committed."""
    ours, committed = (
        {str(path.relative_to(root)): path.read_bytes() for p in patterns for path in root.rglob(p)}
        for root in (workspace / "figures", BUNDLED / "figures")
    )
    assert committed
    return sorted(name for name in ours | committed if ours.get(name) != committed.get(name))


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_notebooks_have_one_parameters_cell_and_no_outputs(path):
    cells = json.loads(path.read_bytes())["cells"]
    assert sum("parameters" in cell["metadata"].get("tags", []) for cell in cells) == 1
    assert not any(cell.get("outputs") for cell in cells)


@pytest.mark.mirror
def test_every_reply_of_the_default_study_is_recorded(tmp_path, capsys):
    assert main(["ask", "default", "--out", str(tmp_path), "--dry-run"]) == 0
    assert "Every reply is stored already." in capsys.readouterr().out


@pytest.mark.mirror
@pytest.mark.program("pdflatex")
def test_a_rebuild_gives_every_committed_table(tmp_path):
    reasonbook("paper", cwd=tmp_path, STRICT=1)
    assert not differing(tmp_path, "*.csv", "*.tex")
    leading = ["isobench", "brainteasers", "planbench", "planbench-hard", "mmmu-pro", "mmmu-pro"]
    for number, benchmark in enumerate(leading, 6):
        part = json.loads(next(tmp_path.glob(f"build/parts/{number:02}_*")).read_bytes())
        assert benchmark in next(e for e in part["entries"] if e["kind"] == "figure")["benchmarks"]
    assert_fits_every_venue("default", tmp_path, tmp_path / "venues")


def test_the_default_study_builds_with_no_source_and_no_model(tmp_path):
    shutil.copytree(BUNDLED / "figures", tmp_path / "figures")
    (tmp_path / "empty").mkdir()
    for heavy in ("torch", "transformers", "piper", "onnxruntime"):
        (tmp_path / "blocked" / heavy).mkdir(parents=True)
        (tmp_path / "blocked" / heavy / "__init__.py").write_text(f"raise ImportError('{heavy}')")
    setting = {
        "REASONBOOK_MIRROR": tmp_path / "empty",
        "PYTHONPATH": os.pathsep.join([str(tmp_path / "blocked"), str(BUNDLED / "src")]),
    }

    done = reasonbook("paper", cwd=tmp_path, **setting)
    assert done.stderr.count("mathllm/MATH-V") == 1
    assert "Not rebuilt" in done.stdout and "tables/accuracy," in done.stdout
    assert not list(tmp_path.glob("data/replies/*.jsonl"))

    assert not differing(tmp_path, "*.csv", "*.tex", "*.json")
    committed = BUNDLED / "figures/tables/accuracy.csv"
    rebuilt = pd.read_csv(tmp_path / "build/partial/tables/accuracy.csv")
    columns = ["benchmark", "model", "condition", "scorer", "n", "correct"]
    assert {"builtin-logic", "builtin-math"} <= set(rebuilt["benchmark"])
    assert len(rebuilt[columns].merge(pd.read_csv(committed)[columns])) == len(rebuilt)
    assert "Nothing has changed" in reasonbook("paper", cwd=tmp_path, **setting).stdout


def test_a_wheel_carries_all_that_a_new_workspace_needs(tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", str(tmp_path)]
    subprocess.run(build, cwd=BUNDLED, check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
    shipped = {path.name for path in (tmp_path / "site/helpers/_bundled/data").iterdir()}
    assert shipped == {path.name for path in (BUNDLED / "data").iterdir()} - {
        "raw",
        "labels",
        "replies.order",
    }

    (tmp_path / "site/helpers/_bundled/data/example/from_the_wheel").touch()
    reasonbook("new", "mine", cwd=tmp_path, PYTHONPATH=tmp_path / "site")
    assert (tmp_path / "mine/from_the_wheel").exists()
    reasonbook("paper", "--only", "13", cwd=tmp_path / "mine", PYTHONPATH=tmp_path / "site")
    assert len(pd.read_csv(tmp_path / "mine/figures/tables/accuracy.csv")) >= 2
    assert (tmp_path / "site/reasonbook/py.typed").is_file()
