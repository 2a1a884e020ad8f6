"""A study's `results` and `ablation` exhibits: which replies they take, and what captions say."""

from collections import defaultdict
from typing import Any

import pandas as pd

from helpers.report import number_forms as form
from helpers.report.effects import ABLATIONS
from helpers.report.exhibits import ablation_exhibit as marks
from helpers.report.exhibits.ablation_exhibit import describe_ablation, draw_ablation
from helpers.report.exhibits.material import Exhibit, Material
from helpers.report.exhibits.results_exhibit import (
    FEWER,
    OTHER_CONDITION,
    TOTAL,
    describe_results,
    draw_results,
    has_fewer,
    results_table,
    shown_runs,
)
from helpers.report.names import Names
from helpers.report.sentences import counted, listed
from helpers.stats.clusters import units_of
from helpers.stats.standing import RUN
from helpers.study.exhibit_spec import ExhibitSpec

_MOST_NOTES = 4
_NO_GROUPING = ("", "benchmark", "condition", "scorer")


def results(material: Material, spec: ExhibitSpec) -> Exhibit | None:
    study, book = material.study, material.results
    scores, left_out = material.select(material.scores, spec)
    _check_conditions(material, spec)
    present = {column: set(scores[column].unique()) for column in ("model", "condition")}
    conditions = [name for name in spec.conditions if name in present["condition"]]
    grouped = spec.models if isinstance(spec.models, dict) else {"": spec.models}
    models = {group: [m for m in own if m in present["model"]] for group, own in grouped.items()}
    if scores.empty or (spec.conditions and not conditions):
        return None
    runs = shown_runs(scores, spec.columns, models, conditions, study.baseline)
    benchmarks = list(runs["benchmark"].unique())
    groups = material.groups[material.groups["benchmark"].isin(benchmarks)]
    labels = {column: label for label, column in book.scorers.items() if column in runs}
    # Strict rules on bare answers, say, find nothing: that tells of the format, not of the models.
    blind = [c for c in labels if runs[c].max() == 0 and runs["correct"].any()]
    if spec.columns == "scorer" and blind:
        unseen = listed(material.names(labels.pop(column)) for column in blind)
        left_out = f"{left_out} Not shown, as they find no reply right: {unseen}.".strip()
    table = results_table(
        runs,
        spec.columns,
        models=models,
        conditions=conditions,
        baseline=study.baseline,
        people=material.people,
        published=spec.published,
        groups=groups,
        scorers=list(labels),
        interval=study.interval,
    )
    if table.empty:
        return None
    by = table["by"].iloc[0]
    names = material.names.adding(labels if by == "scorer" else {})
    runs_of = defaultdict(list)
    for benchmark, model, condition in runs[RUN].drop_duplicates().to_numpy():
        runs_of[model].append((benchmark, condition))

    def replies(cell: Any) -> dict[str, Any]:
        group = "" if cell.column == TOTAL else cell.column.removeprefix(f"{by}=")
        is_grouped = bool(group) and by not in _NO_GROUPING
        only = group if by == "condition" else cell.condition * (len(conditions) > 1)
        own = {
            benchmark: condition
            for benchmark, condition in runs_of[cell.model]
            if only in ("", condition) and (by != "benchmark" or group in ("", benchmark))
        }
        return {
            "benchmarks": list(own),
            "model": cell.model,
            "condition": cell.condition if cell.condition in own.values() else "",
            "conditions": own,
            "scorer": cell.column if by == "scorer" else "correct",
            "grouping": by * is_grouped,
            "group": group * is_grouped,
        }

    title = f"Accuracy (%) on {material.on(benchmarks)}"
    exhibit = Exhibit(table, benchmarks, title + f", by {names(by)}" * (by not in _NO_GROUPING[:2]))
    shared = [_sample(table, runs, names), material.scorer(benchmarks) * (by != "scorer"), left_out]
    shared += [_people(table), f"{FEWER} On fewer items." * bool(has_fewer(table).any())]
    if spec.show != "figure":
        has_intervals = spec.intervals or (not by and "intervals" not in spec.model_fields_set)
        exhibit.table = describe_results(table, names, has_intervals, replies)
        exhibit.method = [*shared, *_reading(material, table, runs, has_intervals)]
    if spec.show in ("figure", "both"):
        exhibit.figures = draw_results(table, names, material.page, spec.width)
        hollow = "Hollow dots were reported by others." * bool(spec.published)
        most = max(len({condition for _, condition in own}) for own in runs_of.values())
        is_mixed = by == "benchmark" and most > max(1, len(conditions))
        other = f"{OTHER_CONDITION} Under another condition than the rest." * is_mixed
        exhibit.figure_method = [*shared, other, _intervals(material, runs, "Lines"), hollow]
    return exhibit


def _check_conditions(material: Material, spec: ExhibitSpec) -> None:
    planned = {name for run in material.study.all_runs() for name in run.conditions}
    material.check("condition", spec.conditions, {*planned, *material.scores["condition"].unique()})


