"""Published numbers beside ours, where the model and the items are the same."""

import re

import pandas as pd

from helpers.audit.printed_tables import Paper

_METRICS = {"R@1": "r_at_1", "R@5": "r_at_5", "P@1": "p_at_1", "MRR": "mrr", "NDCG": "ndcg"}
_PLACE = ["paper", "table", "benchmark", "model", "measure"]


def beside_ours(
    paper: Paper, cells: pd.DataFrame, accuracies: pd.DataFrame, retrieval: pd.DataFrame
) -> pd.DataFrame:
    """`accuracies` is by benchmark, model and condition. Both must cover as many items as the
    paper, to within 2% where its n is approximate.
    """
    measured = {
        (_plain(row.model), row.condition): (row.model, row.items, row.accuracy, row.low, row.high)
        for row in accuracies.itertuples()
        if row.benchmark == paper.benchmark
    }
    for run in retrieval.to_dict("records"):
        for title, name in _METRICS.items():
            if run["benchmark"] == paper.benchmark:
                values = (run[name], run[f"{name}_low"], run[f"{name}_high"])
                measured[_plain(run["model"]), title] = (run["model"], run["n"], *values)
    tables, rows = {table.name: table for table in paper.tables}, []
    for cell in cells[(cells["paper"] == paper.name) & (cells["unit"] != "count")].itertuples():
        table = tables[cell.table]
        model, heading = (
            (cell.column, cell.row) if cell.row in table.conditions else (cell.row, cell.column)
        )
        measure = table.conditions.get(heading, heading if heading in _METRICS else "")
        if found := measured.get((_plain(table.models.get(model, model)), measure)):
            name, n, *ours = found
            if abs(n - cell.n) <= (0 if cell.exact_n else 0.02 * cell.n):
                place = (paper.name, cell.table, paper.benchmark)
                rows.append((*place, name, measure, n, cell.value / 100, *ours))
    return pd.DataFrame(rows, columns=[*_PLACE, "n", "published", "ours", "low", "high"])


def _plain(model: str) -> str:
    """ "openai/GPT-4o" and "gpt-4o" are one model."""
    return re.sub(r"[\s_-]", "", re.sub(r"^[\w.-]+/(?=[^/]+$)", "", model).casefold())
