"""Notebooks that run side by side, a core each."""

import os
from collections.abc import Callable, Collection
from concurrent.futures import Future, ThreadPoolExecutor, wait
from pathlib import Path
from threading import Semaphore

SIDE_BY_SIDE = min(4, os.cpu_count() or 1)
_LOOK_AGAIN_SECONDS = 0.05


class Schedule(ThreadPoolExecutor):
    """Waiting raises any notebook's failure. Leaving a `with` lets those under way finish."""

    def __init__(self, notebooks: int) -> None:
        super().__init__(notebooks or 1)
        self._started: dict[Path, Future[None]] = {}
        self._cores = Semaphore(SIDE_BY_SIDE)

    def start(
        self,
        notebook: Path,
        run: Callable[[], None],
        record: Callable[[], None],
        after: Collection[Path],
    ) -> None:
        """`run` when a core is free, and `record` once those that it comes `after` are recorded."""
        earlier = [self._started[other] for other in after if other in self._started]

        def work() -> None:
            try:
                run()
            finally:
                self._cores.release()
            for future in earlier:
                future.result()
            record()

        self._cores.acquire()
        self._raise_any_failure()
        self._started[notebook] = self.submit(work)

    def wait_for(
        self, notebooks: Collection[Path], or_until: Callable[[Path], bool] = lambda _: False
    ) -> None:
        for notebook in filter(self._started.get, notebooks):
            while not (or_until(notebook) or self._started[notebook].done()):
                wait([self._started[notebook]], _LOOK_AGAIN_SECONDS)
        self._raise_any_failure()

    def _raise_any_failure(self) -> None:
        for future in filter(Future.done, self._started.values()):
            future.result()
