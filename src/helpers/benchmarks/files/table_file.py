"""A user's table, in any format, as rows that know their place in the file."""

from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any

from helpers.benchmarks.files import limits
from helpers.benchmarks.files.columns import Layout, find_header, plain_name
from helpers.benchmarks.files.encoding import find_encoding
from helpers.benchmarks.files.grids import Grid, delimited, workbook
from helpers.benchmarks.files.json_records import Records, json_records
from helpers.benchmarks.files.rows import Row, Source, brief
from helpers.errors import UserError
from helpers.study import FileEntry
from helpers.workspace import declare_input

__all__ = ["Row", "each_row", "read_rows"]

_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_PACKED = (b"\x1f\x8b", b"\x28\xb5\x2f\xfd", b"\xfd7zXZ", b"7z\xbc\xaf", b"BZh91AY")


def read_rows(path: Path) -> list[Row]:
    """Every row of a table, under the file's own headings."""
    return list(each_row(path))


def each_row(
    path: Path, layout: Layout | None = None, entry: FileEntry | None = None
) -> Iterator[Row]:
    """The rows, one in memory at a time. With a `layout`, its columns go by our names.

    The format is told by the content, as files are often named for another.
    """
    entry = entry or FileEntry()
    layout = layout and layout.choosing(entry.columns)
    head = _opening(path)
    if head.startswith(b"PAR1"):
        return _from_records(Source(f"{path.name} row", True), _parquet(path), layout, path)
    if head.startswith(_WORKBOOKS):
        return _from_grid(*workbook(path, entry.sheet, layout), layout, path)
    encoding = find_encoding(path, entry.encoding)
    text = head.decode(encoding, "ignore").lstrip()
    if text.startswith(("{", "```json")) or (
        text.startswith(("[", "//", "```")) and path.suffix.lower() not in (".csv", ".tsv")
    ):
        return _from_records(*json_records(path, encoding, layout), layout, path)
    return _from_grid(*delimited(path, encoding, layout), layout, path)


def _opening(path: Path) -> bytes:
    declare_input(path)
    if not path.is_file():
        cause = "this is not a file" if path.exists() else "the file does not exist"
        raise UserError(
            f"{path}: {cause}. Name a CSV, TSV, JSON, JSON Lines, xlsx or Parquet file."
        )
    if path.stat().st_size > limits.FILE_BYTES:
        raise UserError(f"{path.name}: over the limit of {limits.FILE_BYTES:,} bytes. Split it.")
    with path.open("rb") as file:
        head = file.read(4096)
    if head.startswith(_PACKED):
        raise UserError(f"{path.name}: the file is compressed. Unpack it first.")
    if head.startswith(b"version https://git-lfs"):
        raise UserError(f"{path.name}: this is only a Git LFS pointer. Run `git lfs pull`.")
    return head


def _parquet(path: Path) -> Records:
    import pyarrow as pa
    import pyarrow.parquet as pq

    with path.open("rb") as file:
        try:
            table = pq.ParquetFile(file)
            _check_extent(path.name, table.metadata.num_rows, len(table.schema_arrow.names))
            batches = table.iter_batches(10_000, use_threads=False)
            yield from enumerate(chain.from_iterable(batch.to_pylist() for batch in batches), 1)
        except (pa.ArrowException, OSError, ValueError) as error:
            raise UserError(
                f"{path.name}: not a readable Parquet file ({brief(str(error))}). Save it again."
            ) from None


def _check_extent(place: str, rows: int, columns: int) -> None:
    if rows > limits.ROWS:
        raise UserError(f"{place}: over the limit of {limits.ROWS:,} rows. Split the file.")
    if columns > limits.COLUMNS:
        raise UserError(f"{place}: over the limit of {limits.COLUMNS:,} columns. Remove some.")


def _no_rows(path: Path) -> UserError:
    return UserError(f"{path.name}: the file has no rows of data. Save or export it again.")


def _from_grid(source: Source, grid: Grid, layout: Layout | None, path: Path) -> Iterator[Row]:
    filled = (
        (number, cells)
        for number, cells in grid
        if (cells and str(cells[0]).strip()) or any(map(_is_filled, cells))
    )
    opening = list(islice(filled, limits.ROWS_ABOVE_HEADER + 1))
    if not opening:
        raise _no_rows(path)
    at, _ = find_header([cells for _, cells in opening], layout)
    header = Row(source, opening[at][0], {})
    titles = opening[at][1]
    headings = [header.as_text(cell, "").strip() for cell in titles]
    while not headings[-1]:
        headings.pop()
    _check_extent(header.place, 0, len(headings))
    names = layout.names(headings, header.place) if layout else headings
    if layout:
        layout.require(names, headings, header.place)
    if twice := [name for name in names if name and names.count(name) > 1]:
        raise header.problem(f'two columns are named "{twice[0]}". Rename or remove one.')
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
            if stray := [cell for cell in spare if _is_filled(cell)]:
                raise row.problem(
                    f'"{brief(str(stray[0]))}" stands under no heading. Name its column, or put '
                    'the cell before it in "quotes" if that holds the separator.'
                )
        found = True
        yield row
    if not found:
        raise _no_rows(path)


def _is_filled(cell: Any) -> bool:
    return cell != "" and not (type(cell) is str and cell.isspace())


def _from_records(
    source: Source, records: Records, layout: Layout | None, path: Path
) -> Iterator[Row]:
    opening = list(islice(records, 1000))
    if not opening:
        raise _no_rows(path)
    keys = list(dict.fromkeys(k for _, r in opening if isinstance(r, dict) for k in map(str, r)))
    _check_extent(path.name, 0, len(keys))
    headings = keys
    if layout and "response" not in layout.synonyms:
        # Items may have "answer": null beside "label". A null response is no such placeholder.
        used = {k for _, r in opening if isinstance(r, dict) for k, v in r.items() if v is not None}
        headings = [key if key in used else "" for key in keys]
    names = dict(zip(keys, layout.names(headings, path.name) if layout else keys, strict=True))
    names = {key: name or f"unnamed_{key}" for key, name in names.items()}
    if layout and keys:
        layout.require(list(names.values()), keys, path.name)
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
