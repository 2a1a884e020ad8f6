"""The results table: models by a grouping of the items, by benchmarks, conditions or scorers."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from helpers.errors import UserError, suggest
from helpers.report import number_forms as form
from helpers.report.exhibits.drawing import MOST_PANELS, forest
from helpers.report.names import Names
from helpers.report.style import GREY, INK, PALETTE
from helpers.report.table_description import Cell, Heading, Table
from helpers.report.venues import Page
from helpers.stats import accuracy, main_runs, ranks
from helpers.stats.accuracy import plain, verdicts_of
from helpers.stats.clusters import codes_of, units_of
from helpers.stats.intervals import Interval
from helpers.study.exhibit_spec import PublishedRow

TOTAL, FEWER, OTHER_CONDITION = "all", "†", "‡"
ITEM = ["benchmark", "id"]
COLUMNS = ["model", "column", "n", "correct", "accuracy", "low", "high", "items", "best"]
COLUMNS += ["source", "cited", "condition", "model_group", "by"]
Models = Sequence[str] | Mapping[str, Sequence[str]]
_SCORERS = ("rules", "strict", "lenient", "published", "judge", "graded", "reviewed")
_LEVELS = ("very easy", "easy", "low", "medium", "high", "hard", "very hard")


def results_table(
    scores: pd.DataFrame,
    columns: str | None = None,
    *,
    models: Models = (),
    conditions: Sequence[str] = (),
    baseline: str = "base",
    people: pd.DataFrame | None = None,
    published: Sequence[PublishedRow | Mapping[str, Any]] = (),
    groups: pd.DataFrame | None = None,
    scorers: Sequence[str] = _SCORERS,
    interval: Interval = "wilson",
) -> pd.DataFrame:
    """One row a cell: model, column (`all` for the total), n, correct, accuracy, low and high.

    `columns` is a column of `scores`, a grouping in `groups` (id, grouping, group), or "scorer".
    Each model is taken under its main condition, or under each of `conditions`. `people` has id
    and human_accuracy. `source` tells the measured rows from people's, chance and `published` ones.
    `best` marks the best of a column, and each model that no other is shown to beat.
    """
    unnamed = {"benchmark": "", "condition": baseline}
    scores = scores.assign(**{key: value for key, value in unnamed.items() if key not in scores})
    runs = shown_runs(scores, columns, models, conditions, baseline)
    if columns is None and runs["benchmark"].nunique() > 1:
        columns = "benchmark"
    by = columns or ""
    several = len(conditions) > 1 and by != "condition"
    runs = runs.assign(_row=codes_of(runs, ["model", "condition"] if several else ["model"]))
    cells = _by_column(runs, by, groups, scorers)
    if cells.empty:
        return pd.DataFrame(columns=COLUMNS)

    table = accuracy(cells, ["_row", "column"], interval=interval)
    about = cells.drop_duplicates(["_row", "column", "condition"]).pipe(plain)
    about = about.groupby(["_row", "column"]).agg({"model": "first", "condition": _joined})
    table = table.join(about, on=["_row", "column"]).assign(source="measured")
    table["best"] = _best(cells, table)
    group_of = model_groups(models)
    table["model_group"] = [group_of.get(model, "") for model in table["model"]]
    order = _column_order(table["column"].unique(), by, conditions)
    table = _in_row_order(table, list(group_of), conditions if several else ())

    others = [*_references(cells, people, by, set(table["model"])), *_typed(published, order)]
    table = pd.concat([table, *others], ignore_index=True).reindex(columns=COLUMNS).assign(by=by)
    words = ["cited", "condition", "model_group"]
    table[words], table["best"] = table[words].astype("str").fillna(""), table["best"].eq(True)
    row = codes_of(table, ["source", "cited", "model", *["condition"] * several])
    table = table.iloc[np.lexsort((table["column"].map(order.index), row))]
    counted = dict.fromkeys(["n", "correct", "items"], "Int64")
    return table.astype(counted).reset_index(drop=True)


def model_groups(models: Models) -> dict[str, str]:
    """Each model's group, in the order given."""
    grouped = models if isinstance(models, Mapping) else {"": models}
    return {model: group for group, members in grouped.items() for model in members}


