"""Which method gave a printed interval, and whether a printed gain stands out from noise."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from scipy.stats import binom, fisher_exact
from statsmodels.stats.proportion import proportion_confint

from helpers.audit.arithmetic import TINY, findings, grouped, of_items, place_of
from helpers.stats import holm

_USUAL = {"wilson": "wilson", "clopper-pearson": "beta", "wald": "normal"}
_USUAL |= {"agresti-coull": "agresti_coull", "jeffreys": "jeffreys"}
_BOOTSTRAP_ITEMS = 2  # a percentile from a few thousand draws is off by about this many items
WITHIN, BEYOND, DEPENDS = "within noise", "beyond noise", "needs the replies"


def intervals(cells: pd.DataFrame) -> pd.DataFrame:
    """Each 95% interval, against the methods that could have given it and the one stated."""
    rows, fitting, causes = [], [], []
    for cell in cells.dropna(subset="low").itertuples():
        bounds = f"[{cell.low:g}, {cell.high:g}]"
        methods, reach = [], cell.slack + cell.bound_slack
        cause = "An interval's bounds are impossible"
        if cell.high < cell.low:
            sentence = f"In {bounds} the upper bound is below the lower."
        elif not cell.low - reach <= cell.value <= cell.high + reach:
            sentence = f"{bounds} does not contain {cell.value:g}."
        elif cell.unit == "percent" and pd.notna(cell.n) and cell.exact_n:
            methods = _methods(cell)
            named = " or ".join(method.title() for method in methods) or "none of the usual methods"
            sentence = f"{bounds} fits {named} at n = {cell.n:.0f}"
            cause = f"An interval fits {'another' if methods else 'no usual'} method"
            differs = cell.stated_method and cell.stated_method not in methods
            sentence += f"; the paper names {cell.stated_method.title()}." if differs else "."
        else:
            continue
        agrees = cell.stated_method in methods if cell.stated_method else bool(methods)
        rows.append((cell, place_of(cell), np.nan, agrees, sentence))
        fitting.append(", ".join(methods))
        causes.append("" if agrees else cause)
    table = findings("interval", rows).assign(methods=pd.Series(fitting, dtype="str"))
    return table.assign(cause=pd.Series(causes, dtype="str"))


def _methods(cell: Any) -> list[str]:
    n = int(cell.n)
    k = min(n, round(cell.value * n / 100))
    # Where several k round to the printed value, the bounds are as loose as it is.
    slack = cell.bound_slack + (cell.slack if 100 / n <= 2 * cell.slack else 0) + TINY

    def fits(ends: Any, within: float) -> bool:
        return bool(np.abs(100 * np.asarray(ends) - [cell.low, cell.high]).max() <= within)

    found = [method for method, ends in usual_intervals(k, n).items() if fits(ends, slack)]
    loosely = slack + (100 * _BOOTSTRAP_ITEMS / n if n >= 100 else 0)
    resampled = fits(binom.ppf([0.025, 0.975], n, k / n) / n, loosely)
    return found + ["bootstrap"] * (resampled and (not found or cell.stated_method == "bootstrap"))


def usual_intervals(k: int, n: int) -> dict[str, Any]:
    return {name: proportion_confint(k, n, method=method) for name, method in _USUAL.items()}


def fisher_p(first: int, second: int, n: int) -> float:
    return float(fisher_exact([[first, n - first], [second, n - second]]).pvalue)


def gains(cells: pd.DataFrame, alpha: float = 0.05) -> pd.DataFrame:
    """Each printed change, and each leader's margin over the next, tested from the totals alone.

    A table does not say which items two runs share. `p` treats the runs as independent (Fisher).
    `p_best` is exact McNemar if every item that changed went the same way: no pairing does better.
    """
    rows = []
    for cell, claim, other in _claims(of_items(cells)):
        n = int(cell.n)
        ours, theirs = (min(n, max(0, round(value * n / 100))) for value in (cell.value, other))
        p = fisher_p(ours, theirs, n)
        best = min(1.0, 2 * 0.5 ** abs(ours - theirs))
        rows.append((cell.paper, cell.table, claim, n, (cell.value - other) / 100, p, best))
    table = pd.DataFrame(rows, columns=["paper", "table", "claim", "n", "delta", "p", "p_best"])
    table = table.astype(dict.fromkeys(["delta", "p", "p_best"], float))
    table["p_holm"] = table.groupby(["paper", "table"])["p"].transform(holm)
    verdicts = np.select(
        [table["p_best"] >= alpha, table["p_holm"] < alpha], [WITHIN, BEYOND], DEPENDS
    )
    return table.assign(verdict=verdicts).round({"delta": 6, "p": 6, "p_best": 6, "p_holm": 6})


def _claims(cells: pd.DataFrame) -> Iterator[tuple[Any, str, float]]:
    for table in grouped(cells[cells["other_value"].isna()].itertuples(), "paper", "table"):
        if changed := [cell for cell in table if pd.notna(cell.change)]:
            yield from ((cell, place_of(cell), cell.value - cell.change) for cell in changed)
            continue
        # Rivals lie across the breakdown that a total closes, or else in rows that name models.
        overall = [cell for cell in table if cell.total_of]
        in_columns = {cell.total_of for cell in overall} == {"rows"}
        in_columns &= len({cell.column for cell in overall}) > 1
        contest, rival = ("row", "column") if in_columns else ("column", "row")
        for rivals in grouped(overall or [c for c in table if c.rival_rows], contest, "n"):
            first, *rest = sorted(rivals, key=lambda cell: -cell.value)
            if rest and (second := rest[0]).value < first.value:
                lead = f"{getattr(first, rival)} over {getattr(second, rival)}"
                yield first, f"{lead}, {getattr(first, contest)}", second.value
