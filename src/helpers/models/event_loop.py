"""Running a coroutine from plain code, in a notebook too."""

import asyncio
import threading
from collections.abc import Coroutine
from concurrent.futures import Future, wait
from contextlib import suppress
from typing import Any

WIND_DOWN_SECONDS = 5


def run_in_thread(work: Coroutine[Any, Any, None]) -> None:
    """A kernel already runs an event loop, so ours gets a thread. Ctrl-C cancels the work."""
    started: Future[asyncio.Task[Any]] = Future()
    ended: Future[None] = Future()

    async def main() -> None:
        started.set_result(task := asyncio.create_task(work))
        await task

    def run() -> None:
        try:
            ended.set_result(asyncio.run(main()))
        except BaseException as error:
            ended.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    try:
        while not wait([ended], timeout=0.2).done:  # an endless wait is deaf to Ctrl-C on Windows
            pass
    except BaseException:
        task = started.result()
        with suppress(RuntimeError):  # the loop has just closed
            task.get_loop().call_soon_threadsafe(task.cancel)
        wait([ended], timeout=WIND_DOWN_SECONDS)
        raise
    ended.result()
