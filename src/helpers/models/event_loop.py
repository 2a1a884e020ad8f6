"""Running a coroutine from plain code, in a notebook too."""

import asyncio
from collections.abc import Coroutine
from concurrent.futures import ThreadPoolExecutor, wait
from typing import Any

WIND_DOWN_SECONDS = 5


def run_in_thread(work: Coroutine[Any, Any, None]) -> None:
    """A kernel already runs an event loop, so ours gets a thread. Ctrl-C cancels the work."""
    loop = asyncio.new_event_loop()
    task = loop.create_task(work)
    ended = ThreadPoolExecutor(1).submit(loop.run_until_complete, task)
    try:
        while not wait([ended], timeout=0.2).done:  # an endless wait is deaf to Ctrl-C on Windows
            pass
    finally:
        loop.call_soon_threadsafe(task.cancel)
        if wait([ended], timeout=WIND_DOWN_SECONDS).done:
            loop.close()
    ended.result()
