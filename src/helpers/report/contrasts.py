"""What the ablation notebooks share: paired differences as a figure, a table and sentences."""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any

import matplotlib.pyplot as plt
import pandas as pd
from matplotlib.figure import Figure

from helpers.report import plots
from helpers.report.chapter import Chapter
from helpers.report.effects import RUN, all_effects, effects_by_scorer, replies_for
from helpers.report.sentences import listed, share_of, span
from helpers.report.style import GREY, INK, PAGE
from helpers.stats import against_baseline
from helpers.stats.survival import other_scorers

__all__ = ["all_effects", "replies_for"]

MOST_ROWS, MOST_NAMED = 40, 6
_SHOWN = [*RUN, "condition", "baseline", "n", "baseline_accuracy", "accuracy", "delta"]
_SHOWN += ["low", "high", "p_holm", "detectable"]
_METHOD = "Differences are paired by item, with 95% intervals."
_UNMARKED = {"note": "", "oracle": False, "testable": True, "survives": True, "changes_under": ""}

Printed = Callable[[str], str]


def strong_first(
    effects: pd.DataFrame, unavailable: Collection[str] = ()
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The rows that lead, and those of local models, which lead only if there are no others.

    With a source `unavailable` they stand in both places, so that no output changes its meaning.
    """
    local = effects["origin"] == "local"
    if local.all():
        return effects, effects if unavailable else effects.head(0)
    return effects[~local], effects[local]


def show_effects(
    chapter: Chapter,
    effects: pd.DataFrame,
    name: str,
    caption: str,
    alpha: float = 0.05,
    colours: Mapping[str, str] | None = None,
) -> None:
    """A figure of the effects, null ones too; how their sources differ; what they come to."""
    if effects.empty:
        return
    printed: Printed = getattr(chapter, "names", str)
    effects = pd.DataFrame(_UNMARKED | dict(effects.reset_index(drop=True).items()))
    colours = getattr(chapter, "colours", {}) if colours is None else colours
    figure, drawn = difference_figure(effects, colours, alpha)
    notes = {
        f"A filled mark holds after Holm's correction at {alpha:g}.": True,
        "† marks a verdict that changes under another scorer.": not drawn["survives"].all(),
        "Grey rows are at chance or have too few replies.": not drawn["testable"].all(),
    }
    caption = " ".join([caption, _METHOD, *(note for note in notes if notes[note])])
    caption += first_of(len(drawn), len(effects), "comparisons")
    chapter.figure(figure, name, caption, benchmarks=drawn["benchmark"].unique())
    for note, sources in effects[effects["note"] != ""].groupby("note", sort=False)["benchmark"]:
        chapter.say(f"{listed(map(printed, sources))}: {note}")
    chapter.say(conclusion(effects, alpha, printed))


def first_of(drawn: int, total: int, things: str = "runs") -> str:
    """The end of a caption, where the figure leaves some out."""
    return f" The first {drawn} of {total} {things} are drawn." if drawn < total else ""


def tabulate_effects(book: Any, effects: pd.DataFrame, name: str, caption: str) -> None:
    """Rows of `all_effects` as a table, and again under the scorers that ever disagree."""
    if effects.empty:
        return
    _table(book, effects, name, caption, "within each benchmark")
    others = effects_by_scorer(book, *effects["ablation"].unique())
    tables = {book.scorers[label]: table for label, table in others.items() if label}
    _by_scorer(book, tables, name)


def difference_figure(
    differences: pd.DataFrame, colours: Mapping[str, str], alpha: float = 0.05
) -> tuple[Figure, pd.DataFrame]:
    """The figure and the rows in it. What a benchmark's rows have in common is in its heading."""
    drawn = pd.DataFrame(_UNMARKED | dict(differences.head(MOST_ROWS).items()))
    lines = len(drawn) + 1.3 * drawn["benchmark"].nunique()
    figure, ax = plt.subplots(figsize=(PAGE, 0.155 * lines + 0.6))
    height, labels = -1.3, {}
    for benchmark, rows in drawn.groupby("benchmark", sort=False):
        words = rows[["model", "condition", "baseline"]].map(plots.short, width=26)
        against = (" vs " + words["baseline"]).mask(rows["baseline"] == "base", "")
        parts = [words["model"], words["condition"] + against]
        is_shared = [parts[0].nunique() == 1, parts[1].nunique() == 1 and parts[0].nunique() > 1]
        shared = [part.iloc[0] for part, same in zip(parts, is_shared, strict=True) if same]
        heading = ": ".join([plots.short(benchmark), *shared])
        where = {"xycoords": ("figure fraction", "data"), "annotation_clip": False, "va": "center"}
        ground = {"facecolor": "white", "linewidth": 0, "pad": 1}
        height += 1.3
        title = ax.annotate(heading, (0.008, height), weight="bold", bbox=ground, **where)
        title.set_in_layout(False)
        for row in rows.itertuples():
            height += 1
            colour = colours[row.model] if row.testable else GREY
            face = colour if row.p_holm < alpha else "white"
            ax.plot([row.low, row.high], [height] * 2, color=colour, linewidth=1)
            ax.plot(row.delta, height, "o", color=colour, markerfacecolor=face)
            own = [p[row.Index] for p, same in zip(parts, is_shared, strict=True) if not same]
            both = f"{100 * row.baseline_accuracy:.1f} → {100 * row.accuracy:.1f}, n={row.n:,}"
            labels[height] = ": ".join(own), both + " †" * (not row.survives)
    left, right = zip(*labels.values(), strict=True)
    ax.axvline(0, color=INK, linewidth=0.6, zorder=1)
    ax.set_yticks(list(labels), left)
    ax.set(ylim=(height + 0.7, -0.7), xlabel="Change in accuracy (points)")
    figures = ax.secondary_yaxis("right", ylabel="")
    figures.set_yticks(list(labels), right)
    ax.annotate("Accuracy (%)", (1.012, 0), xycoords=("axes fraction", "data"), va="center")
    for side, edge in [(ax, "left"), (figures, "right")]:
        side.tick_params(axis="y", length=0)
        side.spines[edge].set_visible(False)
    ax.grid(axis="x")
    plots.in_percent(ax, "x")
    return figure, drawn


def conclusion(differences: pd.DataFrame, alpha: float = 0.05, printed: Printed = str) -> str:
    every = pd.DataFrame(_UNMARKED | dict(differences.items()))
    tested = every[every["testable"]]
    if tested.empty:
        return "No conclusion is drawn: these runs are at chance, or have too few replies."
    clear = tested[tested["p_holm"] < alpha]
    words = [f"After correction, accuracy changes in {_some(clear, tested)}."]
    alike = clear.groupby(["benchmark", "baseline", clear["delta"] > 0], sort=False)
    for (name, baseline, _), rows in list(alike)[:MOST_NAMED]:
        conditions, models = (listed(map(printed, rows[c])) for c in ("condition", "model"))
        words.append(
            f"On {printed(name)}, {conditions} against {printed(baseline)}: "
            f"{span(rows['delta'], 'signed points')} for {models}."
        )
    if len(unclear := tested.loc[tested["p_holm"] >= alpha, "detectable"]):
        ends = dict.fromkeys(f"{100 * value:.0f}" for value in (unclear.min(), unclear.max()))
        words.append(
            "Where none is shown, that is no proof of no effect: a true difference under "
            f"{' to '.join(ends)} points could well be missed."
        )
    if len(shaky := tested[~tested["survives"]]):
        scorers = listed(shaky["changes_under"].str.split(", ").explode())
        words.append(f"Another scorer ({scorers}) changes the verdict of {_some(shaky, tested)}.")
    if len(untested := every[~every["testable"]]):
        words.append(f"Not judged, being at chance or too incomplete: {_some(untested, every)}.")
    if tested["oracle"].any():
        words.append(
            "Where the answer key decides which items are tried again, accuracy can only rise over "
            "the first attempt, and a user without the key would not get that gain."
        )
    return " ".join(words)


def _some(part: pd.DataFrame, whole: pd.DataFrame) -> str:
    return share_of(len(part), len(whole), "comparison")


def runs_with(scores: pd.DataFrame, conditions: Collection[str]) -> pd.DataFrame:
    """The replies under `conditions`, and those under base of the same models and benchmarks."""
    runs = scores.loc[scores["condition"].isin(conditions), RUN].drop_duplicates()
    wanted = scores[scores["condition"].isin([*conditions, "base"])]
    return wanted[pd.MultiIndex.from_frame(wanted[RUN]).isin(pd.MultiIndex.from_frame(runs))]


def report_differences(
    chapter: Chapter,
    differences: pd.DataFrame,
    name: str,
    caption: str,
    colours: Mapping[str, str],
    alpha: float = 0.05,
) -> None:
    """Any rows of `against_baseline` or `all_pairs` as a table, a figure and a sentence."""
    if len(differences):
        _table(chapter, differences, name, caption, "over this table")
        show_effects(chapter, differences, name, caption, alpha, colours)
        chapter.ablations(differences)


def report_other_scorers(
    chapter: Chapter, scores: pd.DataFrame, baselines: Sequence[tuple[str, str]], name: str
) -> None:
    """The same differences by the lenient rules and by each judge, where these ever disagree."""
    columns = {c: c for c in scores if c == "lenient" or c.startswith("judge")}
    others = other_scorers(scores, columns)
    _by_scorer(chapter, {c: against_baseline(again, baselines) for c, again in others}, name)


def _table(chapter: Chapter, rows: pd.DataFrame, name: str, caption: str, family: str) -> None:
    caption = (
        f"{caption} {_METHOD} p is corrected {family} by Holm's method; detectable is the "
        "smallest true difference that would be found four times in five."
    )
    chapter.table(rows, name, caption, shown=rows.filter([*_SHOWN, "changes_under"]))


def _by_scorer(chapter: Chapter, tables: Mapping[str, pd.DataFrame], name: str) -> None:
    if found := [table.assign(scorer=scorer) for scorer, table in tables.items() if len(table)]:
        table = pd.concat(found).set_index("scorer").reset_index().loc[:, :"lost"]
        caption = "The same differences under the other scorers, with p corrected for each."
        chapter.table(table, f"{name}_by_scorer", caption, shown=table[["scorer", *_SHOWN]])
