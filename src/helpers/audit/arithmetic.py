"""Whether a table's numbers agree with each other, as far as their printed digits can tell."""

from collections.abc import Iterable, Iterator
from operator import attrgetter
from typing import Any

import numpy as np
import pandas as pd

TINY = 1e-9
_FINDING = ["paper", "table", "check", "place", "printed", "computed", "agrees", "finding"]


def findings(check: str, rows: Iterable[tuple[Any, str, float, bool, str]]) -> pd.DataFrame:
    """One row for each (cell, its place, what was computed, whether they agree, a sentence)."""
    listed = [
        (cell.paper, cell.table, check, place, cell.value, round(value, 4), *rest, cell.unit)
        for cell, place, value, *rest in rows
    ]
    types = {"printed": float, "computed": float, "agrees": bool}
    return pd.DataFrame(listed, columns=[*_FINDING, "unit"]).astype(types)


def place_of(cell: Any) -> str:
    return f"{cell.row}, {cell.column}"


def of_items(cells: pd.DataFrame) -> pd.DataFrame:
    """The percentages of a known number of items. People's are means over several people."""
    people = cells["row"].str.contains(r"(?i)^humans?\b")
    return cells[(cells["unit"] == "percent") & cells["n"].notna() & ~people]


def grouped(cells: Iterable[Any], *fields: str) -> list[list[Any]]:
    """Cells that agree in `fields`. On tables this small, `groupby` is ten times slower."""
    groups: dict[object, list[Any]] = {}
    for cell in cells:
        groups.setdefault(attrgetter(*fields)(cell), []).append(cell)
    return list(groups.values())


def _breakdowns(cells: pd.DataFrame, units: list[str]) -> Iterator[tuple[Any, str, list[Any]]]:
    """Each total, a name for one way in which the table breaks it down, and those parts."""
    for table in grouped(cells[cells["unit"].isin(units)].itertuples(), "paper", "table"):
        for total in (cell for cell in table if cell.total_of):
            for parts in grouped((cell for cell in table if _is_part(cell, total)), "block"):
                by = f", by {parts[0].block}" * (parts[0].block != total.block)
                if len(parts) > 1:
                    yield total, place_of(total) + by, parts


def _is_part(cell: Any, total: Any) -> bool:
    in_column = cell.column == total.column and total.block in ("", cell.block)
    return not cell.total_of and (in_column if total.total_of == "rows" else cell.row == total.row)


def totals(cells: pd.DataFrame) -> pd.DataFrame:
    """Counts should sum to their total, and shares to 100."""
    rows = []
    for total, place, parts in _breakdowns(cells[cells["exact_n"]], ["count"]):
        added = sum(part.value for part in parts)
        is_mean = total.row.rpartition(" / ")[2].lower() in ("avg", "avg.", "average", "mean")
        if is_mean and abs(added / len(parts) - total.value) <= 0.5:
            continue
        sentence = f"The {len(parts)} parts sum to {added:,.10g}; the total is {total.value:,.10g}."
        rows.append((total, place, added, abs(added - total.value) < TINY, sentence))
    shares = cells[(cells["unit"] == "share") & (cells["total_of"] == "")]
    for parts in grouped(shares.itertuples(), "paper", "table", "column", "block"):
        added, whole = sum(part.value for part in parts), parts[0]._replace(value=100.0)
        agrees = abs(added - 100) <= sum(part.slack for part in parts) + TINY
        rows.append((whole, whole.column, added, agrees, f"The shares sum to {added:.6g}%."))
    return findings("total", rows)


def weighted_means(cells: pd.DataFrame) -> pd.DataFrame:
    """An overall percentage should be the mean of its parts, weighted by their sizes.

    Without their sizes, it can only be held to their range.
    """
    rows, unsized = [], []
    for total, place, parts in _breakdowns(cells, ["percent", "mean"]):
        values, sizes, slacks = np.array([(part.value, part.n, part.slack) for part in parts]).T
        if np.isnan(sizes).any() or (sizes == total.n).all():
            nearest = np.clip(total.value, values.min(), values.max())
            agrees = abs(nearest - total.value) <= total.slack + slacks.max() + TINY
            side = "in" if agrees else "outside"
            sentence = f"The total {total.value:g} is {side} its parts' range."
            unsized.append((total, place, nearest, agrees, sentence))
            continue
        # A spreadsheet drops the zeros of 100.00 and 85.70: the finest digit is the table's.
        slack = total.slack + slacks.min() + TINY
        mean = np.average(values, weights=sizes)
        agrees = abs(mean - total.value) <= slack
        sentence = f"The total is {total.value:g}; the parts, weighted by size, give {mean:.2f}."
        if not agrees and abs(values.mean() - total.value) <= slack:
            sentence += " It equals their unweighted mean."
        rows.append((total, place, mean, agrees, sentence))
    return pd.concat([findings("weighted mean", rows), findings("range", unsized)])


def fractions(cells: pd.DataFrame) -> pd.DataFrame:
    """A percentage of n items should be some k/n. Where any value could be, nothing is checked."""
    rows = []
    for cell in of_items(cells[cells["exact_n"] | (cells["spare_items"] > 0)]).itertuples():
        n, has_count = int(cell.n), pd.notna(cell.correct)
        sizes = range(max(1, n - cell.spare_items), n + 1)
        if has_count or 100 / n > 2 * cell.slack * len(sizes):
            counts = {
                m: int(cell.correct) if has_count else round(cell.value * m / 100) for m in sizes
            }
            fits = [m for m in sizes if abs(100 * counts[m] / m - cell.value) <= cell.slack + TINY]
            k, m = counts[max(fits, default=n)], max(fits, default=n)
            verb = "is" if fits else "is not" if has_count else f"is no k/{n}; the nearest is"
            sentence = f"{cell.value:g}% {verb} {k}/{m} = {100 * k / m:.2f}%."
            if not fits and len(sizes) > 1:
                sentence += f" No n down to {sizes[0]} fits either."
            rows.append((cell, place_of(cell), 100 * k / m, bool(fits), sentence))
    return findings("k/n", rows)


def changes(cells: pd.DataFrame) -> pd.DataFrame:
    """A printed change should be the value minus its baseline."""
    rows = []
    for cell in cells.dropna(subset="baseline").itertuples():
        implied = cell.baseline + cell.change
        sentence = (
            f"{cell.baseline:g} {cell.change:+g} is {implied:.6g}; the cell has {cell.value:g}."
        )
        agrees = abs(implied - cell.value) <= 3 * cell.slack + TINY
        rows.append((cell, place_of(cell), implied, agrees, sentence))
    return findings("change", rows)


def repeats(cells: pd.DataFrame) -> pd.DataFrame:
    """One quantity that is printed in two places should have one value."""
    rows = []
    for cell in cells.dropna(subset="other_value").itertuples():
        agrees = abs(cell.value - cell.other_value) <= abs(cell.slack - cell.other_slack) + TINY
        sentence = f"It is {cell.value:g} here and {cell.other_value:g} in {cell.other_table}."
        rows.append((cell, place_of(cell), cell.other_value, agrees, sentence))
    return findings("repeat", rows)
