"""The other shapes of the three papers. They lay out what the earlier notebooks measured."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import Any

import pandas as pd

from helpers.errors import UserError, suggest
from helpers.report import number_forms as form
from helpers.report.exhibits.drawing import curves
from helpers.report.exhibits.exhibit import Exhibit, NoDataError
from helpers.report.exhibits.results_cells import ITEM, naturally
from helpers.report.exhibits.results_exhibit import reference_name
from helpers.report.sentences import counted
from helpers.report.table_description import Cell, Heading, Table
from helpers.report.tables import gathered
from helpers.stats.accuracy import plain

_MOST_GROUPS = 20  # of a grouping that the statistics list unasked
_TRAITS = {
    "items": "Items",
    "choice": "Multiple choice",
    "has_image": "With an image",
    "has_audio": "With audio",
    "rated": "With people's answers",
}
_METRICS = {"r_at_1": "R@1", "r_at_5": "R@5", "p_at_1": "P@1", "mrr": "MRR", "ndcg": "NDCG"}
_FAILURES = ("wrong", "unparsed", "truncated", "refused")


def _named(exhibit: Exhibit) -> pd.DataFrame:
    """Its rows, each with its model as its `label` and its benchmark as its `section`."""
    frame, apart = exhibit.frame, exhibit.names.apart
    label, section = (frame[column].map(apart(frame[column])) for column in ("model", "benchmark"))
    return frame.assign(label=label, section=section)


def _listing(
    rows: pd.DataFrame, head: list[str | Heading], cells: Callable[[Any], Iterable[str | Cell]]
) -> Table:
    """A row for each of `rows`, by its `label`, and under its `section` if there are several."""
    several = rows["section"].nunique() > 1
    ordered = gathered(rows, "section").itertuples()
    return Table.of(head, ([Heading(r.label, r.section * several), *cells(r)] for r in ordered))


def datasets(exhibit: Exhibit) -> None:
    """Several benchmarks side by side, or one benchmark's groups."""
    material, names, columns = exhibit.material, exhibit.names, exhibit.spec.columns
    items = exhibit.select(material.items).merge(material.people[ITEM].assign(rated=1), how="left")
    items = items.assign(items=1, choice=items["n_options"] > 0)
    sums = items.groupby("benchmark", sort=False)[list(_TRAITS)].sum().astype(int)
    sums = sums.loc[:, sums.any()]
    exhibit.title, size = f"The items of {exhibit.on()}", f"n = {len(items):,} items."
    if len(sums) > 1 and not columns:
        models = material.scores.groupby("benchmark")["model"].nunique()
        frame = sums.assign(models=models.reindex(sums.index, fill_value=0))
        counts = [*frame.to_numpy(), [*sums.sum(), 0]]
        rows = [
            [name, *(form.count(count) if count else form.MISSING for count in own)]
            for name, own in zip(
                [*map(names, sums.index), Heading("Total", apart=True)], counts, strict=True
            )
        ]
        exhibit.table = Table.of(["Benchmark", *sums.rename(columns=_TRAITS), "Models"], rows)
        exhibit.frame, exhibit.method = frame.reset_index(), [size, "Models: those with replies."]
        return

    groups = material.groups[material.groups["benchmark"].isin(exhibit.benchmarks)]
    sizes = groups.groupby("grouping", sort=False)["group"].nunique()
    if columns and columns not in sizes:
        raise UserError(f'The items have no grouping "{columns}". {suggest(columns, sizes.index)}')
    wanted = [columns] if columns else sizes.index[sizes.between(2, _MOST_GROUPS)]
    members = groups.groupby(["grouping", "group"]).size()
    counts = [["", *trait] for trait in sums.sum().rename(_TRAITS | {"items": "All items"}).items()]
    counts += [
        [grouping, group, members[grouping, group]]
        for grouping in wanted
        for group in sorted(members[grouping].index, key=naturally)
    ]
    exhibit.frame = frame = pd.DataFrame(counts, columns=["grouping", "group", "items"])
    frame["share"] = frame["items"] / len(items)
    rows = [
        [
            Heading(names(group), grouping and f"By {names(grouping)}"),
            form.count(n),
            form.percent(share),
        ]
        for grouping, group, n, share in frame.to_numpy()
    ]
    unlisted = len(sizes.index[sizes > _MOST_GROUPS].difference(wanted))
    rest = f"Left out: {counted(unlisted, 'grouping')} of over {_MOST_GROUPS} groups."
    exhibit.table = Table.of(["", "Items", "Share (%)"], rows)
    exhibit.method = [size, rest * bool(unlisted)]


