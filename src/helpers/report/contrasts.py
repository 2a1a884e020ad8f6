"""What the ablation notebooks share: paired differences as a figure, a table and sentences."""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from helpers.report.chapter import Chapter
from helpers.report.effects import RUN, all_effects, effects_by_scorer, replies_for
from helpers.report.exhibits.ablation_exhibit import draw_ablation, with_defaults
from helpers.report.sentences import first_of, listed, share_of, span
from helpers.report.style import LABELS
from helpers.report.venues import APPENDIX
from helpers.stats import against_baseline
from helpers.stats.clusters import codes_of
from helpers.stats.survival import other_scorers

__all__ = ["all_effects", "first_of", "replies_for"]

MOST_ROWS, MOST_NAMED = 40, 6
_SHOWN = [*RUN, "condition", "baseline", "n", "baseline_accuracy", "accuracy", "delta"]
_SHOWN += ["low", "high", "p_holm", "detectable"]
_METHOD = "Differences are paired by item, with 95% intervals."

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
    printed, effects = chapter.names, with_defaults(effects)
    colours = getattr(chapter, "colours", {}) if colours is None else colours
    figure, drawn = difference_figure(effects, colours, alpha)
    notes = {
        "In parentheses: accuracy (%) under the baseline and under the condition.": True,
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


def difference_figure(
    differences: pd.DataFrame, colours: Mapping[str, str], alpha: float = 0.05
) -> tuple[Figure, pd.DataFrame]:
    """The figure and the rows in it: the first so many, whatever their size."""
    drawn = with_defaults(differences.head(MOST_ROWS))
    figures = draw_ablation(drawn, LABELS.names, colours, APPENDIX, "page", alpha, detailed=True)
    return figures[0], drawn


def tabulate_effects(book: Any, effects: pd.DataFrame, name: str, caption: str) -> None:
    """Rows of `all_effects` as a table, and again under the scorers that ever disagree."""
    if effects.empty:
        return
    _table(book, effects, name, caption, "within each benchmark")
    others = effects_by_scorer(book, *effects["ablation"].unique())
    tables = {book.scorers[label]: table for label, table in others.items() if label}
    _by_scorer(book, tables, name)


def conclusion(differences: pd.DataFrame, alpha: float = 0.05, printed: Printed = str) -> str:
    every = with_defaults(differences)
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
    varied = scores["condition"].isin(conditions)
    was_varied = varied.groupby(codes_of(scores, RUN)).transform("any")
    return scores[varied | (was_varied & (scores["condition"] == "base"))]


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