def shown_runs(
    scores: pd.DataFrame,
    columns: str | None,
    models: Models,
    conditions: Sequence[str],
    baseline: str,
) -> pd.DataFrame:
    """The replies that the table stands on."""
    scores = scores[scores["final"]] if "final" in scores else scores
    for column, wanted in [("model", list(model_groups(models))), ("condition", conditions)]:
        known = list(scores[column].unique())
        if absent := [name for name in wanted if name not in known]:
            raise UserError(f'No reply has the {column} "{absent[0]}". {suggest(absent[0], known)}')
        scores = scores[scores[column].isin(wanted)] if wanted else scores
    is_chosen = conditions or columns == "condition" or scores.empty
    return scores if is_chosen else main_runs(scores, baseline)


def _by_column(
    runs: pd.DataFrame, by: str, groups: pd.DataFrame | None, scorers: Sequence[str]
) -> pd.DataFrame:
    """Each reply with a verdict, once for every column that it counts in."""
    kept = runs.filter([*ITEM, "_row", "model", "condition", "cluster", "chance"])
    kept = kept.assign(correct=verdicts_of(runs, "correct"))
    if by == "scorer":
        present = [scorer for scorer in scorers if scorer in runs] or ["correct"]
        parts = [kept.assign(column=name, correct=verdicts_of(runs, name)) for name in present]
    elif by in ("", "benchmark", "condition"):
        parts = [kept.assign(column=runs[by].astype("str"))] if by else []
    elif groups is not None and (groups["grouping"] == by).any():
        own = groups[groups["grouping"] == by].filter([*ITEM, "group"])
        parts = [plain(kept).merge(own).rename(columns={"group": "column"})]
    elif groups is None and by in runs:
        members = kept.assign(column=runs[by]).explode("column").dropna(subset="column")
        parts = [members.astype({"column": "str"}).query("column != ''")]
    else:
        known = [*(runs if groups is None else groups["grouping"].unique()), "benchmark", "scorer"]
        raise UserError(f'The items have no grouping "{by}". {suggest(by, set(known))}')
    parts = [part.assign(column=part["column"].replace(TOTAL, f"{by}={TOTAL}")) for part in parts]
    if by not in ("scorer", "condition"):
        # A total over other benchmarks than the next row's would not bear comparison.
        met = kept.dropna(subset="correct").groupby("_row")["benchmark"].nunique()
        whole = met.index[met == kept.loc[kept["correct"].notna(), "benchmark"].nunique()]
        parts.append(kept[kept["_row"].isin(whole)].assign(column=TOTAL))
    return pd.concat(parts, ignore_index=True).dropna(subset="correct")


def _joined(conditions: pd.Series) -> str:
    return " / ".join(conditions)


def _best(cells: pd.DataFrame, table: pd.DataFrame) -> Any:
    """`ranks`, with each column standing as a benchmark of its own."""
    item, cluster = units_of(cells)
    contest = cells[["column", "_row", "correct"]].assign(id=item, cluster=cluster)
    ranked = ranks(contest.rename(columns={"column": "benchmark", "_row": "model"}))
    ranked = ranked[ranked.groupby("benchmark")["model"].transform("size") > 1]
    best = ranked.loc[(ranked["rank_low"] == 1) & (ranked["accuracy"] > 0), ["model", "benchmark"]]
    return pd.MultiIndex.from_frame(table[["_row", "column"]]).isin(pd.MultiIndex.from_frame(best))


def naturally(name: str) -> tuple[int, list[str | int]]:
    """A key that sorts "9" before "10", and "medium" before "hard"."""
    pieces = re.split(r"(\d+)", name.lower())
    level = _LEVELS.index(name.lower()) if name.lower() in _LEVELS else len(_LEVELS)
    return level, [int(piece) if at % 2 else piece for at, piece in enumerate(pieces)]


def _column_order(columns: Sequence[str], by: str, conditions: Sequence[str]) -> list[str]:
    parts = [column for column in columns if column != TOTAL]
    if by == "condition" and conditions:
        parts.sort(key=[*conditions, *parts].index)
    elif by not in ("benchmark", "condition", "scorer"):
        parts.sort(key=naturally)
    return parts + [TOTAL] * (TOTAL in columns)


