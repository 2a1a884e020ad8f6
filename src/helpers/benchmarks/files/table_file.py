"""A user's table, in any format, as rows that know their place in the file."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

from helpers.benchmarks.files import limits
from helpers.benchmarks.files.columns import Layout, find_header, plain_name
from helpers.benchmarks.files.encoding import find_encoding
from helpers.benchmarks.files.grids import Grid, delimited
from helpers.benchmarks.files.json_records import Records, json_records
from helpers.benchmarks.files.rows import Row, Source, brief, is_empty
from helpers.benchmarks.files.workbooks import workbook
from helpers.errors import UserError
from helpers.records import LETTERS
from helpers.study import FileEntry
from helpers.workspace import declare_input

if TYPE_CHECKING:
    import pandas as pd

_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_JSON = ("{", "```json", "[", "//", "```")  # the last three may open a heading too
_NO_ROWS = "the file has no rows of data. Save or export it again."
_PACKED = (b"\x1f\x8b", b"\x28\xb5\x2f\xfd", b"\xfd7zXZ", b"7z\xbc\xaf", b"BZh91AY")


def read_rows(path: Path) -> list[Row]:
    """Every row of a table, under the file's own headings."""
    return list(each_row(path))


def each_row(
    path: Path, layout: Layout | None = None, entry: FileEntry | None = None, folder: str = ""
) -> Iterator[Row]:
    """The rows, one in memory at a time. With a `layout`, its columns go by our names.

    The format is told by the content, as files are often named for another.
    """
    entry = entry or FileEntry()
    layout = layout and layout.choosing(entry.columns, entry.ignore)
    head = _opening(path)
    if head.startswith(b"PAR1"):
        source = Source(f"{path.name} row", typed=True)
        rows = _parquet(path, source.classes)
    elif head.startswith(_WORKBOOKS):
        source, rows = workbook(path, entry.sheet, layout)
    else:
        encoding = find_encoding(path, entry.encoding)
        signs = _JSON[:2] if path.suffix.lower() in (".csv", ".tsv") else _JSON
        is_json = head.decode(encoding, "ignore").lstrip().startswith(signs)
        source, rows = (json_records if is_json else delimited)(path, encoding, layout)
    source = replace(source, name=folder + source.name, path=path)
    return (_from_records if source.typed else _from_grid)(source, rows, layout)


def frame_rows(frame: "pd.DataFrame", name: str, layout: Layout, entry: FileEntry) -> Iterator[Row]:
    """A DataFrame's rows, as those of a Parquet file that held it. They count from 1."""

    def plain(value: Any) -> Any:
        value = value.tolist() if hasattr(value, "tolist") else value
        if isinstance(value, dict):
            return {key: plain(inner) for key, inner in value.items()}
        return list(map(plain, value)) if isinstance(value, list | tuple) else value

    if any(frame.index.names) and not {*frame.index.names} & {*frame.columns}:
        frame = frame.reset_index()
    if len(twice := frame.columns[frame.columns.duplicated()]):
        raise UserError(f'{name}: two columns are named "{twice[0]}". Rename or remove one.')
    filled = frame.astype(object).where(frame.notna(), None).rename(columns=str)
    records = map(plain, filled.to_dict("records"))
    layout = layout.choosing(entry.columns, entry.ignore)
    return _from_records(Source(f"{name} row", typed=True), enumerate(records, 1), layout)


def _opening(path: Path) -> bytes:
    declare_input(path)
    if not path.is_file():
        cause = "this is not a file" if path.exists() else "the file does not exist"
        raise UserError(
            f"{path}: {cause}. Name a CSV, TSV, JSON, JSON Lines, xlsx or Parquet file."
        )
    limits.check(path.stat().st_size, limits.FILE_BYTES, "bytes", path.name, "Split it.")
    with path.open("rb") as file:
        head = file.read(4096)
    if head.startswith(_PACKED):
        raise UserError(f"{path.name}: the file is compressed. Unpack it first.")
    if head.startswith(b"version https://git-lfs"):
        raise UserError(f"{path.name}: this is only a Git LFS pointer. Run `git lfs pull`.")
    return head


