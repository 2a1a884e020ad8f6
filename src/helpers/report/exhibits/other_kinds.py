"""The other shapes of the three papers. They lay out what the earlier notebooks measured."""

import math
from collections.abc import Callable, Mapping
from typing import Any

import pandas as pd

from helpers.errors import UserError, suggest
from helpers.report import number_forms as form
from helpers.report.exhibits.drawing import curves
from helpers.report.exhibits.material import Exhibit, Material
from helpers.report.exhibits.results_exhibit import naturally, reference_name
from helpers.report.sentences import counted
from helpers.report.table_description import Cell, Heading, Table
from helpers.stats import main_runs
from helpers.study.exhibit_spec import ExhibitSpec

_MOST_GROUPS = 20  # of a grouping that the statistics list unasked
_FAILURES = {
    "wrong": "Wrong",
    "unparsed": "Unparsed",
    "truncated": "Truncated",
    "refused": "Refused",
}


def _listing(
    frame: pd.DataFrame, corner: str, columns: Mapping[str, Callable[[Any], str | Cell]]
) -> Table:
    """A row for each row of `frame`, which has its `label` and `section`."""
    sections = frame.groupby("section", sort=False)
    rows = [row for _, own in sections for row in own.itertuples()]
    headings = [Heading(row.label, row.section * (sections.ngroups > 1)) for row in rows]
    found = [[read(row) for read in columns.values()] for row in rows]
    cells = [[cell if isinstance(cell, Cell) else Cell(cell) for cell in row] for row in found]
    return Table(corner, headings, list(map(Heading, columns)), cells)


def _named(material: Material, frame: pd.DataFrame) -> pd.DataFrame:
    """With each row's model as its `label`, and its benchmark as its `section`."""
    label, section = (
        frame[column].map(material.names.apart(frame[column])) for column in ("model", "benchmark")
    )
    return frame.assign(label=label, section=section)


def _rest(material: Material, spec: ExhibitSpec, shown: pd.Series, lack: str) -> str:
    """Says which of the benchmarks that were asked for are not there."""
    wanted = spec.benchmark or list(material.scores["benchmark"].unique())
    absent = [name for name in wanted if name not in set(shown)]
    return f"Not shown, for want of {lack}: {material.on(absent)}." * bool(absent)


def datasets(material: Material, spec: ExhibitSpec) -> Exhibit | None:
    """Several benchmarks side by side, or one benchmark's groups."""
    items, _ = material.select(material.items, spec)
    benchmarks = list(items["benchmark"].unique())
    if not benchmarks:
        return None
    title = f"The items of {material.on(benchmarks)}"
    rated = material.people.assign(rated=True)[["benchmark", "id", "rated"]]
    items = items.merge(rated, how="left").assign(choice=lambda table: table["n_options"] > 0)
    traits = {"choice": "Multiple choice", "has_image": "With an image", "has_audio": "With audio"}
    traits["rated"] = "With people's answers"
    sums = (
        items[list(traits)].eq(True).assign(items=1).groupby(items["benchmark"], sort=False).sum()
    )
    traits = {"items": "Items"} | {key: name for key, name in traits.items() if sums[key].any()}
    if len(benchmarks) > 1 and not spec.columns:
        models = material.scores.groupby("benchmark", observed=True)["model"].nunique()
        frame = sums[list(traits)].assign(models=models.reindex(sums.index, fill_value=0))
        shown = pd.concat([frame, frame.sum().to_frame("Total").T.assign(models=None)])
        cells = [
            [Cell(form.count(v) if pd.notna(v) and v else "–") for v in row] for row in shown.values
        ]
        rows = [
            *(Heading(material.names(name)) for name in frame.index),
            Heading("Total", "", True),
        ]
        table = Table("Benchmark", rows, list(map(Heading, [*traits.values(), "Models"])), cells)
        method = [f"n = {len(items):,} items. Models: those with replies."]
        return Exhibit(frame.reset_index(), benchmarks, title, method, table)

    groups = material.groups[material.groups["benchmark"].isin(benchmarks)]
    sizes = groups.groupby("grouping", sort=False)["group"].nunique()
    if spec.columns and spec.columns not in sizes:
        known = suggest(spec.columns, sizes.index)
        raise UserError(f'The items have no grouping "{spec.columns}". {known}')
    wanted = [spec.columns] if spec.columns else sizes.index[sizes.between(2, _MOST_GROUPS)]
    counts = groups.groupby(["grouping", "group"]).size().reset_index(name="items")
    counts = counts.loc[sorted(counts.index, key=lambda at: naturally(counts["group"][at]))]
    whole = sums[list(traits)].sum().rename(traits | {"items": "All items"})
    frame = pd.concat(
        [whole.rename_axis("group").reset_index(name="items").assign(grouping="")]
        + [counts[counts["grouping"] == grouping] for grouping in wanted],
        ignore_index=True,
    )[["grouping", "group", "items"]].assign(share=lambda table: table["items"] / len(items))
    shown = frame.assign(
        label=frame["group"].map(material.names),
        section=[f"By {material.names(name)}" * bool(name) for name in frame["grouping"]],
    )
    columns = {"Items": lambda r: form.count(r.items), "Share (%)": lambda r: form.percent(r.share)}
    unlisted = sizes.index[sizes > _MOST_GROUPS].difference(wanted)
    rest = f"Left out: {counted(len(unlisted), 'grouping')} of over {_MOST_GROUPS} groups."
    method = [f"n = {len(items):,} items.", rest * bool(len(unlisted))]
    return Exhibit(frame, benchmarks, title, method, _listing(shown, "", columns))


