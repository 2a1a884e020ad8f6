"""What the readers tell the user: how each file was read, what looks wrong, and the remedy."""

import shlex
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from helpers.records import Benchmark
from helpers.study import FileEntry

_YAML = {"columns": "{{{}}}", "ignore": "[{}]", "labels": "[{}]"}
_READING: ContextVar[tuple[Benchmark | None, str]] = ContextVar("reading", default=(None, ""))
AS_FLAGS = ContextVar("as_flags", default=False)  # the user has a command line, and no study


@contextmanager
def remarks_on(benchmark: Benchmark, file: str = "responses") -> Iterator[None]:
    """Within the block, remarks are about this file, and go to the benchmark's own."""
    token = _READING.set((benchmark, file))
    try:
        yield
    finally:
        _READING.reset(token)


def setting(key: str, *values: object, **pairs: str) -> str:
    """A remedy as this user would write it: as a key of a study, or as flags."""
    if not AS_FLAGS.get():
        value = ", ".join([*map(str, values), *map(": ".join, pairs.items())])
        return f"`{key}: {_YAML.get(key, '{}').format(value)}`" if value else f"`{key}:`"
    words = [shlex.quote(str(word)) for word in [*values, *map("=".join, pairs.items())]]
    if key not in FileEntry.model_fields:
        return " ".join([f"--{key.replace('_', '-')}", *words])
    flag = f"--{_READING.get()[1]}-{key.removesuffix('s')}"  # which takes one value at a time
    return " ".join(f"{flag} {word}" for word in words) or flag


def note(sentence: str) -> None:
    if (benchmark := _READING.get()[0]) and sentence not in benchmark.notes:
        benchmark.notes.append(sentence)


def warn(sentence: str) -> None:
    if not (benchmark := _READING.get()[0]):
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