def _sample(table: pd.DataFrame, runs: pd.DataFrame, names: Names) -> str:
    measured = table[table["source"] == "measured"]
    text = f"n = {form.count(len(runs[['benchmark', 'id']].drop_duplicates()))} items"
    if (measured["n"] > measured["items"]).any():
        text += ", with repeats averaged"
    if runs["condition"].nunique() == 1 and (condition := runs["condition"].iloc[0]) != "base":
        text += f"; condition: {names(condition)}"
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


def _intervals(material: Material, runs: pd.DataFrame, marks: str) -> str:
    kind = {"wilson": "Wilson", "bootstrap": "bootstrap"}[material.study.interval]
    return (
        f"{marks} are 95% {kind} intervals{', allowing for related items' * _has_clusters(runs)}."
    )


def _reading(
    material: Material, table: pd.DataFrame, runs: pd.DataFrame, has_intervals: bool
) -> list[str]:
    """How to read a results table: only what this one needs."""
    measured = table[table["source"] == "measured"]
    is_total, by = measured["column"] == TOTAL, table["by"].iloc[0]
    has_total = measured.loc[is_total, "model"].nunique() == measured["model"].nunique()
    pooled = "The total pools the items" + ", for models that met every benchmark" * (not has_total)
    members = material.groups[material.groups["grouping"] == by]
    members = members[members["benchmark"].isin(runs["benchmark"].unique())]
    overlaps = members.duplicated(["benchmark", "id"]).any()
    return [
        "Bold: the best (underlined) and its ties, which no model beats at p < 0.05 (paired tests, "
        "Holm's correction by column)." * bool(table["best"].any()),
        _intervals(material, runs, "Brackets") * has_intervals,
        f"{pooled}." * (runs["benchmark"].nunique() > 1 and by not in ("scorer", "condition")),
        "An item may count in several columns." * bool(overlaps),
        "Italics: typed in from the source named." * ("published" in set(table["source"])),
    ]


def ablation(material: Material, spec: ExhibitSpec) -> Exhibit | None:
    effects, left_out = material.select(material.effects, spec)
    if spec.ablation:
        material.check("ablation", [spec.ablation], ABLATIONS)
        effects = effects[effects["ablation"] == spec.ablation]
    if spec.conditions:
        _check_conditions(material, spec)
        usual = effects.groupby(["benchmark", "condition"])["baseline"].transform("first")
        is_wanted = (effects["baseline"] == usual) | effects["baseline"].isin(spec.conditions)
        effects = effects[effects["condition"].isin(spec.conditions) & is_wanted]
        run = effects.groupby(marks.RUN, sort=False).ngroup()
        order = effects.assign(run=run, place=effects["condition"].map(spec.conditions.index))
        effects = effects.loc[order.sort_values(["run", "place"], kind="stable").index]
    if effects.empty:
        return None
    names, alpha, benchmarks = material.names, material.alpha, list(effects["benchmark"].unique())
    conditions, baselines = (listed(map(names, effects[side])) for side in marks.PAIR)
    if effects["condition"].nunique() > 3:
        conditions = counted(effects["condition"].nunique(), "condition").capitalize()
    if effects["baseline"].nunique() > 2:
        baselines = "their baselines"
    title = f"{conditions} against {baselines} on {material.on(benchmarks)}"
    exhibit = Exhibit(effects.reset_index(drop=True), benchmarks, title)

    runs = material.scores[material.scores["benchmark"].isin(benchmarks)]
    is_simple = not (_has_clusters(runs) or runs["repeat"].nunique() > 1)
    test = "exact McNemar test" if is_simple else "paired sign-flip test"
    corrected = f"p < {alpha:g} ({test}, Holm's correction)"
    shared = [
        f"n = {form.counts(effects['n'].min(), effects['n'].max())} paired items.",
        material.scorer(benchmarks),
        "The answer key decided which items got another try." * bool(effects["oracle"].any()),
        *(
            f"{material.on(own)}: " * (len(benchmarks) > 1) + note
            for note, own in effects.groupby("note", sort=False)["benchmark"]
            if note and effects["note"].nunique() <= _MOST_NOTES
        ),
        "The CSV file says how each source differs." * (effects["note"].nunique() > _MOST_NOTES),
        left_out,
    ]
    if spec.show != "figure":
        exhibit.table = describe_ablation(effects, names, spec.intervals, alpha)
        used = "".join(marks.marked(effects, alpha)["marks"])
        exhibit.method = [
            "Accuracy (%), with its change in points"
            + (" in parentheses" + ", and a 95% interval" * spec.intervals) * marks.is_grid(effects)
            + ".",
            f"{marks.SIGNIFICANT} {corrected}"
            + ": none here" * (marks.SIGNIFICANT not in used)
            + ".",
            f"{marks.FEWER} On fewer items, and against the baseline on those."
            * (marks.FEWER in used),
            f"{marks.DISPUTED} Another scorer gives another verdict." * (marks.DISPUTED in used),
            *shared,
        ]
    if spec.show != "table":
        colours = material.results.colours
        exhibit.figures = draw_ablation(effects, names, colours, material.page, spec.width, alpha)
        how = "Paired changes in accuracy, with 95% intervals."
        exhibit.figure_method = [how, f"Filled dots: {corrected}.", *shared]
    return exhibit