def difficulty(material: Material, spec: ExhibitSpec) -> Exhibit | None:
    frame, left_out = material.select(material.appendix("human_bins"), spec)
    if frame.empty:
        return None
    bins = sorted(frame["bin"].unique(), key=lambda name: float(name.partition("–")[0]))
    rows, cells = [], []
    several = frame["benchmark"].nunique() > 1

    def add(label: str, section: str, own: pd.DataFrame, cell: Callable[[Any], Cell]) -> None:
        found = {row.bin: cell(row) for row in own.itertuples()}
        rows.append(Heading(label, section * several))
        cells.append([found.get(name, Cell("–")) for name in bins])

    def accuracy(row: Any) -> Cell:
        face: Any = "italic" * (row.source == "published")
        marks = "*" * (row.p_holm < material.alpha) + "†" * (row.items < row.most)
        return Cell(form.percent(row.accuracy), marks, face)

    named = _named(material, frame)
    named["most"] = named.groupby(["benchmark", "bin"])["items"].transform("max")
    for section, own in named.groupby("section", sort=False):
        fullest = own.sort_values("items", kind="stable").drop_duplicates("bin", keep="last")
        add("Items (n)", section, fullest, lambda row: Cell(form.count(row.items)))
        add(
            reference_name("people", own["label"]),
            section,
            fullest,
            lambda row: Cell(form.percent(row.human_accuracy)),
        )
        for (label, _), model in own.groupby(["label", "source"], sort=False):
            add(label, section, model, accuracy)
    columns = [Heading(name, "Share of people who are right (%)") for name in bins]
    benchmarks = list(frame["benchmark"].unique())
    tests = " or ".join(frame["test"].dropna().unique())
    method = [
        f"* Differs from people at p < {material.alpha:g} ({tests} test, Holm's correction)."
        * bool(tests),
        "† On fewer items." * bool((named["items"] < named["most"]).any()),
        "Italics: rates published by others, not measured here."
        * bool((frame["source"] == "published").any()),
        material.scorer(benchmarks),
        left_out,
    ]
    title = f"Accuracy (%) on {material.on(benchmarks)}, by how hard people find the items"
    return Exhibit(frame, benchmarks, title, method, Table("Model", rows, columns, cells))


