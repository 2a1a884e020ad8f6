"""What each notebook's results depend on, as the study and the workspace declare it."""

import ast
import hashlib
import json
import os
import shutil
import sys
from pathlib import Path
from typing import Any

import helpers
from helpers.cli.pipeline.digests import Digests
from helpers.study import Study, load_study
from helpers.study.study_file import study_files
from helpers.workspace import DATA, Workspace

# The code of the notebooks known to read nothing but what is declared: ours, in every release.
KNOWN_NOTEBOOKS = Path(__file__).with_name("known_notebooks.txt")
_NOT_SHIPPED = {"raw", "labels", "replies", "replies.order", "studies"}
_CANNOT_READ = {"reasonbook", "re", "math", "string", "json", "fractions", "decimal", "typing"}
_CANNOT_READ |= {"unicodedata", "dataclasses", "collections", "itertools", "functools"}


def code_digest(notebook: Path) -> str:
    try:
        cells = json.loads(notebook.read_bytes())["cells"]
        code = ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]
    except (ValueError, KeyError, TypeError):
        return ""
    return hashlib.sha256(json.dumps(code).encode()).hexdigest()[:16]


def is_current(notebook: Path) -> bool:
    """Whether it is ours as shipped now, and so reads only what earlier notebooks hand over."""
    return f"{code_digest(notebook)} {notebook.stem} current" in KNOWN_NOTEBOOKS.read_text("utf-8")


class Inputs:
    """The state of a study's inputs at one moment."""

    def __init__(self, study_path: Path, workspace: Workspace, digests: Digests) -> None:
        self._workspace, self._digests = workspace, digests
        self._texts = self._state(*study_files(study_path))
        self.study = study = load_study(study_path)
        entries = [*study.benchmarks, *study.responses, *study.humans]
        self._files = self._state(*(path for entry in entries for path in entry.files()))
        shipped = [path for path in sorted(DATA.iterdir()) if path.name not in _NOT_SHIPPED]
        self._shared = {
            "place": [str(study_path), str(workspace.root)],
            "python": [sys.version, *_installed()],
            "reasonbook": self._state(Path(helpers.__file__).parent, *shipped),
            "study": study.model_dump_json(exclude={"parameters", "paper"}),
            "its files": self._state(
                *study.plugins,
                *study.tables,
                *(study.inputs or []),
                *(spec.template for spec in study.own_conditions),
                study.prompts,
                workspace.root / "data" / "prompts",
            ),
        }

    def __eq__(self, other: object) -> bool:
        ours = self._shared, self._files, self._texts
        return isinstance(other, Inputs) and ours == (other._shared, other._files, other._texts)

    def of(self, notebook: Path) -> dict[str, Any]:
        """All but what the notebooks before it made, and what its readers declare as they go."""
        labels, number = self._workspace.labels, notebook.name[:2]
        own: dict[str, Any] = {
            "notebook": self._state(notebook),
            "parameters": self.parameters(notebook),
        }
        if number == "01":
            own["mirror"] = os.environ.get("REASONBOOK_MIRROR", "")
            own["labels"] = self._state(*sorted(set(labels.glob("*")) - {labels / "errors"}))
        if number in ("03", "13", "15"):
            own["labels"] = self._state(labels)
        if number in ("01", "15"):
            own["files"] = self._files
        if number == "15":
            own["texts"] = [self._texts, bool(shutil.which("pdflatex"))]
        return self._shared | own

    def parameters(self, notebook: Path) -> dict[str, Any]:
        given = self.study.parameters
        return given.get(notebook.name[:2], {}) | given.get(notebook.stem, {})

    def in_doubt(self, notebook: Path) -> bool:
        """Whether it runs code that may read files of which we have not been told."""
        if self.study.inputs is not None:
            return False
        known = KNOWN_NOTEBOOKS.read_text(encoding="utf-8").split()
        return code_digest(notebook) not in known or (
            notebook.name < "04" and _plugins_may_read(self.study)
        )

    def _state(self, *paths: Path | None) -> dict[str, Any]:
        return {str(path): self._digests.of(path) for path in paths if path}


def _installed() -> list[str]:
    folders = [Path(folder) for folder in sys.path if folder.endswith("-packages")]
    return sorted(path.name for folder in folders for path in folder.glob("*-info"))


def _plugins_may_read(study: Study) -> bool:
    for node in (node for path in study.plugins for node in ast.walk(ast.parse(path.read_bytes()))):
        match node:
            case ast.Import(names) if {alias.name for alias in names} - _CANNOT_READ:
                return True
            case ast.ImportFrom(module) if module not in _CANNOT_READ:
                return True
            case ast.Name("open" | "eval" | "exec" | "__import__") | ast.arg("raw"):
                return True
    return False
