"""The ending that the ablation notebooks share: paired differences, drawn and put into words."""

from collections.abc import Collection, Mapping, Sequence

import pandas as pd
from matplotlib.figure import Figure

from helpers.report import plots
from helpers.report.chapter import Chapter
from helpers.report.effects import RUN, all_effects
from helpers.stats import against_baseline

__all__ = ["all_effects", "conclusion", "report_differences", "report_other_scorers", "runs_with"]

MOST_PANELS, MOST_ROWS, MOST_NAMED = 8, 24, 3
_SHOWN = [*RUN, "condition", "baseline", "n", "baseline_accuracy", "accuracy", "delta"]
_SHOWN += ["low", "high", "p_holm", "detectable"]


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
) -> None:
    """Rows of `against_baseline` as a table, a figure and a sentence, and on to ablations.csv."""
    if differences.empty:
        return
    method = "Differences are paired by item, with 95% intervals."
    chapter.table(
        differences,
        name,
        f"{caption} {method} p is corrected over this table by Holm's method; detectable is the "
        "smallest true difference that would be found four times in five.",
        shown=differences[_SHOWN],
    )
    figure, drawn = difference_figure(differences, colours)
    rest = f" The first {len(drawn)} of {len(differences)} comparisons are drawn."
    chapter.figure(
        figure,
        name,
        f"{caption} {method}" + rest * (len(drawn) < len(differences)),
        benchmarks=drawn["benchmark"].unique(),
    )
    chapter.ablations(differences)
    chapter.say(conclusion(differences))


def report_other_scorers(
    chapter: Chapter, scores: pd.DataFrame, baselines: Sequence[tuple[str, str]], name: str
) -> None:
    """The same differences by the lenient rules and by each judge, where these ever disagree."""
    tables = []
    for scorer in [c for c in scores if c == "lenient" or c.startswith("judge")]:
        disputed = scores[scorer].notna() & (scores[scorer] != scores["correct"])
        affected = scores[scores["benchmark"].isin(scores.loc[disputed, "benchmark"].unique())]
        if len(table := against_baseline(affected, baselines, verdict=scorer)):
            tables.append(table.assign(scorer=scorer)[["scorer", *table.columns]])
    if tables:
        table = pd.concat(tables, ignore_index=True)
        caption = (
            "The same differences under the other scorers, with p corrected for each. Before "
            "trusting a judge's rows, see whether judge_check flags it."
        )
        chapter.table(table, f"{name}_by_scorer", caption, shown=table[["scorer", *_SHOWN]])


def difference_figure(
    differences: pd.DataFrame, colours: Mapping[str, str]
) -> tuple[Figure, pd.DataFrame]:
    """The figure and the rows in it. A panel is a model or a contrast, whichever takes fewer."""
    against = (" vs " + differences["baseline"]).mask(differences["baseline"] == "base", "")
    frame = differences.assign(contrast=differences["condition"] + against)
    panel, row = sorted(
        ["model", "contrast"], key=lambda c: frame.groupby(["benchmark", c]).ngroups
    )
    groups = [g.head(MOST_ROWS) for _, g in frame.groupby(["benchmark", panel], sort=False)]
    groups = groups[:MOST_PANELS]
    figure, axes = plots.panels([1.6 * len(group) for group in groups])
    for ax, group in zip(axes, groups, strict=True):
        by_row = {
            label: colours[model] for label, model in zip(group[row], group["model"], strict=True)
        }
        plots.difference_plot(group, ax=ax, y=row, colours=by_row)
        labels = [
            f"{plots.short(label.partition(' vs ')[0], 22)}\n"
            + (f"vs {plots.short(label.partition(' vs ')[2], 15)}, " if " vs " in label else "")
            + f"n={n:,}"
            for label, n in zip(group[row], group["n"], strict=True)
        ]
        ax.set_yticks(range(len(group)), labels)
        first = group.iloc[0]
        ax.set_title(f"{plots.short(first[panel], 26)}\non {plots.short(first['benchmark'], 23)}")
        alike = frame[frame["benchmark"] == first["benchmark"]]  # one scale for a benchmark
        low, high = min(alike["low"].min(), 0), max(alike["high"].max(), 0)
        ax.set_xlim(low - 0.05 * (high - low), high + 0.05 * (high - low))
    figure.set_figheight(figure.get_figheight() + 0.15 * -(-len(groups) // 2))
    return figure, pd.concat(groups)


def conclusion(differences: pd.DataFrame) -> str:
    clear = differences[differences["p_holm"] < 0.05]
    unclear = differences.loc[differences["p_holm"] >= 0.05, "detectable"]
    text = f"Differences that hold after correction: {len(clear)} of {len(differences)}."
    largest = clear.sort_values("delta", key=abs, ascending=False, kind="stable").head(MOST_NAMED)
    named = [
        f"{row.condition} against {row.baseline}, {100 * row.delta:+.1f} points "
        f"[{100 * row.low:+.1f}, {100 * row.high:+.1f}] for {row.model} on {row.benchmark}"
        for row in largest.itertuples()
    ]
    if named:
        text += f" The largest: {'; '.join(named)}."
    if len(unclear):
        ends = dict.fromkeys(f"{100 * value:.0f}" for value in (unclear.min(), unclear.max()))
        text += (
            " Where none is shown, that is no proof of no effect: with these items, a true "
            f"difference under {' to '.join(ends)} points could well be missed."
        )
    return text
