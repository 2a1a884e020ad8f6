"""The ablation table and figure. They show effects as `all_effects` gives them, and test none."""

from collections.abc import Mapping
from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from helpers.report import number_forms as form
from helpers.report.exhibits.drawing import MOST_PANELS, forest
from helpers.report.names import Names
from helpers.report.table_description import Cell, Heading, Table
from helpers.report.venues import Page

SIGNIFICANT, FEWER, DISPUTED = "*", "†", "‡"
RUN, PAIR = ["benchmark", "model"], ["condition", "baseline"]


def is_grid(effects: pd.DataFrame) -> bool:
    """Whether models by conditions is full enough to print. If not, each effect gets a row."""
    runs, pairs = (len(effects.filter(keys).drop_duplicates()) for keys in (RUN, PAIR))
    return pairs > 1 and len(effects) >= 0.6 * runs * pairs


def marked(effects: pd.DataFrame, alpha: float) -> pd.DataFrame:
    """With each effect's `marks`, and the columns that a plain comparison may lack."""
    effects = effects.assign(
        benchmark=effects.get("benchmark", ""), model_group=effects.get("model_group", "")
    )
    most = effects.groupby(RUN)["n"].transform("max")
    marks = {
        SIGNIFICANT: effects["p_holm"] < alpha,
        FEWER: (effects["n"] < most) & is_grid(effects),
        DISPUTED: ~effects.assign(survives=effects.get("survives", True))["survives"].astype(bool),
    }
    rows = pd.DataFrame(marks).to_numpy()
    return effects.assign(
        marks=["".join(m for m, on in zip(marks, row, strict=True) if on) for row in rows]
    )


def _named(effects: pd.DataFrame, names: Names, alpha: float) -> pd.DataFrame:
    effects = marked(effects, alpha)
    conditions = names.apart([*effects["baseline"], *effects["condition"]])
    benchmark = effects["benchmark"].map(names.apart(effects["benchmark"]))
    sections = zip(benchmark, effects["model_group"].map(names), strict=True)
    several = effects["benchmark"].nunique() > 1
    return effects.assign(
        section=[", ".join(filter(None, [name * several, group])) for name, group in sections],
        who=effects["model"].map(names.apart(effects["model"])),
        what=effects["condition"].map(conditions),
        against=effects["baseline"].map(conditions),
    )


def _replies(effect: Any, of: str) -> dict[str, Any]:
    """The filter for the replies behind an effect's "difference", "baseline" or "condition"."""
    condition = effect.baseline if of == "baseline" else effect.condition
    other = effect.condition if of == "baseline" else effect.baseline
    return {
        "benchmarks": [effect.benchmark],
        "model": effect.model,
        "condition": condition,
        "conditions": {effect.benchmark: condition},
        **{"scorer": "correct", "grouping": "", "group": ""},
        "baseline" if of == "difference" else "paired_with": other,
    }


def describe_ablation(
    effects: pd.DataFrame, names: Names, intervals: bool = False, alpha: float = 0.05
) -> Table:
    effects = _named(effects, names, alpha)
    return _as_grid(effects, intervals) if is_grid(effects) else _as_list(effects)


def _as_grid(effects: pd.DataFrame, intervals: bool) -> Table:
    pairs = effects[["against", "what"]].drop_duplicates().groupby("against", sort=False)["what"]
    keys = [(against, what) for against, own in pairs for what in [None, *own]]
    columns = [Heading("n", pinned=True)] + [
        Heading(what or against, f"Against {against}" * (pairs.ngroups > 1), pinned=False)
        for against, what in keys
    ]
    rows, cells = [], []
    for (section, who), own in effects.groupby(["section", "who"], sort=False):
        found: dict[tuple[str, str | None], Cell] = {}
        for effect in own.sort_values("n", kind="stable").itertuples():
            bounds = f" {form.interval(effect.low, effect.high)}" * intervals
            change = f"({form.points(effect.delta)}{bounds}){effect.marks}"
            behind = _replies(effect, "difference")
            found[effect.against, effect.what] = Cell(
                form.percent(effect.accuracy), change, "", behind
            )
            base, fewer = form.percent(effect.baseline_accuracy), FEWER * (FEWER in effect.marks)
            found[effect.against, None] = Cell(base, fewer, "", _replies(effect, "baseline"))
        rows.append(Heading(who, section))
        cells.append([Cell(form.count(own["n"].max())), *(found.get(k, Cell("–")) for k in keys)])
    table = Table("Model", rows, columns, cells, "Condition")
    return table.turned() if len(keys) > max(5, 2 * len(rows)) else table


def _as_list(effects: pd.DataFrame) -> Table:
    first = effects.iloc[0]
    is_one = len(effects[PAIR].drop_duplicates()) == 1
    sides = [first["against"], first["what"]] if is_one else ["Before", "After"]
    columns = [Heading(text, prose=True) for text in ["Condition", "Baseline"] * (not is_one)]
    columns += map(Heading, ["n", *sides, "Change", "95% interval", "p"])
    rows, cells = [], []
    for section, own in effects.groupby("section", sort=False):
        for effect in own.itertuples():
            rows.append(Heading(effect.who, section))
            cells.append(
                [
                    *[Cell(effect.what), Cell(effect.against)] * (not is_one),
                    Cell(form.count(effect.n)),
                    Cell(
                        form.percent(effect.baseline_accuracy), replies=_replies(effect, "baseline")
                    ),
                    Cell(form.percent(effect.accuracy), replies=_replies(effect, "condition")),
                    Cell(
                        form.points(effect.delta), effect.marks, "", _replies(effect, "difference")
                    ),
                    Cell(form.interval(effect.low, effect.high)),
                    Cell(form.p_value(effect.p_holm)),
                ]
            )
    return Table("Model", rows, columns, cells)


def draw_ablation(
    effects: pd.DataFrame,
    names: Names,
    colours: Mapping[str, str],
    page: Page,
    width: str | None = None,
    alpha: float = 0.05,
    *,
    paged: bool = True,
) -> list[Figure]:
    """Every effect, filled if significant. A panel is a contrast or a model, if they are few."""
    effects = _named(effects, names, alpha)
    contrast, who = effects["what"] + " vs " + effects["against"], effects["who"]
    xlabel, against = "Change in accuracy (points)", effects["against"].unique()
    if len(against) == 1 and len(against[0]) <= 16:
        contrast, xlabel = effects["what"], f"Change from {against[0]} (points)"
    few, many = sorted([contrast, who], key=lambda side: side.nunique())
    most = 1 if width == "column" and page.column < 300 else MOST_PANELS
    cells = few.nunique() * len(effects[["section"]].assign(many=many).drop_duplicates())
    if few.nunique() <= most and len(effects) >= 0.6 * cells:
        places = {"panel": few, "label": many}
    else:
        section = (effects["section"] + ": ").where(effects["section"] != "", "")
        runs, pairs = ((section + side).nunique() for side in (who, contrast))
        few, many = (who, contrast) if runs < pairs else (contrast, who)
        places = {"panel": "", "section": section + few, "label": many}
    dots = effects.assign(
        **places,
        value=effects["delta"],
        text=effects["delta"].map(form.points),
        colour=[colours[model] for model in effects["model"]],
        filled=effects["p_holm"] < alpha,
    )
    return forest(dots, None, xlabel, page, width, paged=paged)