def hard_subset(material: Material, spec: ExhibitSpec) -> Exhibit | None:
    frame, left_out = material.select(material.appendix("screening"), spec)
    if frame.empty or (frame := frame[frame["method"] == "screener"]).empty:
        return None
    benchmarks = list(frame["benchmark"].unique())
    frame = frame[frame["chosen"]] if "chosen" in frame else frame
    named, screeners = _named(material, frame), frame["screener"].map(material.names)
    named["section"] += ", screened by " + screeners
    table = _listing(
        named,
        "Model",
        {
            "All items": lambda row: Cell(form.percent(row.accuracy_all), f"({row.n_all:,})"),
            "Hard subset": lambda row: Cell(form.percent(row.accuracy_hard), f"({row.n_hard:,})"),
            "95% interval": lambda row: form.interval(row.low, row.high),
            "Random subsets": lambda row: form.interval(row.random_low, row.random_high),
            "p": lambda row: form.p_value(row.p_holm),
        },
    )
    screener = screeners.iloc[0] if screeners.nunique() == 1 else "a small model"
    title = f"Accuracy (%) on the items of {material.on(benchmarks)} that {screener} fails"
    method = [
        "n in parentheses. Random subsets: the middle 95% of accuracies on subsets of that size. "
        "p tests whether the hard subset is harder than those, with Holm's correction.",
        material.scorer(benchmarks),
        left_out,
    ]
    return Exhibit(frame, benchmarks, title, method, table)


def _lines(material: Material, frame: pd.DataFrame, x: str, y: str) -> pd.DataFrame:
    """What `curves` draws: a line for each model, or for each condition of a lone model."""
    named = _named(material, frame)
    benchmark = named.groupby("benchmark")
    varies = benchmark["condition"].transform("nunique") > 1
    condition = (", " + named["condition"].map(material.names)).where(varies, "")
    is_alone = benchmark["model"].transform("nunique") == 1
    sizes = benchmark["n"].transform(lambda n: form.counts(n.min(), n.max()))
    panel = named["section"] + condition.mask(is_alone, "") + ", n = " + sizes
    label = named["label"] + condition.where(is_alone, "")
    if panel.nunique() > 1 and (label.groupby(panel).nunique() == 1).all():  # lone lines share one
        panel, label = "", label + " on " + panel
    colours = [material.results.colours[model] for model in named["model"]]
    return named.assign(panel=panel, label=label, x=named[x], value=named[y], colour=colours)


def refinement(material: Material, spec: ExhibitSpec) -> Exhibit | None:
    frame, left_out = material.select(material.appendix("refinement_curve"), spec)
    if frame.empty:
        return None
    lines = _lines(material, frame, "attempt", "accuracy").assign(
        control=frame.get("blind", math.nan)
    )
    benchmarks = list(frame["benchmark"].unique())
    method = [
        "Bands are 95% intervals. The answer key decided which items got another attempt, so no "
        "curve can fall.",
        "Dotted: the first reply, and then blind guesses among the remaining options."
        * bool(lines["control"].notna().any()),
        material.scorer(benchmarks),
        left_out,
    ]
    figures = curves(lines, "Attempts", "Solved (%)", material.page, spec.width)
    title = f"Items solved within each number of attempts, on {material.on(benchmarks)}"
    return Exhibit(frame, benchmarks, title, figures=figures, figure_method=method)


def pass_at_k(material: Material, spec: ExhibitSpec) -> Exhibit | None:
    frame, left_out = material.select(material.appendix("pass_at_k"), spec)
    if frame.empty:
        return None
    benchmarks = list(frame["benchmark"].unique())
    method = [
        "The chance that one of k sampled replies is right, by the unbiased estimator. Bands are "
        "95% intervals over items.",
        material.scorer(benchmarks),
        left_out,
    ]
    lines = _lines(material, frame, "k", "pass_at_k")
    figures = curves(lines, "Samples (k)", "pass@k (%)", material.page, spec.width)
    title = f"pass@k on {material.on(benchmarks)}"
    return Exhibit(frame, benchmarks, title, figures=figures, figure_method=method)


