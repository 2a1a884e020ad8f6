"""Starting kernels by forking, which spares each notebook seconds of imports."""

import multiprocessing
import os
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from multiprocessing import forkserver
from pathlib import Path
from typing import Any, cast

from jupyter_client.kernelspec import KernelSpec
from jupyter_client.manager import AsyncKernelManager
from jupyter_client.provisioning.local_provisioner import LocalProvisioner

from helpers.cli.pipeline.kernel import serve

# Forking is safe only on Linux; elsewhere each kernel starts afresh.
_CONTEXT: Any = multiprocessing.get_context("forkserver" if sys.platform == "linux" else "spawn")
_CONTEXT.set_forkserver_preload(["helpers.cli.pipeline.preload"])
_starting = threading.Lock()


@contextmanager
def _kernel_environment() -> Iterator[dict[str, str]]:
    """For starting a process. It gives the variables that the kernel is to go on with."""
    with _starting:
        os.environ["PYTHONHASHSEED"] = "0"  # so that the same work gives the same bytes
        os.environ["PYDEVD_DISABLE_FILE_VALIDATION"] = "1"
        environment = dict(os.environ)
        os.environ["PYTHONSAFEPATH"] = "1"  # or a helpers.py here would hide ours
        try:
            yield environment
        finally:
            del os.environ["PYTHONSAFEPATH"]


def warm_up() -> None:
    """Begin loading what kernels are forked with, without waiting for it."""
    if _CONTEXT.get_start_method() == "forkserver":
        with _kernel_environment():
            forkserver.ensure_running()


class _AsPopen:
    """A process, with the methods by which Jupyter handles one."""

    stdin = stdout = stderr = None

    def __init__(self, process: Any) -> None:
        self._process = process
        self.kill, self.terminate = process.kill, process.terminate

    def poll(self) -> int | None:
        code: int | None = self._process.exitcode
        return code

    def wait(self) -> int | None:
        self._process.join()
        return self.poll()

    def send_signal(self, number: int) -> None:
        if self.poll() is None:
            os.kill(self._process.pid, number)


def kernel_manager(trace: Path, workspace: Path) -> type[AsyncKernelManager]:
    """For a kernel that runs in `workspace` and notes its declared inputs in `trace`."""
    specification = KernelSpec(argv=["{connection_file}"], language="python", display_name="Python")

    class Provisioner(LocalProvisioner):
        async def launch_kernel(self, cmd: list[str], **_: Any) -> Any:
            with _kernel_environment() as environment:
                process = _CONTEXT.Process(
                    target=serve, args=(cmd[0], trace, workspace, environment)
                )
                process.start()
            self.process, self.pid = cast(Any, _AsPopen(process)), process.pid
            return self.connection_info

    class Manager(AsyncKernelManager):
        @property
        def kernel_spec(self) -> KernelSpec:
            return specification

        def __init__(self, **options: Any) -> None:
            super().__init__(**options)
            self.provisioner = Provisioner(kernel_spec=specification, parent=self)

    return Manager
