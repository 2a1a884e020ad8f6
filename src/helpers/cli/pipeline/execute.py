"""One notebook through papermill, with a failure put into one message."""

import json
import logging
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import papermill
from nbclient.exceptions import DeadKernelError

from helpers.cli.pipeline.launcher import kernel_manager
from helpers.errors import UserError
from helpers.workspace import Workspace

_USER_ERRORS = {"UserError", *(error.__name__ for error in UserError.__subclasses__())}


def execute(
    notebook: Path,
    study: Path,
    workspace: Workspace,
    trace: Path,
    parameters: Mapping[str, Any] = {},
) -> None:
    executed = workspace.build / "notebooks" / notebook.name
    executed.parent.mkdir(parents=True, exist_ok=True)
    logging.getLogger("papermill").setLevel(logging.CRITICAL)
    try:
        papermill.execute_notebook(
            notebook,
            executed,
            parameters={"study": str(study), "out": str(workspace.root), **parameters},
            kernel_name="python3",
            kernel_manager_class=kernel_manager(trace, workspace.root),
            language="python",
            progress_bar=False,
            request_save_on_cell_execute=False,
            stderr_file=sys.stderr,
            start_timeout=300,
        )
    except papermill.PapermillExecutionError as error:
        # Counted as in the user's own file, without the cell that papermill puts in.
        cells = json.loads(notebook.read_bytes())["cells"]
        injected_at = next(
            (at for at, c in enumerate(cells) if "parameters" in c["metadata"].get("tags", [])), -1
        )
        number = error.cell_index + (error.cell_index <= injected_at)
        place = f"{notebook.name}, cell {number}"
        if error.ename in _USER_ERRORS:
            raise UserError(f"{error.evalue}\n(in {place})") from None
        raise UserError(
            f"{place}: {error.ename}: {error.evalue}\nThe details are in {executed}"
        ) from None
    except DeadKernelError:
        raise UserError(
            f"{notebook.name}: its kernel died, most often for lack of memory. Stored replies are "
            f"safe. {executed} shows how far it came."
        ) from None
    except (ValueError, AttributeError, KeyError) as error:
        raise UserError(f"{notebook} is not a readable notebook: {str(error)[:200]}") from None
