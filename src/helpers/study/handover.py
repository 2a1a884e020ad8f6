"""The files in build/ by which one notebook hands its work to the next."""

import json
import pickle
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import fields, replace
from itertools import chain
from pathlib import Path
from typing import IO, Any

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from helpers.errors import UserError
from helpers.records import Benchmark, Reply

_BATCH = 20_000
_FIELDS = [field.name for field in fields(Reply)]
_TYPES = {
    **dict.fromkeys(["repeat", "turn", "input_tokens", "output_tokens"], pa.int64()),
    **dict.fromkeys(["numbered", "published"], pa.bool_()),
    "cost_usd": pa.float64(),
    "options": pa.list_(pa.string()),
}
_SCHEMA = pa.schema([(name, _TYPES.get(name, pa.large_string())) for name in _FIELDS])
_MADE_BY = {"benchmarks.pickle": "01_data", "data.json": "01_data", "imported.parquet": "01_data"}
_MADE_BY |= dict.fromkeys(["replies.parquet", "media.pickle", "models.json"], "02_inference")


def _values_of(column: pa.Array) -> list[Any]:
    # Through numpy, strings and full columns convert several times as fast.
    is_plain = not column.null_count and not pa.types.is_list(column.type)
    return list(column.to_numpy(zero_copy_only=False).tolist() if is_plain else column.to_pylist())


class Handover:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def save_benchmarks(self, benchmarks: Mapping[str, Benchmark]) -> None:
        """Imported replies are kept apart, so that reading the items stays quick."""
        self.save_replies("imported.parquet", [r for b in benchmarks.values() for r in b.published])
        self.save("benchmarks.pickle", {n: replace(b, published=[]) for n, b in benchmarks.items()})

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

    def save_replies(self, name: str, replies: Sequence[Reply], *, then: str | None = None) -> None:
        """Write `replies`, followed by those in the file `then`."""
        slices = (replies[start : start + _BATCH] for start in range(0, len(replies), _BATCH))
        batches = (
            pa.record_batch([[getattr(reply, f) for reply in part] for f in _FIELDS], _SCHEMA)
            for part in slices
        )
        with self._write(name) as file, pq.ParquetWriter(file, _SCHEMA) as writer:
            for batch in chain(batches, self._batches(then) if then else []):
                writer.write_batch(batch)

    def each_reply(self) -> Iterator[Reply]:
        """Every reply in order, a batch in memory at a time."""
        for batch in self._batches("replies.parquet"):
            for values in zip(*map(_values_of, batch.columns), strict=True):
                reply = Reply(*values)
                reply.options = tuple(reply.options)
                yield reply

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
