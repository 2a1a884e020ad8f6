"""What was written against release 0.1.0, or stored by it, keeps working."""

import ast
import io
import json
import shutil
import subprocess
import sys
import tarfile
from importlib import import_module
from pathlib import Path
from unittest import mock

import pandas as pd
import pytest

from helpers.workspace import BUNDLED

RELEASE = "f47e700"
WORKSPACE = Path(__file__).with_name("released_workspace")  # written by that release
NEEDS_AN_EXTRA = ("helpers.models.local", "helpers.models.cluster", "helpers.models.worker")
pytestmark = pytest.mark.history(RELEASE)


@pytest.fixture(scope="module")
def release(tmp_path_factory):
    command = ["git", "archive", RELEASE, "notebooks", "src"]
    archive = subprocess.run(command, cwd=BUNDLED, check=True, capture_output=True).stdout
    with tarfile.open(fileobj=io.BytesIO(archive)) as files:
        files.extractall(folder := tmp_path_factory.mktemp("release"), filter="data")
    return folder


def test_every_name_that_the_released_notebooks_import_is_there(release):
    imports = set()
    for path in release.glob("notebooks/**/*.ipynb"):
        cells = [c for c in json.loads(path.read_bytes())["cells"] if c["cell_type"] == "code"]
        for node in ast.walk(ast.parse("\n".join("".join(cell["source"]) for cell in cells))):
            if isinstance(node, ast.ImportFrom) and node.module.startswith("helpers"):
                imports |= {(node.module, alias.name) for alias in node.names}
    assert len(imports) == 127
    for module, name in sorted(imports):
        exec(f"from {module} import {name}", {})


def test_every_released_module_still_has_its_functions_and_classes(release):
    lost = []
    for path in sorted(release.glob("src/helpers/**/*.py")):
        name = ".".join(path.relative_to(release / "src").with_suffix("").parts)
        if name.startswith(NEEDS_AN_EXTRA) or name.endswith(("__main__", "preload", "_worker")):
            continue
        defined = [
            node.name
            for node in ast.parse(path.read_bytes()).body
            if isinstance(node, ast.FunctionDef | ast.ClassDef) and node.name[0] != "_"
        ]
        try:
            module = import_module(name.removesuffix(".__init__"))
        except ImportError:
            module = None
        lost += [f"{name}:{inner}" for inner in defined if not hasattr(module, inner)]
    assert lost == ["helpers.pipeline.tracing:watcher"]  # nothing watches files any more


def test_a_patch_at_an_old_path_reaches_the_code():
    with mock.patch("helpers.inference.LOCAL_SLICE", 3):
        assert import_module("helpers.models.inference").LOCAL_SLICE == 3
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(import_module("helpers.inference"), "LOCAL_SLICE", 3)
    assert import_module("helpers.models.inference").LOCAL_SLICE != 3


@pytest.mark.parametrize("notebooks", ["released", "current"])
def test_a_released_workspace_opens_whole_with_no_server(release, tmp_path, notebooks):
    shutil.copytree(WORKSPACE, tmp_path, dirs_exist_ok=True)
    if notebooks == "released":
        shutil.copytree(release / "notebooks", tmp_path / "notebooks")
    stored = {path: path.read_bytes() for path in tmp_path.glob("data/**/*.jsonl")}
    command = [sys.executable, "-m", "helpers", "paper", "study.yaml", "--out", "."]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert {path: path.read_bytes() for path in tmp_path.glob("data/**/*.jsonl")} == stored

    expected = json.loads((WORKSPACE / "expected.json").read_bytes())
    tables = {path.stem: pd.read_csv(path) for path in tmp_path.glob("figures/tables/*.csv")}
    for name, columns in expected["columns"].items():
        assert set(columns) <= set(tables[name]), name
    assert set(expected["figures"]) <= {path.stem for path in tmp_path.glob("figures/*.pdf")}
    for name, rows in expected["rows"].items():
        before = pd.DataFrame(rows)
        assert len(before.merge(tables[name][list(before)].drop_duplicates())) == len(before), name
