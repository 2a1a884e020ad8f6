"""How much of a score each input earns, when every subset of the inputs was tried."""

from collections.abc import Sequence
from itertools import combinations
from math import comb

import pandas as pd


def shapley_values(worth: pd.DataFrame, players: Sequence[str]) -> pd.DataFrame:
    """Each player's gain on joining, averaged over all orders of joining, for every row.

    `worth` has a column for each subset, named by its players in order, as in "text+audio";
    the empty subset is "". A row's values sum to its full score less its empty one.
    """
    values = {}
    for player in players:
        others = [other for other in players if other != player]
        values[player] = sum(
            (worth[_name({*subset, player}, players)] - worth[_name(set(subset), players)])
            / (len(players) * comb(len(others), size))
            for size in range(len(players))
            for subset in combinations(others, size)
        )
    return pd.DataFrame(values, index=worth.index)


def _name(subset: set[str], players: Sequence[str]) -> str:
    return "+".join(player for player in players if player in subset)
