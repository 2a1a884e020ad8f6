"""The paper's tables and figures from a DataFrame, with no study, workspace or kernel."""

from collections.abc import Mapping
from math import inf

import pandas as pd
from matplotlib.figure import Figure

from helpers.errors import UserError
from helpers.report.exhibits.ablation_exhibit import describe_ablation, draw_ablation
from helpers.report.exhibits.results_exhibit import describe_results, draw_results
from helpers.report.names import Names
from helpers.report.style import ModelColours
from helpers.report.table_description import Table
from helpers.report.table_fitting import fit
from helpers.report.tables import for_readers
from helpers.report.venues import page_of

_RESULTS = {"model", "column", "accuracy", "source", "by"}
_EFFECTS = {"model", "condition", "baseline", "delta", "p_holm", "baseline_accuracy"}


def to_latex(
    table: pd.DataFrame,
    *,
    venue: str = "acl",
    names: Mapping[str, str] | None = None,
    intervals: bool = False,
    width: str | None = None,
) -> str:
    """A tabular that fits the venue: of `results_table`, of `compare`, or of any other frame."""
    printed = Names(names)
    if len(table) and set(table) >= _RESULTS:
        described = describe_results(table, printed, intervals)
    elif len(table) and set(table) >= _EFFECTS:
        described = describe_ablation(table, printed, intervals)
    else:
        named = [name for name in table.index.names if name is not None]
        text = for_readers(table.reset_index(named or None, drop=not named), (), printed)
        described = Table.of(text.columns, text.to_numpy())
    return fit(described, page_of(venue), width).latex(r"Needs \usepackage{booktabs}.")


def to_figure(
    table: pd.DataFrame,
    *,
    venue: str = "acl",
    names: Mapping[str, str] | None = None,
    width: str | None = None,
) -> Figure:
    """Every row of `results_table` or of `compare`, with its interval, at the venue's width."""
    printed, page = Names(names), page_of(venue)._replace(height=inf)  # so it is one figure
    if len(table) and set(table) >= _RESULTS:
        return draw_results(table, printed, page, width)[0]
    if len(table) and set(table) >= _EFFECTS:
        return draw_ablation(table, printed, ModelColours(table["model"]), page, width)[0]
    raise UserError("to_figure draws the rows of results_table or of compare, and got none.")
