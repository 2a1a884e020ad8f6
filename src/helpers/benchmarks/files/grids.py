"""Files of numbered rows of cells: delimited text and workbooks."""

import csv
import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from functools import partial
from itertools import islice
from pathlib import Path
from typing import IO, Any

from helpers.benchmarks.files import limits
from helpers.benchmarks.files.columns import Layout, find_header
from helpers.benchmarks.files.rows import Source
from helpers.errors import UserError, suggest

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


def workbook(path: Path, sheet: str | None, layout: Layout | None) -> tuple[Source, Grid]:
    """The sheet that is asked for, or else the only one that has the layout's columns."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    try:
        _check_size(path)
        with path.open("rb") as file:
            book = CalamineWorkbook.from_filelike(file)
        every = [s for s in book.sheets_metadata if s.typ == SheetTypeEnum.WorkSheet]
        names = [s.name for s in every if s.visible == SheetVisibleEnum.Visible]
        if sheet is not None and sheet not in (known := [s.name for s in every]):
            raise UserError(f'{path.name}: there is no sheet "{sheet}". {suggest(sheet, known)}')
        sheets = {n: book.get_sheet_by_name(n) for n in (names if sheet is None else [sheet])}
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise UserError(
            f"{path.name}: not a readable workbook ({error}). Save it again as xlsx without a "
            "password, or as CSV."
        ) from None
    heads = {n: s.to_python(nrows=limits.ROWS_ABOVE_HEADER + 1) for n, s in sheets.items()}
    fits = {n: find_header(head, layout)[1] for n, head in heads.items() if head}
    if not fits:
        return Source(f"{path.name} row"), iter(())
    best = max(fits, key=fits.__getitem__)
    enough = limits.COLUMNS + 2 * len(layout.required) + 1 if layout else 2
    if len(rivals := [n for n in fits if fits[n] >= min(enough, max(fits[best], 2))]) > 1:
        raise UserError(
            f'{path.name}: the sheets "{rivals[0]}" and "{rivals[1]}" could both be meant. '
            "Choose one with `sheet:`, or save it as a file of its own."
        )
    name = f'{path.name} sheet "{best}" row' if len(every) > 1 else f"{path.name} row"
    return Source(name), enumerate(sheets[best].to_python(skip_empty_area=False), 1)


def _check_size(path: Path) -> None:
    """A sheet is held as a rectangle, so one cell in its far corner would take all the memory."""
    if not zipfile.is_zipfile(path):
        return
    with zipfile.ZipFile(path) as archive:
        if sum(entry.file_size for entry in archive.infolist()) > limits.WHOLE_BYTES:
            raise UserError(
                f"{path.name}: the workbook unpacks to more than the limit of "
                f"{limits.WHOLE_BYTES:,} bytes. Save the sheet as CSV."
            )
        for entry in archive.namelist():
            if "worksheets/" in entry and entry.endswith(".xml"):
                with archive.open(entry) as file:
                    column, row = _far_corner(file)
                width = sum(26**at * (ord(c) - 64) for at, c in enumerate(reversed(column)))
                if width * row > limits.SHEET_CELLS:
                    raise UserError(
                        f"{path.name}: a sheet reaches to {column}{row}, past the limit of "
                        f"{limits.SHEET_CELLS:,} cells. Delete stray cells, or save it as CSV."
                    )


def _far_corner(file: IO[bytes]) -> tuple[str, int]:
    columns, last_row, tail = {b"A"}, 0, b""
    for chunk in iter(partial(file.read, 1 << 20), b""):
        # Cells that only have a format end in "/>", and take no room.
        cells = re.findall(rb' r="([A-Z]{1,7})(\d{1,10})"[^<>]{0,200}(?<!/)>', tail + chunk)
        columns |= {column for column, _ in cells}
        last_row = max([last_row, *(int(row) for _, row in cells)])
        tail = chunk[-250:]
    return max(columns, key=lambda column: (len(column), column)).decode(), last_row