def retrieval(material: Material, spec: ExhibitSpec) -> Exhibit | None:
    frame, left_out = material.select(material.appendix("retrieval"), spec)
    if frame.empty:
        return None
    metrics = {"r_at_1": "R@1", "r_at_5": "R@5", "p_at_1": "P@1", "mrr": "MRR", "ndcg": "NDCG"}
    named = _named(material, frame)
    chance = named.drop_duplicates("benchmark")
    chance = chance.assign(label="Chance", **{key: chance[f"{key}_chance"] for key in metrics})
    columns: dict[str, Callable[[Any], str | Cell]] = {"n": lambda row: form.count(row.n)}
    for key, name in metrics.items():
        columns[name] = lambda row, key=key: Cell(  # type: ignore[misc]
            form.percent(getattr(row, key)),
            form.interval(getattr(row, f"{key}_low"), getattr(row, f"{key}_high"))
            * (key == "r_at_1" and row.Index >= 0),
        )
    table = _listing(pd.concat([named, chance.set_axis([-1] * len(chance))]), "Encoder", columns)
    answers = form.counts(frame["candidates"].min(), frame["candidates"].max())
    method = [f"Each image ranks {answers} distinct answers. Brackets are 95% intervals.", left_out]
    benchmarks = list(frame["benchmark"].unique())
    title = f"Retrieving the answer from the image (%), on {material.on(benchmarks)}"
    return Exhibit(frame, benchmarks, title, method, table)


def errors(material: Material, spec: ExhibitSpec) -> Exhibit | None:
    """Labelled error types where there are any, and else how the replies failed."""
    frame, _ = material.select(material.appendix("error_types"), spec)
    if len(frame):
        named = _named(material, frame)
        named["section"] += ": " + frame["source"].replace("people", "labelled by people")
        replied = material.scores[material.scores["benchmark"].isin(frame["benchmark"].unique())]
        shown, models = frame["model"].nunique(), replied["model"].nunique()
        left_out = f"Models shown: {shown} of {models}." * (shown < models)
        title, kinds = "Error types", {kind: material.names(kind) for kind in frame["error_type"]}
        method = [
            "Shares of each model's n labelled failures.",
            f"Labels: {'; '.join(frame['source'].unique())}.",
            _rest(material, spec, frame["benchmark"], "labels"),
        ]
    else:
        scores, left_out = material.select(material.scores, spec)
        runs = main_runs(scores, material.study.baseline) if len(scores) else scores
        failed = runs.loc[runs["status"].isin(_FAILURES), ["benchmark", "model", "status"]]
        if failed.empty:
            return None
        frame = failed.astype("str").rename(columns={"status": "error_type"})
        frame = frame.groupby(list(frame), sort=False).size().reset_index(name="count")
        frame.insert(3, "n", frame.groupby(["benchmark", "model"])["count"].transform("sum"))
        frame["share"] = frame["count"] / frame["n"]
        named, title, kinds = _named(material, frame), "How replies fail", _FAILURES
        method = [
            "Shares of each model's n failures. Unparsed: no answer could be read. No failure has "
            "been labelled with an error type.",
            _rest(material, spec, frame["benchmark"], "failures"),
        ]
    shares = named.set_index(["section", "label", "error_type"])["share"].to_dict()
    columns: dict[str, Callable[[Any], str | Cell]] = {"n": lambda row: form.count(row.n)}
    for kind, name in kinds.items():
        columns[name] = lambda row, kind=kind: form.percent(  # type: ignore[misc]
            shares.get((row.section, row.label, kind), 0)
        )
    benchmarks = list(frame["benchmark"].unique())
    table = _listing(named.drop_duplicates(["section", "label"]), "Model", columns)
    method += [material.scorer(benchmarks), left_out]
    return Exhibit(frame, benchmarks, f"{title} (%) on {material.on(benchmarks)}", method, table)
