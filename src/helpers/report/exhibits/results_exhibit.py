"""The rows of `results_table` as a table and as a figure."""

from collections.abc import Callable, Iterable
from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from helpers.report import number_forms as form
from helpers.report.exhibits.drawing import fits_in_panels, forest
from helpers.report.exhibits.results_cells import TOTAL, column_order
from helpers.report.names import Names
from helpers.report.style import GREY, INK, PALETTE
from helpers.report.table_description import Cell, Heading, Replies, Table
from helpers.report.venues import Page

FEWER, OTHER_CONDITION = "†", "‡"


def reference_name(source: str, models: Iterable[str]) -> str:
    """The row for "people" or "chance", told apart from any model that has that name."""
    gloss = {"people": " (human answers)", "chance": " (random guess)"}[source]
    return source.capitalize() + gloss * any(name.casefold() == source for name in models)


def _labelled(table: pd.DataFrame, names: Names) -> pd.DataFrame:
    """With the `section` and `label` of each cell's row, its column's `title`, and a `remark`."""
    measured = table[table["source"] == "measured"]
    printed = names.apart(measured["model"].unique())
    by_condition = bool(measured.duplicated(["model", "column"]).any())
    is_plain = by_condition or (table["by"] == "condition").all()
    usual = measured.loc[measured["column"] != TOTAL, "condition"]
    usual = (usual if len(usual) else measured["condition"]).mode().iloc[0]
    has_one = measured.groupby("model")["condition"].nunique() == 1

    def place(cell: Any) -> tuple[str, str, str]:
        if cell.source == "published":
            label = f"{names(cell.model)} ({cell.cited})"
            return "Reported by others, not measured here", label, ""
        if cell.source != "measured":
            return "", reference_name(cell.source, printed.values()), ""
        section = ", ".join(
            filter(None, [names(cell.model_group), names(cell.condition) * by_condition])
        )
        is_usual = is_plain or cell.condition == usual
        odd = "" if is_usual else f"({', '.join(map(names, cell.condition.split(' / ')))})"
        if has_one[cell.model]:
            return section, f"{printed[cell.model]} {odd}".strip(), ""
        return section, printed[cell.model], odd * (cell.column != TOTAL)

    titles = names.apart(table["column"].unique())
    titles[f"{table['by'].iloc[0]}={TOTAL}"] = names(TOTAL)
    is_taken = any(titles[key].casefold() == "all" for key in set(table["column"]) - {TOTAL})
    titles[TOTAL] = "Total" if is_taken else "All"
    table = table.assign(title=table["column"].map(titles), fewer=has_fewer(table))
    table[["section", "label", "remark"]] = list(map(place, table.itertuples()))
    return table


def has_fewer(table: pd.DataFrame) -> pd.Series:
    """Whether a cell stands on fewer items than its column has."""
    most = table.groupby("column")["items"].transform("max")
    return (table["items"] < most).fillna(False).astype(bool)


def describe_results(
    table: pd.DataFrame,
    names: Names,
    intervals: bool = False,
    replies: Callable[[Any], Replies] | None = None,
) -> Table:
    """`replies` gives the filter for the replies behind a measured cell."""
    by = table["by"].iloc[0]
    table = _labelled(table, names)
    columns = table.groupby("column", sort=False).agg({"title": "first", "items": "max"})
    columns = columns.loc[column_order(list(columns.index), by, ())]
    if len(columns) == 1 and not by:
        columns["title"] = "Accuracy"

    tops = table[table["best"]].groupby("column")["accuracy"].max()

    def described(cell: Any) -> Cell:
        notes = [form.interval(cell.low, cell.high) * intervals, cell.remark, FEWER * cell.fewer]
        face: Any = "bold" * cell.best + "italic" * (cell.source == "published")
        face = "top" if cell.best and cell.accuracy == tops[cell.column] else face
        behind = replies(cell) if replies and cell.source == "measured" else None
        return Cell(form.percent(cell.accuracy), " ".join(filter(None, notes)), face, behind)

    rows: list[list[Any]] = [
        [Heading("Items (n)", pinned=True), *map(form.count, columns["items"])]
    ]
    last = "measured"
    for (source, section, label), own in table.groupby(["source", "section", "label"], sort=False):
        cells = {cell.column: described(cell) for cell in own.itertuples()}
        name = Heading(label, section, apart=last == "measured" != source)
        rows.append([name, *(cells.get(column, form.MISSING) for column in columns.index)])
        last = source
    headings = [Heading(title, apart=key == TOTAL) for key, title in columns["title"].items()]
    corner = names(by)[:1].upper() + names(by)[1:] if by.isalpha() else names(by)
    return Table.of(["Model", *headings], rows, corner if by else None)


def draw_results(
    table: pd.DataFrame, names: Names, page: Page, width: str | None = None
) -> list[Figure]:
    """A panel for each column, or a section for each where there are many."""
    by, table = table["by"].iloc[0], _labelled(table, names)
    if by == "benchmark":  # a pooled total would only crowd the figure
        table = table[table["column"] != TOTAL]
    items = table.groupby("column")["items"].transform("max").map(form.count)
    dots = table.assign(
        panel=(table["title"] + ", " if by else "") + "n = " + items,
        value=table["accuracy"],
        text=[
            form.percent(cell.accuracy) + FEWER * cell.fewer + OTHER_CONDITION * bool(cell.remark)
            for cell in table.itertuples()
        ],
        filled=table["source"] != "published",
        colour=table["source"].map({"measured": PALETTE[0], "people": INK, "published": GREY}),
    )[table["source"] != "chance"]
    for source, own in table.query("source in ['people', 'chance'] and accuracy > 0").groupby(
        "source"
    ):
        dots[source.capitalize()] = dots["column"].map(own.set_index("column")["accuracy"])
    if not fits_in_panels(measured := dots[dots["source"] == "measured"], page, width):
        if measured.duplicated(["column", "label"]).any():  # a model under several conditions
            dots["panel"] += (": " + dots["section"]).where(dots["section"] != "", "")
        place = dots["column"].map(column_order(list(dots["column"].unique()), by, ()).index)
        dots = dots.assign(panel="", section=dots["panel"]).iloc[place.argsort(kind="stable")]
    return forest(dots, "Accuracy (%)", page, width)
