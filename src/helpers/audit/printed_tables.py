"""What the study's `tables` name: one table in a spreadsheet, or a paper's tables in YAML."""

import csv
from collections.abc import Sequence
from pathlib import Path
from typing import Literal

import pandas as pd
import yaml
from pydantic import Field, ValidationError

from helpers.audit.printed_cells import Cell, read_cells
from helpers.benchmarks.files.rows import Row, Source
from helpers.benchmarks.files.table_file import read_rows
from helpers.errors import UserError, suggest
from helpers.study.entry import Entry

_NUMBERS = ["value", "slack", "n", "correct", "low", "high", "bound_slack", "change"]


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
    read = [_read(path) for path in paths]
    names = [paper.name.casefold() for paper, _ in read]
    if twice := [name for name in names if names.count(name) > 1]:
        raise UserError(f'Two entries of `tables` are named "{twice[0]}". Rename one.')
    frames = [cells for _, cells in read] or [_linked(_frame([], "", Table(name="")), [])]
    return [paper for paper, _ in read], pd.concat(frames, ignore_index=True)


def _frame(cells: list[Cell], paper: str, table: Table) -> pd.DataFrame:
    types = dict.fromkeys(Cell._fields, "str") | dict.fromkeys(_NUMBERS, "float")
    frame = pd.DataFrame(cells, columns=Cell._fields).astype(types | {"rival_rows": "bool"})
    frame = frame.assign(paper=paper, table=table.name, exact_n=not table.approximate_n)
    return frame.assign(stated_method=table.interval, spare_items=table.spare_items)


def _read(path: Path) -> tuple[Paper, pd.DataFrame]:
    if path.suffix.lower() in (".yaml", ".yml"):
        paper = _described(path)
    else:
        paper = Paper(
            name=path.stem, tables=[Table(name=path.name, file=path.name, figure="table")]
        )
    frames = []
    for table in paper.tables:
        rows = read_rows(path.parent / table.file) if table.file else _inline(table, path)
        if not (cells := read_cells(rows, table.n) if rows else []):
            raise UserError(
                f"{path.name}: {table.name} has no numbers to check. Give a row of headings, "
                "labels in the first column, and a column of percentages or counts."
            )
        frames.append(frame := _frame(cells, paper.name, table))
        if len(twice := frame[frame.duplicated(["row", "column"])]):
            raise UserError(
                f'{path.name}: {table.name} has two rows labelled "{twice["row"].iloc[0]}". '
                "Add a column of labels that tells them apart."
            )
    return paper, _linked(pd.concat(frames, ignore_index=True), paper.tables)


def _described(path: Path) -> Paper:
    try:
        paper = Paper.model_validate(yaml.safe_load(path.read_bytes()))
    except (yaml.YAMLError, RecursionError) as error:
        raise UserError(f"{path.name}: not valid YAML: {' '.join(str(error).split())}") from None
    except ValidationError as error:
        problem = min(error.errors(), key=lambda problem: problem["type"] != "extra_forbidden")
        place = " ".join(f"entry {p + 1}" if isinstance(p, int) else p for p in problem["loc"])
        keys = (
            suggest(place.split()[-1], {*Paper.model_fields, *Table.model_fields}) if place else ""
        )
        remedy = f" {keys}" if problem["type"] == "extra_forbidden" else ""
        raise UserError(f"{path.name}: {place or 'the file'}: {problem['msg']}.{remedy}") from None
    names = [table.name for table in paper.tables]
    if len(set(names)) < len(names):
        raise UserError(f"{path.name}: two tables have the same name. Rename one.")
    for other in [name for table in paper.tables for name in (table.baseline, table.repeats)]:
        if other and other not in names:
            raise UserError(f'{path.name}: there is no table "{other}". {suggest(other, names)}')
    return paper


def _inline(table: Table, path: Path) -> list[Row]:
    headings, *lines = list(csv.reader(table.csv.splitlines(), skipinitialspace=True)) or [[]]
    source, rows = Source(f"{path.name} {table.name} row"), []
    for number, cells in enumerate(lines, 2):
        rows.append(row := Row(source, number, dict(zip(headings, cells, strict=False))))
        if len(cells) > len(headings):
            raise row.problem(
                'there are more cells than headings. Put any with a comma in "quotes".'
            )
    return rows


def _linked(cells: pd.DataFrame, tables: Sequence[Table]) -> pd.DataFrame:
    """Adds the value from which each change is counted, and the one that a cell repeats."""
    by_name = {table.name: table for table in tables}
    by_place = {(c.table, c.row, c.column): c for c in cells.itertuples()}
    plain = cells[cells["change"].isna() & (cells["unit"] != "count")]
    in_row = {(c.table, c.row): c for c in reversed(list(plain.itertuples()))}
    in_column = {(c.table, c.column): c for c in reversed(list(plain.itertuples()))}
    links = []
    for cell in cells.itertuples():
        table, start = by_name[cell.table], None
        if pd.notna(cell.change) and table.baseline:
            start = by_place.get((table.baseline, cell.row, cell.column))
        elif pd.notna(cell.change):
            start = in_row.get((cell.table, cell.row)) or in_column.get((cell.table, cell.column))
        column = table.repeated_columns.get(cell.column, cell.column)
        same = by_place.get((table.repeats, cell.row, column))
        if same and table.complement:
            source = f"{same.table}, as 100 − {same.value:g}"
            same = same._replace(table=source, value=round(100 - same.value, 9))
        links.append(
            (start and start.value, same and same.table, same and same.value, same and same.slack)
        )
    columns = {"baseline": float, "other_table": object, "other_value": float, "other_slack": float}
    return cells.join(pd.DataFrame(links, columns=list(columns)).astype(columns))
