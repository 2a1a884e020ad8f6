"""A study's `results` and `ablation` exhibits: which replies they take, and what captions say."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from helpers.report import number_forms as form
from helpers.report.effects import ABLATIONS
from helpers.report.exhibits import ablation_exhibit as ablations
from helpers.report.exhibits.exhibit import Exhibit, NoDataError
from helpers.report.exhibits.results_cells import ITEM, TOTAL, results_table
from helpers.report.exhibits.results_exhibit import (
    FEWER,
    OTHER_CONDITION,
    describe_results,
    draw_results,
    has_fewer,
)
from helpers.report.sentences import counted, listed
from helpers.report.table_description import Replies
from helpers.stats.accuracy import plain
from helpers.stats.clusters import codes_of, units_of
from helpers.stats.standing import RUN

_MOST_NOTES = 4
_NO_GROUPING = ("", "benchmark", "condition", "scorer")


def results(exhibit: Exhibit) -> None:
    material, spec, study = exhibit.material, exhibit.spec, exhibit.material.study
    _check_conditions(exhibit)
    if spec.conditions or spec.columns == "condition":
        runs = exhibit.select(material.scores)
        if spec.conditions:
            runs = exhibit.keep(runs[runs["condition"].isin(spec.conditions)])
    else:
        runs = exhibit.select_main_runs()
    conditions = [name for name in spec.conditions if (runs["condition"] == name).any()]
    present = set(runs["model"].unique())  # not one whose every call failed
    grouped = spec.models if isinstance(spec.models, dict) else {"": spec.models}
    groups = material.groups[material.groups["benchmark"].isin(exhibit.benchmarks)]
    labels = {column: label for label, column in material.results.scorers.items() if column in runs}
    # Strict rules on bare answers, say, find nothing: that tells of the format, not of the models.
    blind = [c for c in labels if spec.columns == "scorer" and runs[c].max() == 0]
    blind = blind if runs["correct"].any() else []
    unseen = listed(exhibit.names(labels.pop(column)) for column in blind)
    exhibit.frame = table = results_table(
        runs,
        spec.columns,
        models={group: [m for m in own if m in present] for group, own in grouped.items()},
        conditions=conditions,
        baseline=None,
        people=material.people,
        published=spec.published,
        groups=groups,
        scorers=list(labels),
        interval=study.interval,
    )
    if table.empty:
        raise NoDataError
    by, measured = table["by"].iloc[0], table[table["source"] == "measured"]
    names = exhibit.names.adding(labels if by == "scorer" else {})
    shown = plain(runs[RUN].drop_duplicates())
    split_by = f", by {names(by)}" if by not in ("", "benchmark") else ""
    exhibit.title = f"Accuracy (%) on {exhibit.on()}{split_by}"
    shared = [
        _sample(exhibit, measured, runs),
        exhibit.scorer() * (by != "scorer"),
        exhibit.left_out,
        f"Not shown, as they find no reply right: {unseen}." * bool(blind),
        _people(table),
        f"{FEWER} On fewer items." * bool(has_fewer(table).any()),
    ]
    intervals = f"are 95% {'Wilson' if study.interval == 'wilson' else 'bootstrap'} intervals"
    intervals += ", allowing for related items" * _has_clusters(runs)
    if spec.show != "figure":
        has_intervals = spec.intervals or (not by and "intervals" not in spec.model_fields_set)
        overlaps = groups[groups["grouping"] == by].duplicated(ITEM).any()
        exhibit.table = describe_results(table, names, has_intervals, partial(_replies, shown))
        exhibit.method = [
            *shared,
            "Bold: the best (underlined) and its ties, which no model beats at p < 0.05 (paired "
            "tests, Holm's correction by column)." * bool(table["best"].any()),
            f"Brackets {intervals}." * has_intervals,
            _pooling(measured)
            * (len(exhibit.benchmarks) > 1 and by not in ("scorer", "condition")),
            "An item may count in several columns." * bool(overlaps),
            "Italics: typed in from the source named." * bool(spec.published),
        ]
    if spec.show in ("figure", "both"):
        most = shown.groupby("model")["condition"].nunique().max()
        is_mixed = by == "benchmark" and int(most) > max(1, len(conditions))
        exhibit.figures = draw_results(table, names, exhibit.page, spec.width)
        exhibit.figure_method = [
            *shared,
            f"{OTHER_CONDITION} Under another condition than the rest." * is_mixed,
            f"Lines {intervals}.",
            "Hollow dots were reported by others." * bool(spec.published),
        ]


def _replies(runs: pd.DataFrame, cell: Any) -> Replies:
    group = {TOTAL: "", f"{cell.by}={TOTAL}": TOTAL}.get(cell.column, cell.column)
    conditions = {
        benchmark: condition
        for benchmark, model, condition in runs.to_numpy()
        if model == cell.model
        and f" / {condition} / " in f" / {cell.condition} / "
        and (cell.by != "benchmark" or group in ("", benchmark))
    }
    within = (cell.by, group) if group and cell.by not in _NO_GROUPING else ()
    return Replies(cell.model, conditions, group if cell.by == "scorer" else "correct", *within)


def _pooling(measured: pd.DataFrame) -> str:
    lacking = set(measured["model"]) - set(measured.loc[measured["column"] == TOTAL, "model"])
    return f"The total pools the items{', for models that met every benchmark' * bool(lacking)}."


def _check_conditions(exhibit: Exhibit) -> None:
    material = exhibit.material
    planned = {name for run in material.study.all_runs() for name in run.conditions}
    exhibit.check(
        "condition", exhibit.spec.conditions, {*planned, *material.scores["condition"].unique()}
    )


def _sample(exhibit: Exhibit, measured: pd.DataFrame, runs: pd.DataFrame) -> str:
    text = f"n = {form.count(len(runs[ITEM].drop_duplicates()))} items"
    if (measured["n"] > measured["items"]).any():
        text += ", with repeats averaged"
    if runs["condition"].nunique() == 1 and (condition := runs["condition"].iloc[0]) != "base":
        text += f"; condition: {exhibit.names(condition)}"
    failed = int((runs["status"] == "error").sum())
    return text + f"; replies with no verdict ({failed:,}) are left out" * bool(failed) + "."


def _people(table: pd.DataFrame) -> str:
    people = table[table["source"] == "people"]
    is_total = people["column"] == TOTAL
    by = table["by"].iloc[0]
    sizes = people.loc[~is_total if by in ("benchmark", "scorer") else is_total, "items"]
    sizes = sizes if by == "benchmark" else sizes.drop_duplicates()
    over = " and ".join(map(form.count, sizes)) if 0 < len(sizes) <= 3 else "the rated"
    return f"People: their mean over {over} items." * bool(len(people))


def _has_clusters(scores: pd.DataFrame) -> bool:
    item, cluster = units_of(scores)
    return bool(cluster.max() < item.max())


def ablation(exhibit: Exhibit) -> None:
    material, spec, names = exhibit.material, exhibit.spec, exhibit.names
    exhibit.check("ablation", filter(None, [spec.ablation]), ABLATIONS)
    _check_conditions(exhibit)
    effects, alpha = exhibit.select(material.effects), material.alpha
    if spec.ablation:
        effects = effects[effects["ablation"] == spec.ablation]
    if spec.conditions:
        usual = effects.groupby(["benchmark", "condition"])["baseline"].transform("first")
        is_wanted = (effects["baseline"] == usual) | effects["baseline"].isin(spec.conditions)
        effects = effects[effects["condition"].isin(spec.conditions) & is_wanted]
        place = effects["condition"].map(spec.conditions.index)
        effects = effects.iloc[np.lexsort((place, codes_of(effects, ablations.RUN)))]
    effects = exhibit.keep(effects.reset_index(drop=True))
    conditions, baselines = (listed(map(names, effects[side])) for side in ablations.PAIR)
    if effects["condition"].nunique() > 3:
        conditions = counted(effects["condition"].nunique(), "condition").capitalize()
    if effects["baseline"].nunique() > 2:
        baselines = "their baselines"
    exhibit.title = f"{conditions} against {baselines} on {exhibit.on()}"

    runs = material.scores[material.scores["benchmark"].isin(exhibit.benchmarks)]
    is_simple = not (_has_clusters(runs) or runs["repeat"].nunique() > 1)
    test = "exact McNemar test" if is_simple else "paired sign-flip test"
    corrected = f"p < {alpha:g} ({test}, Holm's correction)"
    notes = [
        f"{exhibit.on(own)}: " * (len(exhibit.benchmarks) > 1) + note
        for note, own in effects.groupby("note", sort=False)["benchmark"]
        if note
    ]
    shared = [
        f"n = {form.counts(effects['n'].min(), effects['n'].max())} paired items.",
        exhibit.scorer(),
        "The answer key decided which items got another try." * bool(effects["oracle"].any()),
        *(
            notes
            if effects["note"].nunique() <= _MOST_NOTES
            else ["The CSV file says how each source differs."]
        ),
        exhibit.left_out,
    ]
    if spec.show != "figure":
        used = "".join(ablations.marks_of(effects, alpha))
        where = " in parentheses" + ", and a 95% interval" * spec.intervals
        exhibit.table = ablations.describe_ablation(effects, names, spec.intervals, alpha)
        exhibit.method = [
            f"Accuracy (%), with its change in points{where * ablations.is_grid(effects)}.",
            f"* {corrected}{': none here' * ('*' not in used)}.",
            "† On fewer items, and against the baseline on those." * ("†" in used),
            "‡ Another scorer gives another verdict." * ("‡" in used),
            *shared,
        ]
    if spec.show != "table":
        colours = material.results.colours
        exhibit.figures = ablations.draw_ablation(
            effects, names, colours, exhibit.page, spec.width, alpha
        )
        how = "Paired changes in accuracy, with 95% intervals."
        exhibit.figure_method = [how, f"Filled dots: {corrected}.", *shared]
