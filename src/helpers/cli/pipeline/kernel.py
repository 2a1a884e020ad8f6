"""A Jupyter kernel of this very Python, whatever kernels the user has installed."""

import gc
import json
import os
import sys
import threading
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

from helpers.cli.pipeline.digests import Digests
from helpers.study.run_context import end_with_parent
from helpers.workspace import LISTENERS


def serve(connection_file: str, trace: Path, workspace: Path, environment: dict[str, str]) -> None:
    from ipykernel.kernelapp import IPKernelApp
    from tqdm import tqdm

    tqdm.set_lock(threading.RLock())  # its own is a semaphore, which a killed kernel would leak
    if hasattr(os, "setsid"):
        os.setsid()  # Ctrl-C is for the command, which ends its kernels by ending
    end_with_parent()
    gc.set_threshold(200_000, 20, 100)  # or a million replies are walked again and again
    os.environ.clear()
    os.environ.update(environment)
    os.environ.pop("JPY_PARENT_PID", None)
    app = IPKernelApp.instance()
    app.initialize(
        ["-f", connection_file, "--HistoryManager.enabled=False", "--log-level=CRITICAL"]
    )
    os.chdir(workspace)
    sys.path.append(str(workspace))  # for a notebook's own modules
    LISTENERS.append(_noting_in(trace))
    sys.addaudithook(_noting_writes(workspace, trace.with_suffix(".written")))
    try:
        app.start()
    finally:  # multiprocessing flushes these on the way out, when the kernel's are closed
        sys.stdout, sys.stderr = sys.__stdout__, sys.__stderr__


def _noting_in(declared: Path) -> Callable[[Path], None]:
    """Each declared input is digested at once, before it is read."""
    declared.write_bytes(b"")
    digests = Digests()

    @cache
    def note(path: Path) -> None:
        with declared.open("a", encoding="utf-8") as file:
            print(json.dumps([str(path), digests.of(path)]), file=file)

    return note


def _noting_writes(workspace: Path, log: Path) -> Callable[[str, tuple[Any, ...]], None]:
    """Notebooks run side by side, so only this tells whose a file in build/ or figures/ is."""
    descriptor = os.open(log, os.O_WRONLY | os.O_CREAT | os.O_TRUNC)
    folders = {workspace / "build", workspace / "figures"}

    def hook(event: str, arguments: tuple[Any, ...]) -> None:
        is_write = event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR)
        if is_write and folders & set((path := Path(str(arguments[0])).absolute()).parents):
            os.write(descriptor, json.dumps(str(path)).encode() + b"\n")

    return hook
