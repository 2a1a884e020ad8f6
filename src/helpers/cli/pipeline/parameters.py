"""Refusing a study's `parameters` that no notebook has."""

import ast
import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from helpers.errors import UserError, suggest


def check_parameters(given: Mapping[str, Mapping[str, Any]], notebooks: Sequence[Path]) -> None:
    for name, values in given.items():
        named = [notebook for notebook in notebooks if name in (notebook.stem, notebook.name[:2])]
        if not named:
            stems = [notebook.stem for notebook in notebooks]
            raise UserError(f'`parameters`: there is no notebook "{name}". {suggest(name, stems)}')
        known = _parameters_of(named[0]) - {"study", "out"}
        for key in values.keys() - known:
            raise UserError(
                f'`parameters`: {named[0].stem} has no parameter "{key}". {suggest(key, known)}'
            )


def _parameters_of(notebook: Path) -> set[str]:
    cells = json.loads(notebook.read_bytes())["cells"]
    tagged = [cell for cell in cells if "parameters" in cell["metadata"].get("tags", [])]
    nodes = (node for cell in tagged for node in ast.walk(ast.parse("".join(cell["source"]))))
    return {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