def _parquet(path: Path, classes: dict[str, list[str]]) -> Records:
    """`classes` is filled with the names that Hugging Face keeps in the schema."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    with path.open("rb") as file:
        try:
            table = pq.ParquetFile(file)
            _check_extent(path.name, table.metadata.num_rows, len(table.schema_arrow.names))
            about = json.loads((table.schema_arrow.metadata or {}).get(b"huggingface", "{}"))
            for name, feature in about.get("info", {}).get("features", {}).items():
                if isinstance(feature, dict) and feature.get("_type") == "ClassLabel":
                    classes[name] = list(map(str, feature.get("names") or ()))
            batches = table.iter_batches(10_000, use_threads=False)
            yield from enumerate(chain.from_iterable(batch.to_pylist() for batch in batches), 1)
        except (pa.ArrowException, OSError, ValueError) as error:
            raise UserError(
                f"{path.name}: not a readable Parquet file ({brief(str(error))}). Save it again."
            ) from None


def _check_extent(place: str, rows: int, columns: int) -> None:
    limits.check(rows, limits.ROWS, "rows", place, "Split the file.")
    limits.check(columns, limits.COLUMNS, "columns", place, "Remove some.")


def _from_grid(source: Source, grid: Grid, layout: Layout | None) -> Iterator[Row]:
    filled = ((number, cells) for number, cells in grid if not all(map(is_empty, cells)))
    opening = list(islice(filled, limits.ROWS_ABOVE_HEADER + 1))
    if not opening:
        raise source.problem(_NO_ROWS)
    if layout and (assumed := _assumed_header([cells for _, cells in opening], layout)):
        opening.insert(0, (0, assumed))
    at, _ = (0, 0) if opening[0][0] == 0 else find_header([cells for _, cells in opening], layout)
    header, titles = Row(source, opening[at][0], {}), opening[at][1]
    headings = [header.as_text(cell, "").strip() for cell in titles]
    while not headings[-1]:
        headings.pop()
    _check_extent(header.place, 0, len(headings))
    names = layout.names(headings, header.place) if layout else headings
    if layout:
        layout.require(names, headings, header.place)
    if twice := [name for name in names if name and names.count(name) > 1]:
        raise header.problem(f'two columns are named "{twice[0]}". Rename or remove one.')
    source.headings.update(zip(names, headings, strict=True))
    # Columns left of the first heading hold a saved index; those between headings hold nothing.
    first = next(at for at, name in enumerate(names) if name)
    gaps = [at for at in range(first, len(names)) if not names[at]]
    width, found = len(names), False
    for number, cells in chain(opening[at + 1 :], filled):
        if cells == titles:  # files that were joined
            continue
        row = Row(source, number, dict(zip(names, cells)))  # noqa: B905 (`strict=` is slow)
        if gaps or len(cells) > width or number > limits.ROWS:
            _check_extent(row.place, number, 0)
            spare = [*(cells[at] for at in gaps if at < len(cells)), *cells[width:]]
            if stray := [cell for cell in spare if not is_empty(cell)]:
                raise row.problem(
                    f'"{brief(str(stray[0]))}" stands under no heading. Name its column, or put '
                    'the cell before it in "quotes" if that holds the separator.'
                )
        found = True
        yield row
    if not found:
        raise source.problem(_NO_ROWS)


def _assumed_header(rows: list[list[Any]], layout: Layout) -> list[str]:
    """MMLU's files have none: each row is a question, its options and the letter of its key."""
    letters = tuple(LETTERS[: len(rows[0]) - 2])
    is_such = all(len(cells) == len(letters) + 2 and cells[-1] in letters for cells in rows)
    if "options" in layout.synonyms and len(letters) > 1 and is_such and layout.fit(rows[0]) < 3:
        return ["question", *letters, "answer"]
    return []


def _from_records(source: Source, records: Records, layout: Layout | None) -> Iterator[Row]:
    if layout and (inner := [name for name in layout.chosen.values() if "." in name]):
        records = ((number, _with_inner(record, inner)) for number, record in records)
    opening = list(islice(records, 1000))
    if not opening:
        raise source.problem(_NO_ROWS)
    keys = list(dict.fromkeys(k for _, r in opening if isinstance(r, dict) for k in map(str, r)))
    _check_extent(source.title, 0, len(keys))
    headings = keys
    if layout and "response" not in layout.synonyms:
        # Items may have "answer": null beside "label". A null response is no such placeholder.
        used = {k for _, r in opening if isinstance(r, dict) for k, v in r.items() if v is not None}
        headings = [key if key in used else "" for key in keys]
    names = dict(zip(keys, layout.names(headings, source.title) if layout else keys, strict=True))
    names = {key: name or f"unnamed_{key}" for key, name in names.items()}
    if layout and keys:
        layout.require(list(names.values()), keys, source.title)
    source.headings.update((name, key) for key, name in names.items())
    source.classes.update({names.get(key, key): c for key, c in source.classes.items()})
    as_they_are = all(key == name for key, name in names.items())
    for number, record in chain(opening, records):
        row = Row(source, number, record)
        if type(record) is not dict:
            raise row.problem('this is not a record. Write each as {"id": ..., ...}.')
        if number > limits.ROWS:
            _check_extent(row.place, number, 0)
        if layout and not (as_they_are and record.keys() <= names.keys()):
            row.values = {names.get(k) or plain_name(k): value for k, value in record.items()}
        yield row


def _with_inner(record: Any, paths: list[str]) -> Any:
    """`columns` may name a field within another, as in result.text or choices.0.text."""
    for path in paths if isinstance(record, dict) else ():
        value = record
        for step in path.split("."):
            value = dict(enumerate(value)) if isinstance(value, list) else value
            key = int(step) if re.fullmatch(r"[0-9]+", step) else step
            value = value.get(step, value.get(key)) if isinstance(value, dict) else None
        if value is not None:
            record.setdefault(path, value)
    return record
