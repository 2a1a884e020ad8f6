"""Noticing that a public source which was missing can be had again."""

from collections.abc import Collection
from pathlib import Path
from queue import Empty, SimpleQueue
from threading import Thread
from time import monotonic

SECONDS = 1.0


def any_is_back(locations: Collection[str]) -> bool:
    urls = {place for place in locations if place.startswith(("http://", "https://"))}
    if any(Path(place).is_file() for place in set(locations) - urls):
        return True
    answers: SimpleQueue[bool] = SimpleQueue()
    for url in urls:  # daemons, since a name lookup heeds no timeout
        Thread(target=lambda url=url: answers.put(_answers(url)), daemon=True).start()
    deadline = monotonic() + SECONDS
    try:
        return any(answers.get(timeout=max(0, deadline - monotonic())) for _ in urls)
    except Empty:
        return False


def _answers(url: str) -> bool:
    from urllib.request import Request, urlopen

    try:
        with urlopen(Request(url, method="HEAD"), timeout=SECONDS):
            return True
    except Exception:  # however it fails, the source is still missing
        return False
