"""From a pilot's replies: how many items a comparison needs, and whether repeats would do."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import ndtri

from helpers.errors import UserError
from helpers.stats.accuracy import accuracy, joined, verdicts_of
from helpers.stats.clusters import design_effect, units_of
from helpers.stats.paired import POWER

MOSTLY = 0.5  # of the noise, for repeats to be worth their cost


class Plan(NamedTuple):
    items: int
    repeats: float
    difference: float
    items_needed: int
    repeat_share: float  # of the noise: it comes from sampling replies, so repeats shrink it
    items_needed_twice_the_repeats: float
    items_needed_any_repeats: float
    advice: str


def plan(
    scores: pd.DataFrame,
    difference: float = 0.05,
    *,
    between: str = "model",
    alpha: float = 0.05,
    power: float = POWER,
) -> pd.DataFrame:
    """For each benchmark, the items that a paired test needs to find a true `difference`.

    The noise is that between the pilot's two best models (or conditions, with `between`). With one,
    it is that against an unrelated rival, which errs on the large side. What repeats would do can
    only be told from a pilot that has some.
    """
    if not 0 < difference < 1:
        raise UserError(f"The difference to plan for is {difference}. Give a share, such as 0.05.")
    reach, rows = float(ndtri(1 - alpha / 2) + ndtri(power)), []
    runs = ["benchmark", between]
    best = accuracy(scores, runs).sort_values("accuracy", ascending=False, kind="stable")
    best = best[best["items"] >= best.groupby("benchmark")["items"].transform("max") / 2]
    best = best.groupby("benchmark").head(2)[runs]
    pilot = joined(scores.filter([*runs, "id", "cluster", "status", "correct"]), best)
    (item, cluster), verdicts = units_of(pilot), verdicts_of(pilot, "correct")
    tries = verdicts.groupby([pilot["benchmark"], cluster, item, pilot[between]], sort=False)
    every_cell = tries.agg(["mean", "var", "count"]).query("count > 0")
    for name, own in every_cell.groupby(level=0, sort=False):
        sides, cells = list(best.loc[best["benchmark"] == name, between]), own.droplevel(0)
        cells = cells.set_axis(cells.index.remove_unused_levels()).unstack()
        if len(cells := cells[cells["mean"].notna().all(axis=1)]) > 1:
            rows.append((name, *[*sides, ""][:2], *_plan(cells, difference, reach)))
    return pd.DataFrame(rows, columns=["benchmark", between, "baseline", *Plan._fields])


def _plan(cells: pd.DataFrame, difference: float, reach: float) -> Plan:
    rates, repeats = cells["mean"].to_numpy(), float(np.median(cells["count"]))
    gaps, sides = rates[:, 0] - rates[:, 1:].sum(axis=1), rates.shape[1]
    # One made-up gain and one loss, as in the paired interval: a quiet pilot proves little.
    noise = (2 / sides * gaps.var() * len(gaps) + 2) / (len(gaps) + 2)
    inflation = design_effect(gaps, cells.index.get_level_values(0).to_numpy())
    sampling = 2 / sides * (cells["var"].mean() * (1 / cells["count"]).mean()).sum(min_count=1)
    sampling = np.minimum(sampling, noise)

    def needed(times: float) -> float:
        """With `times` the repeats. Changes are whole replies, and the exact test pays for that."""
        step = 1 / (repeats * times)
        left = noise * inflation - (sampling * (1 - 1 / times) if times > 1 else 0)
        left = np.maximum(left, difference * (step - difference))
        return float(np.ceil(left * (reach / difference) ** 2 + 2 * step / difference))

    share = float(sampling / (noise * inflation))
    advice = "more repeats or more items" if share >= MOSTLY else "more items"
    advice = "more items; the pilot has no repeats" if np.isnan(share) else advice
    advice = "enough items" if needed(1) <= len(gaps) else advice
    ends = needed(2), needed(np.inf)
    return Plan(len(gaps), repeats, difference, int(needed(1)), share, *ends, advice)