def _in_row_order(table: pd.DataFrame, models: list[str], conditions: Sequence[str]) -> Any:
    """As given, or else the best first. Rows with a total come before those without."""
    total = table["accuracy"].where(table["column"] == TOTAL).groupby(table["_row"])
    keys = {
        "condition": table["condition"].map({name: at for at, name in enumerate(conditions)}),
        "given": table["model"].map({name: at for at, name in enumerate(models)}),
        "total": -total.transform("max"),
        "mean": -table.groupby("_row")["accuracy"].transform("mean"),
        "row": table["_row"],
    }
    return table.loc[pd.DataFrame(keys).sort_values(list(keys)).index]


def _references(
    cells: pd.DataFrame, people: pd.DataFrame | None, by: str, models: set[str]
) -> list[pd.DataFrame]:
    """The rows for people and for chance, over the items that some model met."""
    items, rows = plain(cells.drop_duplicates(["column", *ITEM])), {}
    if people is not None and len(people):
        rates = people.filter([*ITEM, "human_accuracy", "lenient"]).astype(
            {"id": items["id"].dtype}
        )
        rated = items.merge(rates)
        rated["correct"] = rated["human_accuracy"]
        if by == "scorer" and "lenient" in rated:
            rated["correct"] = rated["correct"].mask(rated["column"] == "lenient", rated["lenient"])
        if by == "scorer":  # people's answers meet no other scorer
            rated = rated[rated["column"].isin(["rules", "correct", "lenient"])]
        if rated["benchmark"].nunique() < items["benchmark"].nunique():
            rated = rated[rated["column"] != TOTAL]
        rows["people"] = accuracy(rated, "column").assign(n=lambda table: table["items"])
    if "chance" in items and items["chance"].any():
        chance = items.groupby("column")["chance"].agg(accuracy="mean", n="size", items="size")
        rows["chance"] = chance.reset_index()
    return [
        row.drop(columns="correct", errors="ignore").assign(
            model=f"({source})" if source in models else source, source=source
        )
        for source, row in rows.items()
        if len(row)
    ]


def _typed(published: Sequence[PublishedRow | Mapping[str, Any]], columns: list[str]) -> Any:
    for row in map(PublishedRow.model_validate, published):
        if unknown := [column for column in row.values if column not in columns]:
            raise UserError(
                f'The published row "{row.model}" has a value for "{unknown[0]}", which is no '
                f"column of the table. {suggest(unknown[0], columns)}"
            )
        values = pd.Series(row.values, name="accuracy").rename_axis("column") / 100
        yield values.reset_index().assign(model=row.model, source="published", cited=row.source)


def reference_name(source: str, models: Iterable[str]) -> str:
    """The row for "people" or "chance", told apart from any model that has that name."""
    gloss = {"people": " (human answers)", "chance": " (random guess)"}[source]
    return source.capitalize() + gloss * any(name.casefold() == source for name in models)


def _labelled(table: pd.DataFrame, names: Names) -> pd.DataFrame:
    """With the `section` and `label` of each cell's row, its column's `title`, and a `remark`."""
    measured = table[table["source"] == "measured"]
    printed = names.apart(measured["model"].unique())
    by_condition = bool(measured.duplicated(["model", "column"]).any())
    is_plain = by_condition or (table["by"] == "condition").all()
    usual = measured.loc[measured["column"] != TOTAL, "condition"]
    usual = (usual if len(usual) else measured["condition"]).mode().iloc[0]
    has_one = measured.groupby("model")["condition"].nunique() == 1

    def place(cell: Any) -> tuple[str, str, str]:
        if cell.source == "published":
            label = f"{names(cell.model)} ({cell.cited})"
            return "Reported by others, not measured here", label, ""
        if cell.source != "measured":
            return "", reference_name(cell.source, printed.values()), ""
        section = [names(cell.model_group), names(cell.condition) * by_condition]
        is_usual = is_plain or cell.condition == usual
        odd = "" if is_usual else f"({', '.join(map(names, cell.condition.split(' / ')))})"
        if has_one[cell.model]:
            return ", ".join(filter(None, section)), f"{printed[cell.model]} {odd}".strip(), ""
        return ", ".join(filter(None, section)), printed[cell.model], odd * (cell.column != TOTAL)

    titles = names.apart(table["column"].unique()) | {
        f"{table['by'].iloc[0]}={TOTAL}": names(TOTAL)
    }
    is_taken = any(titles[key].casefold() == "all" for key in set(table["column"]) - {TOTAL})
    titles[TOTAL] = "Total" if is_taken else "All"
    places = pd.DataFrame(
        map(place, table.itertuples()), table.index, ["section", "label", "remark"]
    )
    return table.join(places).assign(title=table["column"].map(titles))


