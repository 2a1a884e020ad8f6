"""Where each model stands among the others, as far as the items can tell."""

import pandas as pd

from helpers.stats.accuracy import accuracy
from helpers.stats.paired import all_pairs, holm
from helpers.stats.standing import RUN, main_runs

_READ = [*RUN, "id", "cluster", "status", "correct"]
_COLUMNS = [*RUN[:2], "rank", "rank_low", "rank_high", "condition", "n", "accuracy", "low", "high"]


def ranks(
    scores: pd.DataFrame,
    *,
    baseline: str = "base",
    alpha: float = 0.05,
    coverage: float = 0.5,
    pairs: pd.DataFrame | None = None,
) -> pd.DataFrame:
    """benchmark, model, rank, rank_low, rank_high, and the run's condition, n and accuracy.

    The intervals hold all of a benchmark's true ranks at once (Mogstad et al. 2024): `rank_low` is
    1 plus the number of models that are shown to be better, and `rank_high` counts all but those
    shown to be worse. A model with under `coverage` of the fullest one's items has no row.
    `pairs` is `ranked_pairs` of the same runs, if that is at hand.
    """
    absent = {column: "" for column in RUN if column not in scores}
    main = main_runs(scores.filter(_READ).assign(**absent), baseline)
    pairs = ranked_pairs(main) if pairs is None else pairs
    table = with_ranks(accuracy(main, RUN), pairs, alpha, coverage)
    table["order"] = table.groupby("benchmark", sort=False).ngroup()
    return table.sort_values(["order", "rank"], kind="stable", ignore_index=True)[_COLUMNS]


def with_ranks(
    table: pd.DataFrame, pairs: pd.DataFrame, alpha: float = 0.05, coverage: float = 0.5
) -> pd.DataFrame:
    """The covered rows of an `accuracy` table of one run a model, with their ranks."""
    table = table[table["items"] >= coverage * table.groupby("benchmark")["items"].transform("max")]
    shown = pairs[pairs["p_holm"] < alpha]
    ahead, ranked = shown["delta"] > 0, pd.MultiIndex.from_frame(table[RUN[:2]])
    names = (shown["model"].where(side, shown["baseline"]) for side in (ahead, ~ahead))
    ends = [pd.MultiIndex.from_arrays([shown["benchmark"], name]) for name in names]
    both = ends[0].isin(ranked) & ends[1].isin(ranked)
    wins, losses = (end[both].value_counts().reindex(ranked, fill_value=0) for end in ends)
    accuracies = table["accuracy"].astype(float).round(12).groupby(table["benchmark"])
    rank = accuracies.rank(ascending=False, method="min").astype(int)
    return table.assign(
        rank=rank,
        # A pair is tested on the items that both met, so it can go against the overall order.
        rank_low=rank.clip(upper=1 + losses.to_numpy()),
        rank_high=rank.clip(lower=accuracies.transform("size") - wins.to_numpy()),
    )


def ranked_pairs(main: pd.DataFrame) -> pd.DataFrame:
    """`all_pairs` of runs that are one a model. Each benchmark is one family for `p_holm`."""
    pairs = all_pairs(main, by=["benchmark"])
    return pairs.assign(p_holm=pairs.groupby("benchmark")["p"].transform(holm))