def difficulty(exhibit: Exhibit) -> None:
    frame = exhibit.select(exhibit.material.appendix("human_bins"))
    named, alpha = _named(exhibit), exhibit.material.alpha
    named["fewer"] = named["items"] < named.groupby(["benchmark", "bin"])["items"].transform("max")
    bins = sorted(frame["bin"].unique(), key=lambda name: float(name.partition("–")[0]))
    people = reference_name("people", named["label"])
    cells: dict[tuple[str, ...], dict[str, Cell]] = defaultdict(
        lambda: dict.fromkeys(bins, Cell(form.MISSING))
    )
    for row in named.itertuples():
        sizes, rates = (cells[row.section, label, ""] for label in ("Items (n)", people))
        if not row.fewer:
            sizes[row.bin], rates[row.bin] = (
                Cell(form.count(row.items)),
                Cell(form.percent(row.human_accuracy)),
            )
        face: Any = "italic" * (row.source == "published")
        marks = "*" * (row.p_holm < alpha) + "†" * row.fewer
        cells[row.section, row.label, row.source][row.bin] = Cell(
            form.percent(row.accuracy), marks, face
        )
    exhibit.table = _listing(
        pd.DataFrame(list(cells), columns=["section", "label", "source"]),
        ["Model", *(Heading(name, "Share of people who are right (%)") for name in bins)],
        lambda row: cells[row.section, row.label, row.source].values(),
    )
    tests = " or ".join(frame["test"].dropna().unique())
    exhibit.title = f"Accuracy (%) on {exhibit.on()}, by how hard people find the items"
    exhibit.method = [
        f"* Differs from people at p < {alpha:g} ({tests} test, Holm's correction)." * bool(tests),
        "† On fewer items." * bool(named["fewer"].any()),
        "Italics: rates published by others, not measured here."
        * ("published" in set(frame["source"])),
        exhibit.scorer(),
        exhibit.left_out,
    ]


def hard_subset(exhibit: Exhibit) -> None:
    frame = exhibit.select(exhibit.material.appendix("screening"))
    frame = exhibit.keep(frame[(frame["method"] == "screener") & frame.get("chosen", True)])
    named, screeners = _named(exhibit), frame["screener"].map(exhibit.names)
    exhibit.table = _listing(
        named.assign(section=named["section"] + ", screened by " + screeners),
        ["Model", "All items", "Hard subset", "95% interval", "Random subsets", "p"],
        lambda row: [
            Cell(form.percent(row.accuracy_all), f"({row.n_all:,})"),
            Cell(form.percent(row.accuracy_hard), f"({row.n_hard:,})"),
            form.interval(row.low, row.high),
            form.interval(row.random_low, row.random_high),
            form.p_value(row.p_holm),
        ],
    )
    screener = screeners.iloc[0] if screeners.nunique() == 1 else "a small model"
    exhibit.title = f"Accuracy (%) on the items of {exhibit.on()} that {screener} fails"
    exhibit.method = [
        "n in parentheses. Random subsets: the middle 95% of accuracies on subsets of that size. "
        "p tests whether the hard subset is harder than those, with Holm's correction.",
        exhibit.scorer(),
        exhibit.left_out,
    ]


def _draw(exhibit: Exhibit, axes: dict[str, str], method: str) -> None:
    """A line for each model, or for each condition of a lone model. `axes` labels two columns."""
    named, ((x, xlabel), (y, ylabel)) = _named(exhibit), axes.items()
    benchmark = named.groupby("benchmark")
    varies = benchmark["condition"].transform("nunique") > 1
    condition = (", " + named["condition"].map(exhibit.names)).where(varies, "")
    is_alone = benchmark["model"].transform("nunique") == 1
    sizes = benchmark["n"].transform(lambda n: form.counts(n.min(), n.max()))
    panel = named["section"] + condition.mask(is_alone, "") + ", n = " + sizes
    label = named["label"] + condition.where(is_alone, "")
    if panel.nunique() > 1 and (label.groupby(panel).nunique() == 1).all():  # lone lines share one
        panel, label = "", label + " on " + panel
    points = named.assign(panel=panel, label=label, x=named[x], value=named[y])
    points["colour"] = [exhibit.material.results.colours[model] for model in named["model"]]
    points["blind"] = named.get("blind", math.nan)
    exhibit.figures = curves(points, xlabel, ylabel, exhibit.page, exhibit.spec.width)
    dotted = "Dotted: the first reply, and then blind guesses among the remaining options."
    dotted *= bool(points["blind"].notna().any())
    exhibit.figure_method = [method, dotted, exhibit.scorer(), exhibit.left_out]


