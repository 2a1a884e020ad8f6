"""What the study's `tables` name: one table in a spreadsheet, or a paper's tables in YAML."""

import csv
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, Literal

import pandas as pd
from pydantic import Field

from helpers.audit.printed_cells import Cell, read_cells
from helpers.benchmarks.files.rows import Row, Source
from helpers.benchmarks.files.table_file import read_rows
from helpers.errors import UserError, suggest
from helpers.study.entry import Entry
from helpers.study.yaml_entries import read_entry

_NUMBERS = ["value", "slack", "n", "correct", "low", "high", "bound_slack", "change"]
_TYPES: dict[str, Any] = dict.fromkeys(Cell._fields, "str") | dict.fromkeys(_NUMBERS, float)
_TYPES |= {"rival_rows": bool, "paper": "str", "table": "str", "exact_n": bool}
_TYPES |= {"stated_method": "str", "spare_items": int, "baseline": float}
_TYPES |= {"other_table": object, "other_value": float, "other_slack": float}

_Cells = dict[tuple[str, str], Cell]  # one table's, by row and column


class Table(Entry):
    name: str
    title: str = ""
    note: str = ""
    csv: str = ""
    file: str = ""
    n: int | None = Field(None, gt=0)
    approximate_n: bool = False  # good as weights, but not as denominators
    spare_items: int = Field(0, ge=0)  # of each n, up to so many may not have been scored
    interval: Literal[
        "", "wilson", "clopper-pearson", "wald", "agresti-coull", "jeffreys", "bootstrap"
    ] = ""
    baseline: str = ""  # the table from which the changes in brackets are counted
    repeats: str = ""  # a table whose cells of the same row and column should be the same
    repeated_columns: dict[str, str] = {}  # where that table has another heading
    complement: bool = False  # whether that table has 100 minus these, as accuracy for errors
    figure: str | bool = True  # tables that name the same figure are drawn side by side
    conditions: dict[str, str] = {}  # a column, or a row of totals -> our condition
    models: dict[str, str] = {}  # a row -> our name for its model, where they differ


class Paper(Entry):
    name: str
    citation: str = ""
    note: str = ""
    benchmark: str = ""  # the study's benchmark that has the same items
    tables: list[Table] = Field(min_length=1)


def read_papers(paths: Sequence[Path]) -> tuple[list[Paper], pd.DataFrame]:
    """The papers, and one row for each number in their tables."""
    papers, rows = [], []
    for path in paths:
        papers.append(paper := _paper(path))
        tables = {table.name: _cells(table, path) for table in paper.tables}
        rows += [row for table in paper.tables for row in _linked(paper, table, tables)]
    names = [paper.name.casefold() for paper in papers]
    if twice := [name for name in names if names.count(name) > 1]:
        raise UserError(f'Two entries of `tables` are named "{twice[0]}". Rename one.')
    return papers, pd.DataFrame(rows, columns=list(_TYPES), dtype=object).astype(_TYPES)


def _paper(path: Path) -> Paper:
    if path.suffix.lower() not in (".yaml", ".yml"):
        return Paper(name=path.stem, tables=[Table(name=path.name, file=path.name, figure="table")])
    paper = read_entry(Paper, path, "a paper is a list of keys such as `name:` and `tables:`")
    names = [table.name for table in paper.tables]
    if len(set(names)) < len(names):
        raise UserError(f"{path.name}: two tables have the same name. Rename one.")
    for other in [name for table in paper.tables for name in (table.baseline, table.repeats)]:
        if other and other not in names:
            raise UserError(f'{path.name}: there is no table "{other}". {suggest(other, names)}')
    return paper


def _cells(table: Table, path: Path) -> _Cells:
    if table.file and table.csv:
        raise UserError(f"{path.name}: {table.name} has both `file` and `csv`. Keep one.")
    rows = read_rows(path.parent / table.file) if table.file else _inline(table, path)
    cells: _Cells = {}
    for cell in read_cells(rows, table.n) if rows else []:
        if cells.setdefault((cell.row, cell.column), cell) is not cell:
            raise UserError(
                f'{path.name}: {table.name} has two rows labelled "{cell.row}". '
                "Add a column of labels that tells them apart."
            )
    if not cells:
        raise UserError(
            f"{path.name}: {table.name} has no numbers to check. Give a row of headings, "
            "labels in the first column, and a column of percentages or counts."
        )
    return cells


def _inline(table: Table, path: Path) -> list[Row]:
    headings, *lines = list(csv.reader(table.csv.splitlines(), skipinitialspace=True)) or [[]]
    source, rows = Source(f"{path.name} {table.name} row"), []
    if twice := [name for name in headings if name and headings.count(name) > 1]:
        raise Row(source, 1, {}).problem(f'two columns are named "{twice[0]}". Rename one.')
    for number, cells in enumerate(lines, 2):
        rows.append(row := Row(source, number, dict(zip(headings, cells, strict=False))))
        if len(cells) > len(headings):
            raise row.problem(
                'there are more cells than headings. Put any with a comma in "quotes".'
            )
    return rows


def _linked(paper: Paper, table: Table, tables: dict[str, _Cells]) -> Iterator[tuple[Any, ...]]:
    """Each cell with the value from which its change is counted, and the one that it repeats."""
    cells = tables[table.name].values()
    plain = [cell for cell in cells if cell.change is None and cell.unit != "count"]
    in_row = {cell.row: cell for cell in reversed(plain)}
    in_column = {cell.column: cell for cell in reversed(plain)}
    about = (paper.name, table.name, not table.approximate_n, table.interval, table.spare_items)
    for cell in cells:
        start = in_row.get(cell.row) or in_column.get(cell.column)
        if table.baseline:
            start = tables[table.baseline].get((cell.row, cell.column))
        baseline = start.value if start and cell.change is not None else None
        column = table.repeated_columns.get(cell.column, cell.column)
        if not (same := tables.get(table.repeats, {}).get((cell.row, column))):
            yield *cell, *about, baseline, None, None, None
        elif table.complement:
            source = f"{table.repeats}, as 100 − {same.value:g}"
            yield *cell, *about, baseline, source, round(100 - same.value, 9), same.slack
        else:
            yield *cell, *about, baseline, table.repeats, same.value, same.slack
