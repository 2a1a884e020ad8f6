"""The progress bar."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from tqdm import tqdm


class Progress:
    """One bar at a time: all that is asked while it shows counts towards it."""

    def __init__(self) -> None:
        self._bar: tqdm[Any] | None = None

    @contextmanager
    def showing(self, description: str, total: int) -> Iterator[None]:
        if self._bar is not None or not total:
            yield
            return
        style = {"unit": "call", "mininterval": 1, "smoothing": 0.02, "ncols": 100}
        with tqdm(desc=description, total=total, file=_Terminal(), **style) as self._bar:
            try:
                yield
            finally:
                self._bar = None

    def count(self, *, done: int = 0, more: int = 0) -> None:
        if self._bar is not None:
            self._bar.total += more
            self._bar.update(done)

    def say(self, sentence: str) -> None:
        _Terminal().write("\n" * (self._bar is not None) + sentence + "\n")


class _Terminal:
    """Standard error, whose loss must not end a paid run. tqdm would hang on its own lock."""

    encoding = sys.stderr.encoding

    def write(self, text: str) -> None:
        with suppress(OSError):
            sys.stderr.write(text)
            sys.stderr.flush()