def refinement(exhibit: Exhibit) -> None:
    exhibit.select(exhibit.material.appendix("refinement_curve"))
    exhibit.title = f"Items solved within each number of attempts, on {exhibit.on()}"
    method = (
        "Bands are 95% intervals. The answer key decided which items got another attempt, so no "
        "curve can fall."
    )
    _draw(exhibit, {"attempt": "Attempts", "accuracy": "Solved (%)"}, method)


def pass_at_k(exhibit: Exhibit) -> None:
    exhibit.select(exhibit.material.appendix("pass_at_k"))
    exhibit.title = f"pass@k on {exhibit.on()}"
    method = (
        "The chance that one of k sampled replies is right, by the unbiased estimator. Bands are "
        "95% intervals over items."
    )
    _draw(exhibit, {"k": "Samples (k)", "pass_at_k": "pass@k (%)"}, method)


def retrieval(exhibit: Exhibit) -> None:
    frame = exhibit.select(exhibit.material.appendix("retrieval"))
    named = _named(exhibit)
    chance = named.drop_duplicates("benchmark").assign(label="Chance", r_at_1_low=math.nan)
    chance[list(_METRICS)] = chance[[f"{key}_chance" for key in _METRICS]]
    exhibit.table = _listing(
        pd.concat([named, chance]),
        ["Encoder", "n", *_METRICS.values()],
        lambda row: [
            form.count(row.n),
            Cell(form.percent(row.r_at_1), form.interval(row.r_at_1_low, row.r_at_1_high)),
            *(form.percent(getattr(row, key)) for key in list(_METRICS)[1:]),
        ],
    )
    answers = form.counts(frame["candidates"].min(), frame["candidates"].max())
    exhibit.title = f"Retrieving the answer from the image (%), on {exhibit.on()}"
    method = f"Each image ranks {answers} distinct answers. Brackets are 95% intervals."
    exhibit.method = [method, exhibit.left_out]


def errors(exhibit: Exhibit) -> None:
    """Labelled error types where there are any, and else how the replies failed."""
    scores = exhibit.material.scores
    try:
        frame = exhibit.select(exhibit.material.appendix("error_types"))
    except NoDataError:
        runs = exhibit.select_main_runs()
        failed = runs[runs["status"].isin(_FAILURES)].rename(columns={"status": "error_type"})
        counts = failed.groupby(["benchmark", "model", "error_type"], sort=False).size()
        frame = exhibit.keep(plain(counts.reset_index(name="count")))
        frame.insert(3, "n", frame.groupby(["benchmark", "model"])["count"].transform("sum"))
        frame["share"] = frame["count"] / frame["n"]
        named, kinds = _named(exhibit), {kind: kind.capitalize() for kind in _FAILURES}
        title, lack = "How replies fail", "failures"
        method = (
            "Shares of each model's n failures. Unparsed: no answer could be read. No failure has "
            "been labelled with an error type."
        )
    else:
        named, kinds = _named(exhibit), {kind: exhibit.names(kind) for kind in frame["error_type"]}
        named["section"] += ": " + frame["source"].replace("people", "labelled by people")
        replied = scores.loc[scores["benchmark"].isin(exhibit.benchmarks), "model"]
        exhibit.leave_out(frame["model"].nunique(), replied.nunique())
        title, lack, sources = "Error types", "labels", "; ".join(frame["source"].unique())
        method = f"Shares of each model's n labelled failures. Labels: {sources}."
    shares = named.set_index(["section", "label", "error_type"])["share"].to_dict()
    exhibit.table = _listing(
        named.drop_duplicates(["section", "label"]),
        ["Model", "n", *kinds.values()],
        lambda row: [
            form.count(row.n),
            *(form.percent(shares.get((row.section, row.label, kind), 0)) for kind in kinds),
        ],
    )
    wanted = exhibit.spec.benchmark or scores["benchmark"].unique()
    absent = [name for name in wanted if name not in exhibit.benchmarks]
    rest = f"Not shown, for want of {lack}: {exhibit.on(absent)}." * bool(absent)
    exhibit.title = f"{title} (%) on {exhibit.on()}"
    exhibit.method = [method, rest, exhibit.scorer(), exhibit.left_out]