def has_fewer(table: pd.DataFrame) -> pd.Series:
    """Whether a cell stands on fewer items than its column has."""
    most = table.groupby("column")["items"].transform("max")
    return (table["items"] < most).fillna(False).astype(bool)


def describe_results(
    table: pd.DataFrame,
    names: Names,
    intervals: bool = False,
    replies: Callable[[Any], dict[str, Any]] | None = None,
) -> Table:
    """`replies` gives the filter for the replies behind a measured cell."""
    by = table["by"].iloc[0]
    table = _labelled(table, names).assign(fewer=has_fewer(table))
    columns = table.groupby("column", sort=False).agg({"title": "first", "items": "max"})
    if by not in ("benchmark", "condition", "scorer") or TOTAL in columns.index:
        columns = columns.loc[_column_order(list(columns.index), by, ())]
    if len(columns) == 1 and not by:
        columns["title"] = "Accuracy"

    tops = table[table["best"]].groupby("column")["accuracy"].max()

    def described(cell: Any) -> Cell:
        notes = [form.interval(cell.low, cell.high) * intervals, cell.remark, FEWER * cell.fewer]
        face: Any = "bold" * cell.best + "italic" * (cell.source == "published")
        face = "top" if cell.best and cell.accuracy == tops[cell.column] else face
        behind = replies(cell) if replies and cell.source == "measured" else None
        return Cell(form.percent(cell.accuracy), " ".join(filter(None, notes)), face, behind)

    rows = [Heading("Items (n)", pinned=True)]
    cells = [[Cell(form.count(items)) for items in columns["items"]]]
    last = "measured"
    for (source, section, label), own in table.groupby(["source", "section", "label"], sort=False):
        rows.append(Heading(label, section, apart=last == "measured" != source))
        found = {cell.column: described(cell) for cell in own.itertuples()}
        cells.append([found.get(column, Cell("–")) for column in columns.index])
        last = source
    headings = [Heading(title, apart=key == TOTAL) for key, title in columns["title"].items()]
    corner = names(by)[:1].upper() + names(by)[1:] if by.isalpha() else names(by)
    return Table("Model", rows, headings, cells, corner if by else None)


def draw_results(
    table: pd.DataFrame, names: Names, page: Page, width: str | None = None, *, paged: bool = True
) -> list[Figure]:
    """A panel for each column, or a section for each where there are many."""
    table = _labelled(table, names)
    if (table["by"] == "benchmark").all():  # a pooled total would only crowd the figure
        table = table[table["column"] != TOTAL]
    items = table.groupby("column")["items"].transform("max").map(form.count)
    title = (table["title"] + ", n = ").mask(table["by"] == "", "n = ") + items
    size, measured = table["column"].nunique(), table[table["source"] == "measured"]
    is_full = len(measured) >= 0.6 * size * len(measured[["section", "label"]].drop_duplicates())
    if size <= (1 if width == "column" and page.column < 300 else MOST_PANELS) and is_full:
        table = table.assign(panel=title)
    else:
        if measured.duplicated(["column", "label"]).any():  # a model under several conditions
            title += (": " + table["section"]).where(table["section"] != "", "")
        order = _column_order(list(table["column"].unique()), table["by"].iloc[0], ())
        table = table.assign(panel="", section=title, place=table["column"].map(order.index))
        table = table.sort_values("place", kind="stable")
    marks = has_fewer(table).map({True: FEWER, False: ""})
    marks += (table["remark"] != "").map({True: OTHER_CONDITION, False: ""})
    dots = table[table["source"] != "chance"].assign(
        value=table["accuracy"],
        text=table["accuracy"].map(form.percent) + marks,
        filled=table["source"] != "published",
        colour=table["source"].map({"measured": PALETTE[0], "people": INK, "published": GREY}),
    )
    lines = table[table["source"].isin(["people", "chance"]) & (table["accuracy"] > 0)]
    lines = lines.assign(label=lines["source"].str.capitalize(), value=lines["accuracy"])
    lines = lines[["column", "label", "value"]].merge(dots[["column", "panel", "section"]])
    return forest(dots, lines.drop_duplicates(), "Accuracy (%)", page, width, paged=paged)
