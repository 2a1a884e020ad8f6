"""The numbers of a results table: models by a grouping, by benchmarks, conditions or scorers."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from helpers.errors import UserError, suggest
from helpers.stats import accuracy, all_pairs, holm, main_runs
from helpers.stats.accuracy import joined, plain, verdicts_of
from helpers.stats.clusters import codes_of, first_rows
from helpers.stats.intervals import Interval
from helpers.stats.ranking import with_ranks
from helpers.study.exhibit_spec import Models, PublishedRow, model_groups

TOTAL = "all"
ITEM = ["benchmark", "id"]
COLUMNS = ["model", "column", "n", "correct", "accuracy", "low", "high", "items", "best"]
COLUMNS += ["source", "cited", "condition", "model_group", "by"]
_SCORERS = ("rules", "strict", "lenient", "published", "judge", "graded", "reviewed")
_LEVELS = ("very easy", "easy", "low", "medium", "high", "hard", "very hard")


def results_table(
    scores: pd.DataFrame,
    columns: str | None = None,
    *,
    models: Models = (),
    conditions: Sequence[str] = (),
    baseline: str | None = "base",
    people: pd.DataFrame | None = None,
    published: Sequence[PublishedRow | Mapping[str, Any]] = (),
    groups: pd.DataFrame | None = None,
    scorers: Sequence[str] = _SCORERS,
    interval: Interval = "wilson",
) -> pd.DataFrame:
    """One row a cell: model, column (`all` for the total), n, correct, accuracy, low and high.

    `columns` is a column of `scores`, a grouping in `groups` (id, grouping, group), or "scorer".
    Each model is taken under its main condition, or under each of `conditions`; with no `baseline`,
    `scores` holds only the runs to show. `people` has id and human_accuracy. `source` tells the
    measured rows from people's, chance and `published` ones. `best` marks the best of a column,
    and each model that no other is shown to beat.
    """
    unnamed = {"benchmark": "", "condition": baseline or ""}
    scores = scores.assign(**{key: value for key, value in unnamed.items() if key not in scores})
    runs = _shown_runs(scores, columns, models, conditions, baseline)
    if columns is None and runs["benchmark"].nunique() > 1:
        columns = "benchmark"
    by = columns or ""
    several = len(conditions) > 1 and by != "condition"
    runs = runs.assign(_row=codes_of(runs, ["model", "condition"] if several else ["model"]))
    cells = _by_column(runs, by, groups, scorers)
    if cells.empty:
        return pd.DataFrame(columns=COLUMNS)

    table = accuracy(cells, ["_row", "column"], interval=interval)
    about = plain(cells[["_row", "column", "model", "condition"]].drop_duplicates())
    about = about.groupby(["_row", "column"]).agg({"model": "first", "condition": " / ".join})
    table = table.join(about, on=["_row", "column"]).assign(source="measured")
    table["best"] = _best(cells, table)
    group_of = model_groups(models)
    table["model_group"] = [group_of.get(model, "") for model in table["model"]]
    order = column_order(table["column"].unique(), by, conditions)
    table = _in_row_order(table, list(group_of), conditions if several else ())

    others = [*_references(cells, people, by, set(table["model"])), *_typed(published, order)]
    table = pd.concat([table, *others], ignore_index=True).reindex(columns=COLUMNS).assign(by=by)
    words = ["cited", "condition", "model_group"]
    table[words], table["best"] = table[words].astype("str").fillna(""), table["best"].eq(True)
    row = codes_of(table, ["source", "cited", "model", *["condition"] * several])
    table = table.iloc[np.lexsort((table["column"].map(order.index), row))]
    counted = dict.fromkeys(["n", "correct", "items"], "Int64")
    return table.astype(counted).reset_index(drop=True)


def _shown_runs(
    scores: pd.DataFrame,
    columns: str | None,
    models: Models,
    conditions: Sequence[str],
    baseline: str | None,
) -> pd.DataFrame:
    """The replies that the table stands on."""
    if "final" in scores and not scores["final"].all():
        scores = scores[scores["final"]]
    for column, wanted in [("model", list(model_groups(models))), ("condition", conditions)]:
        known = list(scores[column].unique())
        if absent := [name for name in wanted if name not in known]:
            raise UserError(f'No reply has the {column} "{absent[0]}". {suggest(absent[0], known)}')
        scores = scores[scores[column].isin(wanted)] if wanted else scores
    if baseline is None or conditions or columns == "condition" or scores.empty:
        return scores
    return main_runs(scores, baseline)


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
        parts = [kept.assign(column=runs[by])] if by else []
    elif groups is not None and (groups["grouping"] == by).any():
        own = groups[groups["grouping"] == by].filter([*ITEM, "group"])
        parts = [joined(kept, own).rename(columns={"group": "column"})]
    elif groups is None and by in runs:
        members = kept.assign(column=runs[by]).explode("column").dropna(subset="column")
        parts = [members[members["column"] != ""]]
    else:
        known = [*(runs if groups is None else groups["grouping"].unique()), "benchmark", "scorer"]
        raise UserError(f'The items have no grouping "{by}". {suggest(by, set(known))}')
    for part in parts:
        part["column"] = part["column"].astype("str").replace(TOTAL, f"{by}={TOTAL}")
    if by not in ("scorer", "condition"):
        # A total over other benchmarks than the next row's would not bear comparison.
        met = kept.loc[kept["correct"].notna(), ["_row", "benchmark"]].drop_duplicates()
        whole = met.groupby("_row")["benchmark"].transform("size") == met["benchmark"].nunique()
        parts.append(kept[kept["_row"].isin(met["_row"][whole])].assign(column=TOTAL))
    return (
        pd.concat(parts, ignore_index=True).dropna(subset="correct").astype({"column": "category"})
    )


def _best(cells: pd.DataFrame, table: pd.DataFrame) -> pd.Series:
    """By their ranks, with each column standing as a benchmark of its own."""
    pairs = all_pairs(cells.assign(model=cells["_row"]), by=["column"])
    pairs["p_holm"] = pairs.groupby("column")["p"].transform(holm)
    runs = table.assign(benchmark=table["column"], model=table["_row"])
    ranked = with_ranks(runs, pairs.rename(columns={"column": "benchmark"}))
    has_rivals = ranked.groupby("benchmark")["model"].transform("size") > 1
    return has_rivals & (ranked["rank_low"] == 1) & (ranked["accuracy"] > 0)


def naturally(name: str) -> tuple[int, list[str | int]]:
    """A key that sorts "9" before "10", and "medium" before "hard"."""
    pieces = re.split(r"(\d+)", name.lower())
    level = _LEVELS.index(name.lower()) if name.lower() in _LEVELS else len(_LEVELS)
    return level, [int(piece) if at % 2 else piece for at, piece in enumerate(pieces)]


def column_order(columns: Sequence[str], by: str, conditions: Sequence[str]) -> list[str]:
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
) -> Iterator[pd.DataFrame]:
    """The rows for people and for chance, over the items that some model met."""
    items, rows = cells.iloc[first_rows(codes_of(cells, ["column", *ITEM]))], {}
    if people is not None and len(people):
        rates = people.filter([*ITEM, "human_accuracy", "lenient"])
        rated = joined(items, rates.astype({"id": plain(items.head(0))["id"].dtype}))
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
        rows["chance"] = plain(chance.reset_index())
    for source, row in rows.items():
        if len(row):
            name = f"({source})" if source in models else source
            yield row.drop(columns="correct", errors="ignore").assign(model=name, source=source)


def _typed(published: Sequence[PublishedRow | Mapping[str, Any]], columns: list[str]) -> Any:
    for row in map(PublishedRow.model_validate, published):
        if unknown := [column for column in row.values if column not in columns]:
            raise UserError(
                f'The published row "{row.model}" has a value for "{unknown[0]}", which is no '
                f"column of the table. {suggest(unknown[0], columns)}"
            )
        values = pd.Series(row.values, name="accuracy").rename_axis("column") / 100
        yield values.reset_index().assign(model=row.model, source="published", cited=row.source)
