"""Many differing numbers are often one matter, and many are no more than rounding."""

import pandas as pd

from helpers.audit.arithmetic import TINY

_CAUSES = {
    "total": "The parts do not sum to their total",
    "weighted mean": "A total is not the weighted mean of its parts",
    "range": "A total lies outside its parts' range",
    "k/n": "A percentage is no count of its items",
    "change": "A change is not the value minus its baseline",
    "repeat": "One quantity has two values",
}
_MATTER = ["paper", "tables", "cause", "numbers", "largest_gap", "example"]


def with_causes(differing: pd.DataFrame, rounding: float = 0.2) -> pd.DataFrame:
    """Adds each difference's `cause`, its `gap`, and whether that is mere `rounding`.

    A percentage within `rounding` points of a count is what cutting off digits or averaging runs
    gives. Other checks are excused only if all of a table's gaps are that small, and counts never.
    """
    table = differing.reset_index(drop=True)
    cause = table["check"].map(_CAUSES).astype("str")
    gap = (table["printed"] - table["computed"]).abs().round(4)
    worst = gap.groupby([table["paper"], table["table"], table["check"]]).transform("max")
    is_small = gap.where(table["check"] == "k/n", worst) <= rounding + TINY
    return table.assign(
        cause=cause.fillna(table["cause"]) if "cause" in table else cause,
        gap=gap,
        rounding=is_small & (table["unit"] != "count"),
    )


def matters(differences: pd.DataFrame) -> pd.DataFrame:
    """One row for each thing to ask a paper's authors, from rows of `with_causes`.

    A way of computing is one matter in all the tables. A sum or a repeat is one in each.
    """
    real = differences[~differences["rounding"]]
    apart = real["table"].where(real["check"].isin(["total", "repeat"]), "")
    rows = [
        (
            paper,
            "; ".join(own["table"].unique()),
            cause,
            len(own),
            own["gap"].max(),
            f"{first['place']}: {first['finding']}",
        )
        for (paper, cause, _), own in real.groupby(["paper", "cause", apart], sort=False)
        for first in [own.loc[own["gap"].fillna(0).idxmax()]]
    ]
    return pd.DataFrame(rows, columns=_MATTER).sort_values(_MATTER[:2], ignore_index=True)
