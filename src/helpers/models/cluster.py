"""Inference and media work on a dask.distributed cluster. Needs the "cluster" extra.

Only the work goes to the workers. The store, the budget and the pace of calls stay in this
process, so a task that dask runs again after a worker's death is still stored once.
"""

import asyncio
import logging
import sys
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager
from itertools import islice
from typing import Any

from distributed import Client, KilledWorker, as_completed

from helpers.errors import UserError
from helpers.models import cluster_worker
from helpers.models.calls import Call, Completion, Deliver
from helpers.records import Media
from helpers.study.model_spec import ModelSpec
from helpers.study.run_context import dotenv_folders

CONNECT_SECONDS = 10
TASKS_AHEAD = 512
MEDIA_A_TASK = 16


class Cluster:
    def __init__(self, address: str) -> None:
        self._address = address
        logging.getLogger("distributed").setLevel(logging.CRITICAL)
        try:
            self._client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError, TypeError) as error:
            raise UserError(
                f"The dask scheduler at {address} cannot be reached ({error}). Start it, or remove "
                "`scheduler` from the study."
            ) from None
        if not self._client.nthreads():
            print(f"Waiting for a worker to join {address}", file=sys.stderr)

    def prepare(self, media: Sequence[Media]) -> None:
        for _ in self.each(cluster_worker.prepare, _chunks(media, MEDIA_A_TASK)):
            pass

    def each(self, task: Callable[..., Any], chunks: Iterable[Any], *before: Any) -> Iterator[Any]:
        """The result of `task(*before, chunk)` for each chunk, in the order in which they end."""
        futures = (self.submit(task, *before, chunk) for chunk in chunks)
        running = as_completed(list(islice(futures, TASKS_AHEAD)), loop=self._client.loop)
        try:
            for future in running:
                result = self.result(future)
                future.release()
                running.update(list(islice(futures, 1)))
                yield result
        finally:
            running.clear()

    def submit(self, task: Callable[..., Any], *arguments: Any) -> Any:
        # Wrapped, or dask would search every message and tuple for tasks of its own.
        name = cluster_worker.task_name(task)
        with self.explaining():
            return self._client.submit(cluster_worker.Task(task, arguments), key=name)

    def result(self, future: Any) -> Any:
        with self.explaining():  # here, before asyncio takes dask's cancellation for its own
            return future.result()

    @contextmanager
    def explaining(self) -> Iterator[None]:
        try:
            yield
        except KilledWorker:
            raise UserError(
                "One task has outlived several dask workers, most often for lack of memory. Stored "
                "replies are safe. See the workers' logs, or lower batch_size."
            ) from None
        except (CancelledError, ConnectionError):
            raise UserError(
                f"The dask scheduler at {self._address} has gone. Stored replies are safe; "
                "start it and run again."
            ) from None

    def close(self) -> None:
        self._client.close(timeout=CONNECT_SECONDS)


class ClusterEngine:
    """A local model, loaded once on each worker, which takes a batch at a time."""

    def __init__(self, cluster: Cluster, spec: ModelSpec) -> None:
        self._cluster, self._spec = cluster, spec

    def complete(self, calls: Sequence[tuple[str, Call]], deliver: Deliver) -> None:
        batches = _chunks(calls, self._spec.batch_size)
        for results in self._cluster.each(cluster_worker.answer, batches, self._spec):
            for key, completion in results:
                deliver(key, completion)


class ClusterSender:
    """Each attempt at an endpoint is a task. Workers find the key themselves."""

    def __init__(self, cluster: Cluster, spec: ModelSpec) -> None:
        self._cluster, self._spec, self._folders = cluster, spec, dotenv_folders()

    async def send(self, call: Call, refused: Collection[str]) -> Completion | Any:
        loop, ended = asyncio.get_running_loop(), asyncio.Event()
        future = self._cluster.submit(cluster_worker.send, self._spec, self._folders, call, refused)
        future.add_done_callback(lambda _: loop.is_closed() or loop.call_soon_threadsafe(ended.set))
        try:
            await ended.wait()
            return await asyncio.to_thread(self._cluster.result, future)
        finally:
            future.release()

    async def close(self) -> None:
        """The connection belongs to the runner."""


def _chunks(entries: Sequence[Any], size: int) -> Iterator[Sequence[Any]]:
    return (entries[start : start + size] for start in range(0, len(entries), size))
