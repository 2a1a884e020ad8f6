"""What the processes of one run share: its name, and where its .env files may lie."""

import multiprocessing
import os
import threading
import uuid
from pathlib import Path

_RUN, _FOLDERS = "REASONBOOK_RUN", "REASONBOOK_DOTENV_FOLDERS"


def begin_run(study: Path) -> None:
    """Call once for a command. Kernels started afterwards inherit it, and so share one budget."""
    os.environ[_RUN] = uuid.uuid4().hex
    os.environ[_FOLDERS] = os.pathsep.join([str(study.parent), str(Path.cwd())])


def end_with_parent() -> None:
    """For a child process, which would otherwise outlive a command that is killed."""

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


def run_name() -> str | None:
    return os.environ.get(_RUN)


def stored_only() -> bool:
    """Whether no model may be asked or loaded, as under `reasonbook check`."""
    return os.environ.get("REASONBOOK_STORED_ONLY", "") not in ("", "0")


def dotenv_folders() -> list[Path]:
    """Beside the study, then where the command was given, then the current folder."""
    here = Path.cwd()
    named = [Path(folder) for folder in os.environ.get(_FOLDERS, "").split(os.pathsep) if folder]
    above = [folder.parent for folder in [here, here.parent] if folder.name == "notebooks"]
    return list(dict.fromkeys([*named, here, *above]))
