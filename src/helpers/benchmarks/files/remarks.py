"""What the readers tell the user: how each file was read, and what looks wrong with it."""

import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from helpers.records import Benchmark

_SUBJECT: ContextVar[Benchmark | None] = ContextVar("subject", default=None)


@contextmanager
def remarks_on(benchmark: Benchmark) -> Iterator[None]:
    """Within the block, remarks go to this benchmark's `notes` and `warnings`."""
    token = _SUBJECT.set(benchmark)
    try:
        yield
    finally:
        _SUBJECT.reset(token)


def note(sentence: str) -> None:
    if (benchmark := _SUBJECT.get()) and sentence not in benchmark.notes:
        benchmark.notes.append(sentence)


def warn(sentence: str) -> None:
    if not (benchmark := _SUBJECT.get()):
        warnings.warn(sentence, stacklevel=2)
    elif sentence not in benchmark.warnings:
        benchmark.warnings.append(sentence)


def listing(names: Iterable[str], most: int = 8) -> str:
    every = list(dict.fromkeys(names))
    return ", ".join(every[:most]) + (f" and {len(every) - most} more" if every[most:] else "")


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def roles(headings: dict[str, str]) -> str:
    """Our columns, each with the file's own heading where that differs."""
    return ", ".join(
        name if heading.casefold() == name else f'{name} from "{heading}"'
        for name, heading in headings.items()
    )


def file_names(names: list[str]) -> str:
    return f"{names[0]} and {counted(len(names) - 1, 'more file')}" if names[1:] else names[0]
