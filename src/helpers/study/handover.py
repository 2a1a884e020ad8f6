"""The files in build/ by which one notebook hands its work to the next."""

import json
import os
import pickle
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import fields, replace
from functools import lru_cache
from itertools import repeat
from operator import attrgetter
from pathlib import Path
from typing import IO, Any, cast

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from helpers.errors import UserError
from helpers.records import Benchmark, Item, Reply

_BATCH = 20_000
_FIELDS = [field.name for field in fields(Reply)]
_TYPES: dict[Any, Any] = {int: pa.int64(), bool: pa.bool_(), float: pa.float64()}
_TYPES |= {kind | None: arrow for kind, arrow in _TYPES.items()}
_TYPES |= {tuple[str, ...]: pa.list_(pa.string())}
_SCHEMA = pa.schema([(f.name, _TYPES.get(f.type, pa.large_string())) for f in fields(Reply)])
_MADE_BY = {"benchmarks.pickle": "01_data", "data.json": "01_data", "imported.parquet": "01_data"}
_MADE_BY |= dict.fromkeys(["replies.parquet", "media.pickle", "models.json"], "02_inference")


def _values_of(column: pa.Array) -> Iterable[Any]:
    """Most columns hold one value throughout. The rest convert fastest through numpy."""
    if column.null_count == len(column):
        return repeat(None, len(column))
    if pa.types.is_list(column.type):
        return map(tuple, column.to_pylist()) if len(column.values) else repeat((), len(column))
    if column.slice(1).equals(column.slice(0, len(column) - 1)):
        return repeat(column[0].as_py(), len(column))
    return list(column.to_pylist() if column.null_count else column.to_numpy(False).tolist())


_asked_for: set[tuple[str, int, int]] = set()


@lru_cache(maxsize=1)
def _kept_scores(path: str, *version: int) -> pd.DataFrame:
    """For a notebook that asks again. One that asks once should not have to hold them."""
    return pd.read_parquet(path)


class _ItemColumns:
    """Pickles items field by field, which every notebook reads back several times as fast."""

    def __init__(self, items: Sequence[Item]) -> None:
        self._columns = {f.name: list(map(attrgetter(f.name), items)) for f in fields(Item)}

    def __reduce__(self) -> tuple[Any, ...]:
        return _items_from, (self._columns,)


def _items_from(columns: dict[str, list[Any]]) -> list[Item]:
    items = [object.__new__(Item) for _ in columns["id"]]
    for name, values in columns.items():
        deque(map(getattr(Item, name).__set__, items, values), maxlen=0)
    return items


class Handover:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def save_benchmarks(self, benchmarks: Mapping[str, Benchmark]) -> None:
        """Imported replies are kept apart, so that reading the items stays quick."""
        self.save_replies("imported.parquet", [r for b in benchmarks.values() for r in b.published])
        packed = {
            name: replace(benchmark, published=[], items=cast(Any, _ItemColumns(benchmark.items)))
            for name, benchmark in benchmarks.items()
        }
        self.save("benchmarks.pickle", packed)

    def save(self, name: str, content: Any) -> None:
        with self._write(name) as file:
            if name.endswith(".parquet"):
                content.to_parquet(file)
            elif name.endswith(".json"):
                file.write(json.dumps(content).encode())
            else:
                pickle.dump(content, file)

    def load(self, name: str, columns: Sequence[str] | None = None) -> Any:
        with self._read(name) as file:
            if name == "scores.parquet" and not columns:
                stat = os.fstat(file.fileno())
                if (version := (file.name, stat.st_ctime_ns, stat.st_size)) in _asked_for:
                    return _kept_scores(*version).copy(deep=False)
                _asked_for.add(version)
            if name.endswith(".parquet"):
                return pd.read_parquet(file, columns=columns and list(columns))
            return json.load(file) if name.endswith(".json") else pickle.load(file)

    def save_replies(self, name: str, replies: Sequence[Reply], *, then: str | None = None) -> None:
        with self.saving_replies(name, then=then) as save:
            save(replies)

    @contextmanager
    def saving_replies(
        self, name: str, *, then: str | None = None
    ) -> Iterator[Callable[[Sequence[Reply]], None]]:
        """A function that writes replies as they come. Those in the file `then` follow them."""

        def save(replies: Sequence[Reply]) -> None:
            for start in range(0, len(replies), _BATCH):
                columns = zip(
                    *map(attrgetter(*_FIELDS), replies[start : start + _BATCH]), strict=True
                )
                writer.write_batch(pa.record_batch(list(columns), _SCHEMA))

        with self._write(name) as file, pq.ParquetWriter(file, _SCHEMA) as writer:
            yield save
            for batch in self._batches(then) if then else []:
                writer.write_batch(batch)

    def each_reply(self) -> Iterator[Reply]:
        """Every reply in order, a batch in memory at a time."""
        for batch in self._batches("replies.parquet"):
            yield from map(Reply, *map(_values_of, batch.columns))

    def _batches(self, name: str) -> Iterator[pa.RecordBatch]:
        with self._read(name) as file:
            yield from pq.ParquetFile(file).iter_batches(_BATCH)

    def _write(self, name: str) -> IO[bytes]:
        self.folder.mkdir(parents=True, exist_ok=True)
        return (self.folder / name).open("wb")

    def _read(self, name: str) -> IO[bytes]:
        try:
            return (self.folder / name).open("rb")
        except FileNotFoundError:
            raise UserError(
                f"{self.folder / name} has not been made yet. Run `make paper` or "
                f"`reasonbook paper` for this study, or the notebooks up to "
                f"{_MADE_BY.get(name, '03_scoring')}."
            ) from None
