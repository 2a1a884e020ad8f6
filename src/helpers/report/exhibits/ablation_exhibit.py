"""The ablation table and figure. They show effects as `all_effects` gives them, and test none."""

from collections.abc import Mapping
from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from helpers.report import number_forms as form
from helpers.report.exhibits.drawing import fits_in_panels, forest
from helpers.report.names import Names
from helpers.report.style import GREY
from helpers.report.table_description import Cell, Heading, Replies, Table
from helpers.report.tables import gathered
from helpers.report.venues import Page

SIGNIFICANT, FEWER, DISPUTED = "*", "†", "‡"
RUN, PAIR = ["benchmark", "model"], ["condition", "baseline"]
_DEFAULTS = dict.fromkeys(["benchmark", "model_group", "note", "changes_under"], "")
_UNMARKED = {"oracle": False, "testable": True, "survives": True}


def with_defaults(effects: pd.DataFrame) -> pd.DataFrame:
    """With the columns of `all_effects` that plain rows of `against_baseline` lack."""
    lacking = {key: value for key, value in (_DEFAULTS | _UNMARKED).items() if key not in effects}
    return effects.assign(**lacking).reset_index(drop=True)


def is_grid(effects: pd.DataFrame) -> bool:
    """Whether models by conditions is full enough to print. If not, each effect gets a row."""
    runs, pairs = (len(effects[keys].drop_duplicates()) for keys in (RUN, PAIR))
    return pairs > 1 and len(effects) >= 0.6 * runs * pairs


def marks_of(effects: pd.DataFrame, alpha: float) -> list[str]:
    has_fewer = (effects["n"] < effects.groupby(RUN)["n"].transform("max")) & is_grid(effects)
    return [
        SIGNIFICANT * (p < alpha) + FEWER * fewer + DISPUTED * (not survives)
        for p, fewer, survives in zip(
            effects["p_holm"], has_fewer, effects["survives"], strict=True
        )
    ]


def _named(effects: pd.DataFrame, names: Names, with_benchmark: bool = False) -> pd.DataFrame:
    effects = with_defaults(effects)
    conditions = names.apart([*effects["baseline"], *effects["condition"]])
    benchmark = effects["benchmark"].map(names.apart(effects["benchmark"]))
    sections = zip(benchmark, effects["model_group"].map(names), strict=True)
    with_benchmark |= effects["benchmark"].nunique() > 1
    return effects.assign(
        section=[
            ", ".join(filter(None, [name * with_benchmark, group])) for name, group in sections
        ],
        who=effects["model"].map(names.apart(effects["model"])),
        what=effects["condition"].map(conditions),
        against=effects["baseline"].map(conditions),
    )


def _cells(effect: Any) -> tuple[Cell, Cell, Cell]:
    """The accuracy under the baseline and under the condition, and the difference."""
    before, after = (
        Replies(effect.model, {effect.benchmark: getattr(effect, c)}) for c in PAIR[::-1]
    )
    return (
        Cell(
            form.percent(effect.baseline_accuracy),
            replies=before._replace(paired_with=effect.condition),
        ),
        Cell(form.percent(effect.accuracy), replies=after._replace(paired_with=effect.baseline)),
        Cell(
            form.points(effect.delta),
            effect.marks,
            replies=after._replace(baseline=effect.baseline),
        ),
    )


def describe_ablation(
    effects: pd.DataFrame, names: Names, intervals: bool = False, alpha: float = 0.05
) -> Table:
    effects = _named(effects, names)
    effects["marks"] = marks_of(effects, alpha)
    return _as_grid(effects, intervals) if is_grid(effects) else _as_list(effects)


def _as_grid(effects: pd.DataFrame, intervals: bool) -> Table:
    pairs = effects[["against", "what"]].drop_duplicates().groupby("against", sort=False)["what"]
    columns = {
        (against, what): Heading(what or against, f"Against {against}" * (pairs.ngroups > 1))
        for against, own in pairs
        for what in [None, *own]
    }
    rows = []
    for (section, who), own in effects.groupby(["section", "who"], sort=False):
        cells = dict.fromkeys(columns, Cell(form.MISSING))
        for effect in own.sort_values("n", kind="stable").itertuples():
            before, after, change = _cells(effect)
            bounds = f" {form.interval(effect.low, effect.high)}" * intervals
            note = f"({change.text}{bounds}){effect.marks}"
            cells[effect.against, effect.what] = change._replace(text=after.text, note=note)
            cells[effect.against, None] = before._replace(note=FEWER * (FEWER in effect.marks))
        rows.append([Heading(who, section), form.count(own["n"].max()), *cells.values()])
    table = Table.of(["Model", Heading("n", pinned=True), *columns.values()], rows, "Condition")
    return table.turned() if len(columns) > max(5, 2 * len(rows)) else table


def _as_list(effects: pd.DataFrame) -> Table:
    first, several = effects.iloc[0], len(effects[PAIR].drop_duplicates()) > 1
    sides = ["Before", "After"] if several else [first["against"], first["what"]]
    head = [
        "Model",
        *["Condition", "Baseline"] * several,
        "n",
        *sides,
        "Change",
        "95% interval",
        "p",
    ]
    rows = [
        [
            Heading(effect.who, effect.section),
            *[effect.what, effect.against] * several,
            form.count(effect.n),
            *_cells(effect),
            form.interval(effect.low, effect.high),
            form.p_value(effect.p_holm),
        ]
        for effect in gathered(effects, "section").itertuples()
    ]
    return Table.of(head, rows)


def draw_ablation(
    effects: pd.DataFrame,
    names: Names,
    colours: Mapping[str, str],
    page: Page,
    width: str | None = None,
    alpha: float = 0.05,
    *,
    detailed: bool = False,
) -> list[Figure]:
    """Every effect, filled if significant. A panel is a contrast or a model, if they are few.

    The appendix's figure is `detailed`: it adds both accuracies, n, and what weakens an effect.
    """
    effects = _named(effects, names, with_benchmark=detailed)
    dots = effects.assign(value=effects["delta"], text=effects["delta"].map(form.points), Zero=0)
    dots["colour"] = [colours[model] for model in effects["model"]]
    dots["filled"] = effects["p_holm"] < alpha
    if detailed:
        dots["colour"] = dots["colour"].where(effects["testable"], GREY)
        dots["text"] += [
            f"{'†' * (not e.survives)} ({form.percent(e.baseline_accuracy)} → "
            f"{form.percent(e.accuracy)}, n = {e.n:,})"
            for e in effects.itertuples()
        ]
    contrast, who = effects["what"] + " vs " + effects["against"], effects["who"]
    xlabel, against = "Change in accuracy (points)", effects["against"].unique()
    if len(against) == 1 and len(against[0]) <= 16:
        contrast, xlabel = effects["what"], f"Change from {against[0]} (points)"
    dots["panel"], dots["label"] = sorted([contrast, who], key=lambda side: side.nunique())
    if detailed or not fits_in_panels(dots, page, width):
        section = (effects["section"] + ": ").where(effects["section"] != "", "")
        few, many = sorted([contrast, who], key=lambda side: (section + side).nunique())
        dots = dots.assign(panel="", section=section + few, label=many)
    return forest(dots, xlabel, page, width)
