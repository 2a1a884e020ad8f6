"""A workbook's cells, as the sheet shows them."""

import datetime
import re
import warnings
import zipfile
import zlib
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import cache, partial
from io import BytesIO
from itertools import islice
from pathlib import Path
from typing import Any

from helpers.benchmarks.files import limits
from helpers.benchmarks.files.columns import Layout, find_header
from helpers.benchmarks.files.grids import Grid
from helpers.benchmarks.files.remarks import setting, warn
from helpers.benchmarks.files.rows import Source
from helpers.errors import UserError, suggest

Sheets = dict[str, tuple[bool, Callable[[], Iterator[list[Any]]]]]  # whether it is visible; rows

_DAMAGE = (zipfile.BadZipFile, zlib.error, OSError, EOFError, RuntimeError, SyntaxError)


def workbook(path: Path, sheet: str | None, layout: Layout | None) -> tuple[Source, Grid]:
    """The sheet that is asked for, or else the only one that has the layout's columns."""
    from python_calamine import CalamineError

    try:
        with warnings.catch_warnings():  # of styles and extensions that openpyxl passes over
            warnings.filterwarnings("ignore", module="openpyxl")
            sheets = _xlsx(path) if _is_xlsx(path) else _older(path)
            chosen = _choose(path, sheets, sheet, layout)
            rows = list(sheets[chosen][1]()) if chosen else []
    except (CalamineError, LookupError, TypeError, ValueError, *_DAMAGE) as error:
        raise UserError(
            f"{path.name}: not a readable workbook ({error}). Save it again as xlsx without a "
            "password, or as CSV."
        ) from None
    name = f'{path.name} sheet "{chosen}" row' if len(sheets) > 1 else f"{path.name} row"
    return Source(name), enumerate(rows, 1)


def _choose(path: Path, sheets: Sheets, sheet: str | None, layout: Layout | None) -> str | None:
    if sheet is not None:
        if sheet not in sheets:
            raise UserError(f'{path.name}: there is no sheet "{sheet}". {suggest(sheet, sheets)}')
        return sheet
    fits = {}
    for name, (visible, rows) in sheets.items():
        if visible and (head := list(filter(any, islice(rows(), 10 * limits.ROWS_ABOVE_HEADER)))):
            fits[name] = find_header(head[: limits.ROWS_ABOVE_HEADER + 1], layout)[1]
    enough = limits.COLUMNS + 2 * len(layout.required) + 1 if layout else 2
    enough = min(enough, max([*fits.values(), 2]))
    if len(rivals := [name for name in fits if fits[name] >= enough]) > 1:
        raise UserError(
            f'{path.name}: the sheets "{rivals[0]}" and "{rivals[1]}" could both be meant. '
            f"Choose one with {setting('sheet')}, or save it as a file of its own."
        )
    return max(fits, key=fits.__getitem__, default=None)


def _is_xlsx(path: Path) -> bool:
    if not zipfile.is_zipfile(path):
        return False
    with zipfile.ZipFile(path) as archive:
        size = sum(entry.file_size for entry in archive.infolist())
        limits.check(
            size, limits.WHOLE_BYTES, "unpacked bytes", path.name, "Save the sheet as CSV."
        )
        return "xl/workbook.xml" in archive.namelist()


def _older(path: Path) -> Sheets:
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    def rows(name: str) -> Iterator[list[Any]]:
        return iter(book.get_sheet_by_name(name).to_python(skip_empty_area=False))

    with path.open("rb") as file:
        book = CalamineWorkbook.from_filelike(file)
    warn(
        f"{path.name}: formats and errors cannot be seen in this kind of workbook, so 10% reads "
        "as 0.1 and #NAME? as empty. Save it as xlsx if it has such cells."
    )
    return {
        sheet.name: (sheet.visible == SheetVisibleEnum.Visible, partial(rows, sheet.name))
        for sheet in book.sheets_metadata
        if sheet.typ == SheetTypeEnum.WorkSheet
    }


def _xlsx(path: Path) -> Sheets:
    from openpyxl import load_workbook

    def cells(book: Any, name: str) -> Any:
        book[name].reset_dimensions()  # writers state them wrongly
        return book[name].iter_rows()

    @cache
    def results(name: str) -> list[Any]:
        return list(cells(load_workbook(BytesIO(content), read_only=True, data_only=True), name))

    def shown(cell: Any, name: str) -> Any:
        if cell.data_type == "f":
            result = results(name)[cell.row - 1][cell.column - 1]
            # With no result, it is text beginning with "=" that a script wrote.
            cell = cell if result.value is None and result.data_type == "n" else result
        return _as_shown(cell.value, cell.number_format or "", path)

    def rows(name: str) -> Iterator[list[Any]]:
        count, remedy = 0, "Delete stray cells, or save it as CSV."
        for row in cells(book, name):
            count += len(row)
            limits.check(count, limits.SHEET_CELLS, "cells in a sheet", path.name, remedy)
            yield ["" if cell.value is None else shown(cell, name) for cell in row]

    book = load_workbook(BytesIO(content := path.read_bytes()), read_only=True)
    return {s.title: (s.sheet_state == "visible", partial(rows, s.title)) for s in book.worksheets}


def _as_shown(value: Any, format_: str, path: Path) -> Any:
    """With the signs of its format, but unrounded."""
    if isinstance(value, str):  # control characters are saved as _x000D_
        return re.sub(r"_x(00[0-9A-F]{2})_", lambda code: chr(int(code[1], 16)), value)
    if isinstance(value, datetime.time):
        value = datetime.timedelta(hours=value.hour, minutes=value.minute, seconds=value.second)
    if isinstance(value, datetime.timedelta):
        minutes, seconds = divmod(round(value.total_seconds()), 60)
        text = f"{minutes // 60}:{minutes % 60:02}" + f":{seconds:02}" * bool(seconds)
        text = text if "h" in format_.lower() else f"{minutes}:{seconds:02}"
        if re.fullmatch(r"\d+:0[1-9]", text):
            warn(
                f"{path.name} holds times such as 3:04, which is also what a spreadsheet makes "
                "of the ratio 3:4. If they are ratios, format them as text and type them again."
            )
        return text
    if type(value) not in (int, float) or format_ == "General":
        return "" if value is None else value
    if "%" in re.sub(r'"[^"]*"|\\.', "", format_):
        return f"{value * 100:.13g}%"
    if "%" in format_:
        return f"{value:.15g}%"
    if "?/" in format_:
        return str(Fraction(value).limit_denominator(9999))
    if re.fullmatch("00+", format_) and value % 1 == 0:
        return f"{value:0{len(format_)}.0f}"
    return value
