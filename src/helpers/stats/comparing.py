"""`reasonbook.compare`: every condition of a scores frame against one baseline."""

import pandas as pd

from helpers.errors import UserError, suggest
from helpers.stats.paired import against_baseline, holm


def compare(scores: pd.DataFrame, baseline: str = "base") -> pd.DataFrame:
    """One row for each model and other condition: the paired difference, its interval and p.

    `p_holm` is corrected over each benchmark's rows.
    """
    conditions = list(scores["condition"].unique())
    if baseline not in conditions:
        raise UserError(f'No reply has the condition "{baseline}". {suggest(baseline, conditions)}')
    last_turns = scores[scores["final"]] if "final" in scores else scores
    by = [column for column in ("benchmark", "model") if column in scores]
    pairs = {name: baseline for name in conditions if name != baseline}
    table = against_baseline(last_turns, pairs, by=by)
    if "benchmark" in table:
        table["p_holm"] = table.groupby("benchmark")["p"].transform(holm)
    return table
