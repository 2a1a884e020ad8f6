"""Delimited text, as numbered rows of cells."""

import csv
import io
import re
from collections.abc import Iterator
from functools import partial
from itertools import islice
from pathlib import Path
from typing import IO, Any

from helpers.benchmarks.files import limits
from helpers.benchmarks.files.columns import Layout, find_header
from helpers.benchmarks.files.rows import Source
from helpers.errors import UserError

Grid = Iterator[tuple[int, list[Any]]]

FENCE = re.compile(r"\s*```\w*\s*")  # around text that was copied from a chat


def lines_of(file: IO[str], name: str) -> Iterator[str]:
    for number, line in enumerate(iter(partial(file.readline, limits.LINE_BYTES), ""), 1):
        if len(line) == limits.LINE_BYTES:
            raise UserError(
                f"{name} line {number}: the line is longer than the limit of "
                f"{limits.LINE_BYTES:,} characters. Put each record on a line of its own."
            )
        yield line


def delimited(path: Path, encoding: str, layout: Layout | None) -> tuple[Source, Grid]:
    csv.field_size_limit(max(csv.field_size_limit(), limits.CELL_CHARACTERS))
    with path.open(encoding=encoding, newline="") as file:
        head = file.read(200_000)

    def fit(delimiter: str) -> tuple[int, int]:
        """By the columns that it shows, and else by the rows that are as wide as the header."""
        reader = csv.reader(io.StringIO(head, newline=""), delimiter=delimiter)
        rows = list(islice(reader, limits.ROWS_ABOVE_HEADER + 1))
        at, known = find_header(rows, layout)
        return max(known, limits.COLUMNS), sum(len(row) == len(rows[at]) > 1 for row in rows)

    hint = re.match(r'"?sep=([,;\t|])"?\s', head)
    delimiter = hint[1] if hint else max("\t,;|" if path.suffix == ".tsv" else ",;\t|", key=fit)
    quoted = delimiter != "\t" or _quotes_are_syntax(path, encoding)
    source = Source(f"{path.name} row", semicolons=delimiter == ";")
    return source, _rows(path, encoding, delimiter, quoted)


def _quotes_are_syntax(path: Path, encoding: str) -> bool:
    """Spreadsheets quote cells in tab-separated text. Scripts mostly leave quotes as they are."""
    with path.open(encoding=encoding, newline="") as file:
        try:
            for _ in csv.reader(lines_of(file, path.name), delimiter="\t", strict=True):
                pass
        except csv.Error as error:
            return "limit" in str(error)
    return True


def _rows(path: Path, encoding: str, delimiter: str, quoted: bool) -> Grid:
    number = 0
    with path.open(encoding=encoding, newline="") as file:
        reader = csv.reader(
            lines_of(file, path.name),
            delimiter=delimiter,
            quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
            skipinitialspace=True,
            strict=True,
        )
        try:
            for number, cells in enumerate(reader, 1):
                if len(cells) != 1 or not FENCE.fullmatch(cells[0]):
                    yield number, cells
        except csv.Error as error:
            cause = (
                f"a cell is longer than the limit of {limits.CELL_CHARACTERS:,} characters, "
                "or a quotation mark is never closed"
                if "limit" in str(error)
                else "a quoted cell is never closed, or goes on after its closing quotation mark"
            )
            raise UserError(
                f'{path.name} row {number + 1}: {cause}. Put the cell in "quotes", and double '
                "each quotation mark within it."
            ) from None
