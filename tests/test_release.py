"""What was written against release 0.1.0, or stored by it, keeps working."""

import ast
import copy
import inspect
import io
import json
import re
import shutil
import subprocess
import sys
import tarfile
from importlib import import_module
from inspect import Parameter
from pathlib import Path
from types import MethodType
from unittest import mock

import pandas as pd
import pytest

from helpers.workspace import BUNDLED

RELEASE = "f47e700"
WORKSPACE = Path(__file__).with_name("released_workspace")  # written by that release
NEEDS_AN_EXTRA = "helpers.models.local"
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


def is_public(name):
    return not name.startswith("_") or name.endswith("__")


def accepted_calls(parameters):
    """Each split into positions and keywords, with all the arguments and with only the needed."""
    by_position = [p for p in parameters if p.kind <= p.POSITIONAL_OR_KEYWORD]
    named = [p for p in parameters if p.kind in (p.POSITIONAL_OR_KEYWORD, p.KEYWORD_ONLY)]
    for split in range(sum(p.kind == p.POSITIONAL_ONLY for p in parameters), len(by_position) + 1):
        given = [p.name for p in by_position[:split]]
        rest = [p for p in named if p.name not in given]
        yield given, [p.name for p in rest]
        yield given, [p.name for p in rest if p.default is p.empty]
    if any(p.kind == p.VAR_POSITIONAL for p in parameters):
        yield [*given, "one more", "another"], [p.name for p in rest]
    if any(p.kind == p.VAR_KEYWORD for p in parameters):
        yield given, [*(p.name for p in rest), "any_other"]


def parameters_of(function):
    """A released function's parameters. Its defaults and annotations are not evaluated."""
    arguments = copy.deepcopy(function.args)
    arguments.defaults = [ast.Constant(None) for _ in arguments.defaults]
    arguments.kw_defaults = [default and ast.Constant(None) for default in arguments.kw_defaults]
    for node in ast.walk(arguments):
        if isinstance(node, ast.arg):
            node.annotation = None
    return list(inspect.signature(eval(f"lambda {ast.unparse(arguments)}: 0")).parameters.values())


def faults_of_call(parameters, now):
    signature = inspect.signature(now)
    for given, keywords in accepted_calls(parameters):
        try:
            bound = signature.bind(*given, **dict.fromkeys(keywords)).arguments
        except TypeError as error:
            return [str(error)]
        if moved := [n for n in given if n in signature.parameters and bound.get(n) != n]:
            return [f"{moved[0]} has another position"]
    return []


def lineage(released, classes):
    """A released class after those of its bases that the release defined."""
    names = [ast.unparse(base).partition("[")[0] for base in released.bases]
    bases = [classes[name] for name in reversed(names) if name in classes and name != released.name]
    return [*(older for base in bases for older in lineage(base, classes)), released]


def members_of(family):
    """A class's fields, methods and properties, by name."""
    members = {}
    for node in (node for released in family for node in released.body):
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
            members[node.name] = node
        elif isinstance(node, ast.AnnAssign):
            members[node.target.id] = node
    return members


def has_default(field):
    if isinstance(made := field.value, ast.Call) and ast.unparse(made.func).lower() == "field":
        return bool(made.args) or any(given.arg.startswith("default") for given in made.keywords)
    return made is not None


def constructor_of(family, members):
    """The parameters that made an instance, if the release's own code says."""
    if "__init__" in members:
        return parameters_of(members["__init__"])[1:]
    marks = " ".join(ast.unparse(mark) for c in family for mark in c.bases + c.decorator_list)
    if not re.search("NamedTuple|dataclass|BaseModel", marks):
        return None
    is_named = "BaseModel" in marks or "kw_only=True" in marks
    kind = Parameter.KEYWORD_ONLY if is_named else Parameter.POSITIONAL_OR_KEYWORD
    return [
        Parameter(name, kind, default=None if has_default(node) else Parameter.empty)
        for name, node in members.items()
        if isinstance(node, ast.AnnAssign)
        and (is_public(name) or "BaseModel" not in marks)
        and not re.search("ClassVar|init=False", ast.unparse(node))
    ]


def faults_of_class(family, now):
    members = members_of(family)
    if (parameters := constructor_of(family, members)) is not None:
        yield from (f"(): {fault}" for fault in faults_of_call(parameters, now))
    if "NamedTuple" in map(ast.unparse, family[0].bases):  # callers unpack these
        fields = tuple(parameter.name for parameter in parameters)
        if getattr(now, "_fields", None) != fields:
            yield f" is no longer the tuple {fields}"
    declared = {name for base in now.__mro__ for name in inspect.get_annotations(base)}
    for name, node in members.items():
        if name in ("__init__", "__post_init__") or not is_public(name):
            continue
        marks = " ".join(map(ast.unparse, getattr(node, "decorator_list", [])))
        is_value = isinstance(node, ast.AnnAssign) or re.search("property|setter", marks)
        if not (hasattr(now, name) or (is_value and name in declared)):
            yield f".{name} is gone"
        elif is_value:
            if inspect.isfunction(getattr(now, name, None)):
                yield f".{name} has become a method"
        elif not callable(method := getattr(now, name)):
            yield f".{name} is no longer a method"
        else:
            parameters = parameters_of(node)["staticmethod" not in marks :]
            is_static = isinstance(inspect.getattr_static(now, name), staticmethod)
            if inspect.isfunction(method) and not is_static:
                method = MethodType(method, now)
            yield from (f".{name}: {fault}" for fault in faults_of_call(parameters, method))


@pytest.mark.parametrize("local", [False, pytest.param(True, marks=pytest.mark.local_model)])
def test_every_released_call_still_resolves_and_binds(release, local):
    modules = {
        ".".join(path.relative_to(release / "src").with_suffix("").parts): [
            node
            for node in ast.parse(path.read_bytes()).body
            if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef)
        ]
        for path in sorted(release.glob("src/**/*.py"))
    }
    classes = {n.name: n for nodes in modules.values() for n in nodes if type(n) is ast.ClassDef}
    faults = []
    for name, nodes in modules.items():
        if name.startswith(NEEDS_AN_EXTRA) != local:
            continue
        in_scope = classes | {node.name: node for node in nodes if type(node) is ast.ClassDef}
        for node in (node for node in nodes if is_public(node.name)):
            try:
                now = getattr(import_module(name.removesuffix(".__init__")), node.name)
            except (ImportError, AttributeError) as error:
                faults.append(f"{name}:{node.name} is gone: {error}")
                continue
            if isinstance(node, ast.ClassDef):
                found = faults_of_class(lineage(node, in_scope), now)
            else:
                found = (f": {fault}" for fault in faults_of_call(parameters_of(node), now))
            faults += [f"{name}:{node.name}{fault}" for fault in found]
    assert not faults, "\n".join(faults)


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
