"""The files in build/ by which one notebook hands its work to the next."""

import json
import os
import pickle
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import fields, replace
from functools import lru_cache
from itertools import repeat
from operator import attrgetter
from pathlib import Path
from typing import IO, Any, cast

import numpy as np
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


def _column(values: tuple[Any, ...], kind: pa.DataType) -> pa.Array:
    if values[0] == values[-1] and values.count(values[0]) == len(values):
        return pa.repeat(pa.scalar(values[0], kind), len(values))
    return pa.array(values, kind)


@lru_cache(maxsize=1)
def _categorical(path: str, *signature: int) -> pd.DataFrame:
    """Text as sorted categories: a fifth of the memory, and grouped several times as fast."""
    schema = pq.read_schema(path)
    texts = [field.name for field in schema if field.type in (pa.string(), pa.large_string())]
    file, columns = pq.ParquetFile(path, read_dictionary=texts), {}
    for name in schema.empty_table().to_pandas():  # one at a time, which halves the peak
        column = file.read([name], use_threads=False)[0].to_pandas()
        if name in texts:
            order = column.cat.categories.argsort()
            codes = np.append(order.argsort(), -1)[column.cat.codes]  # a missing value stays -1
            column = pd.Categorical.from_codes(codes, column.cat.categories[order], validate=False)
        columns[name] = column
    pa.default_memory_pool().release_unused()
    return pd.DataFrame(columns, copy=False).set_axis(pd.read_parquet(path, columns=[]).index)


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
            if name.endswith(".parquet"):
                return pd.read_parquet(file, columns=columns and list(columns))
            return json.load(file) if name.endswith(".json") else pickle.load(file)

    def categorical_scores(self) -> pd.DataFrame:
        """The file is read once, however often it is asked for."""
        name = "scores.parquet"
        return _categorical(str(self.folder / name), *self.signature(name)).copy(deep=False)

    def signature(self, name: str) -> list[int]:
        """It differs once the file has been written again."""
        with self._read(name) as file:
            stat = os.fstat(file.fileno())
        return [stat.st_ctime_ns, stat.st_size]

    def some_replies(self, rows: Sequence[int], columns: Sequence[str] | None) -> pd.DataFrame:
        """Only the parts of the file that hold these rows are read."""
        with self._read("replies.parquet") as file:
            parts, start = pq.ParquetFile(file), 0
            found = [parts.read_row_groups([], columns).to_pandas()]
            for part in range(parts.num_row_groups):
                span = range(start, start := start + parts.metadata.row_group(part).num_rows)
                if wanted := [row for row in set(rows) if row in span]:
                    frame = parts.read_row_group(part, columns).to_pandas().set_axis(span)
                    found.append(frame.loc[wanted])
        return pd.DataFrame(pd.concat(found).loc[list(rows)])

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
                rows = map(attrgetter(*_FIELDS), replies[start : start + _BATCH])
                columns = list(map(_column, zip(*rows, strict=True), _SCHEMA.types))
                written.append(behind.submit(writer.write_batch, pa.record_batch(columns, _SCHEMA)))

        written: list[Future[None]] = []
        with self._write(name) as file, pq.ParquetWriter(file, _SCHEMA) as writer:
            with ThreadPoolExecutor(1) as behind:  # compresses while the next batch is made
                yield save
            for future in written:
                future.result()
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
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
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
