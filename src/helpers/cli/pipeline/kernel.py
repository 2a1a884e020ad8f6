"""A Jupyter kernel of this very Python, whatever kernels the user has installed."""

import multiprocessing
import os
import sys
import threading
from pathlib import Path

from helpers.cli.pipeline.tracing import watcher


def serve(connection_file: str, trace: Path, workspace: Path, environment: dict[str, str]) -> None:
    from ipykernel.kernelapp import IPKernelApp
    from tqdm import tqdm

    tqdm.set_lock(threading.RLock())  # its own is a semaphore, which a killed kernel would leak
    if hasattr(os, "setsid"):
        os.setsid()  # Ctrl-C is for the command, which ends its kernels by ending
    threading.Thread(target=_end_with_parent, daemon=True).start()
    os.environ.clear()
    os.environ.update(environment)
    os.environ.pop("JPY_PARENT_PID", None)
    app = IPKernelApp.instance()
    app.initialize(
        ["-f", connection_file, "--HistoryManager.enabled=False", "--log-level=CRITICAL"]
    )
    os.chdir(workspace)
    sys.addaudithook(watcher(trace, workspace))
    app.start()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
