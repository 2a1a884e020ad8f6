"""Whether a table's numbers agree with each other, as far as their printed digits can tell."""

from collections.abc import Iterable, Iterator
from typing import Any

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


def _breakdowns(cells: pd.DataFrame, units: list[str]) -> Iterator[tuple[Any, str, pd.DataFrame]]:
    """Each total, a name for one way in which the table breaks it down, and those parts."""
    for _, table in cells[cells["unit"].isin(units)].groupby(["paper", "table"], sort=False):
        plain = table[table["total_of"] == ""]
        for total in table[table["total_of"] != ""].itertuples():
            if total.total_of == "columns":
                parts = plain[plain["row"] == total.row]
            else:
                parts = plain[plain["column"] == total.column]
                parts = parts[parts["block"] == total.block] if total.block else parts
            for block, group in parts.groupby("block", sort=False):
                if len(group) > 1:
                    yield total, place_of(total) + f", by {block}" * (block != total.block), group


def totals(cells: pd.DataFrame) -> pd.DataFrame:
    """Counts should sum to their total, and shares to 100."""
    rows = []
    for total, place, parts in _breakdowns(cells[cells["exact_n"]], ["count"]):
        added = parts["value"].sum()
        is_mean = total.row.rpartition(" / ")[2].lower() in ("avg", "avg.", "average", "mean")
        if is_mean and abs(added / len(parts) - total.value) <= 0.5:
            continue
        sentence = f"The {len(parts)} parts sum to {added:,.10g}; the total is {total.value:,.10g}."
        rows.append((total, place, added, abs(added - total.value) < TINY, sentence))
    shares = cells[(cells["unit"] == "share") & (cells["total_of"] == "")]
    for _, parts in shares.groupby(["paper", "table", "column", "block"], sort=False):
        added, whole = parts["value"].sum(), next(parts.assign(value=100.0).itertuples())
        agrees = abs(added - 100) <= parts["slack"].sum() + TINY
        rows.append((whole, whole.column, added, agrees, f"The shares sum to {added:.6g}%."))
    return findings("total", rows)


def weighted_means(cells: pd.DataFrame) -> pd.DataFrame:
    """An overall percentage should be the mean of its parts, weighted by their sizes.

    Without their sizes, it can only be held to their range.
    """
    rows, unsized = [], []
    for total, place, parts in _breakdowns(cells, ["percent", "mean"]):
        slack = total.slack + parts["slack"].max() + TINY
        plain = parts["value"].mean()
        if parts["n"].isna().any() or (parts["n"] == total.n).all():
            nearest = min(max(total.value, parts["value"].min()), parts["value"].max())
            agrees = abs(nearest - total.value) <= slack
            sentence = (
                f"The total {total.value:g} is {'in' if agrees else 'outside'} its parts' range."
            )
            unsized.append((total, place, nearest, agrees, sentence))
            continue
        # A spreadsheet drops the zeros of 100.00 and 85.70: the finest digit is the table's.
        slack = total.slack + parts["slack"].min() + TINY
        mean = (parts["value"] * parts["n"]).sum() / parts["n"].sum()
        sentence = f"The total is {total.value:g}; the parts, weighted by size, give {mean:.2f}."
        if not (agrees := abs(mean - total.value) <= slack) and abs(plain - total.value) <= slack:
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
    return findings(
        "repeat",
        (
            (
                cell,
                place_of(cell),
                cell.other_value,
                abs(cell.value - cell.other_value) <= abs(cell.slack - cell.other_slack) + TINY,
                f"It is {cell.value:g} here and {cell.other_value:g} in {cell.other_table}.",
            )
            for cell in cells.dropna(subset="other_value").itertuples()
        ),
    )
