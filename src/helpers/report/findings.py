"""The sentences that open the report. They word rows of the study's tables, and estimate nothing.

Each covers all the rows that it is given, so that no finding is the best of several.
"""

from collections.abc import Callable

import pandas as pd

from helpers.report.claims import FAILS, HOLDS, MIXED, UNTESTED
from helpers.report.sentences import counted, listed, share_of, span, spelt

Name = Callable[[str], str]
_VERBS = {  # for one claim, and for several
    HOLDS: ("holds", "hold"),
    FAILS: ("does not hold", "do not hold"),
    MIXED: ("has mixed support", "have mixed support"),
    UNTESTED: ("cannot be tested", "cannot be tested"),
}


def on_claims(claims: pd.DataFrame) -> str:
    counts = {verdict: int((claims["verdict"] == verdict).sum()) for verdict in _VERBS}
    outcomes = [f"{spelt(n)} {_VERBS[verdict][n > 1]}" for verdict, n in counts.items() if n]
    papers = claims["paper"].unique()
    whose = counted(len(papers), "paper") if len(papers) > 1 else f"{papers[0]} paper"
    text = f"Of {counted(len(claims), 'claim')} in the {whose}, {listed(outcomes, 4)} here."
    differs = claims.loc[claims["verdict"] != UNTESTED, "differs"] != ""
    if differs.any():
        tests = share_of(int(differs.sum()), len(differs), "test")
        text += f" In {tests}, the items or conditions differ from the paper's."
    return text


def on_models(board: pd.DataFrame, name: Name) -> str:
    """`board` is one benchmark's rows of `ranks`, with `items`, `guessing` and `beats_chance`."""
    board = board.sort_values("rank", kind="stable")
    best, where = board.iloc[0], name(board["benchmark"].iloc[0])
    items, scores = counted(int(best["items"]), "item"), span(board["accuracy"])
    is_guessing = best["guessing"] > 0 and not board["beats_chance"].any()
    guessing = f"shown to beat guessing ({span([best['guessing']])})"
    if len(board) == 1:
        interval = f"95% interval {span([best['low'], best['high']])}"
        doubt = f", and is not {guessing}" if is_guessing else ""
        return f"{name(best['model'])} scores {scores} on {where} ({items}; {interval}){doubt}."
    if is_guessing:
        nobody = share_of(0, len(board), "model").capitalize()
        return f"{nobody} is {guessing} on {where}: they score {scores} on {items}."
    tied, rest = board[board["rank_low"] == 1], board[board["rank_low"] > 1]
    if rest.empty:
        models = counted(len(board), "model")
        return f"The {models} cannot be told apart on {where}: they score {scores} on {items}."
    others = f"the other {spelt(len(rest))} score"
    if len(rest) == 1:
        others = f"{name(rest['model'].iloc[0])} scores"
    doubt = "" if tied["survives"].all() else " Another scorer changes who leads."
    lead = "leads" if len(tied) == 1 else "share the lead"
    return (
        f"{listed(map(name, tied['model']))} {lead} on {where} with {span(tied['accuracy'])} "
        f"({items}); {others} {span(rest['accuracy'])}.{doubt}"
    )


def on_people(rows: pd.DataFrame, name: Name, alpha: float) -> str:
    """`rows` are one benchmark's of human_vs_model."""
    best = rows.sort_values("accuracy", ascending=False, kind="stable").iloc[0]
    model, shown = name(best["model"]), rows.loc[rows["p_holm"] < alpha, "delta"]
    outcomes = [
        f"{verb} {model if len(rows) == 1 else share_of(int(count), len(rows), 'model')}"
        for verb, count in [("beat", (shown < 0).sum()), ("trail", (shown > 0).sum())]
        if count
    ]
    anyone, whose = {
        1: (model, ""),
        2: ("either model", f" for the better, {model}"),
    }.get(len(rows), ("any model", f" for the best, {model}"))
    return (
        f"People {listed(outcomes) or f'cannot be told from {anyone}'} on "
        f"{name(best['benchmark'])}: {span([best['human_accuracy']])} against "
        f"{span([best['accuracy']])}{whose} ({counted(int(best['n']), 'shared item')})."
    )


def on_groups(rows: pd.DataFrame, name: Name, alpha: float) -> str:
    """`rows` are those of group_differences for one benchmark and grouping, one a model."""
    where, grouping = name(rows["benchmark"].iloc[0]), name(rows["grouping"].iloc[0])
    uneven = rows[rows["p_holm"] < alpha]
    if uneven.empty:
        return f"Accuracy on {where} is not shown to differ by “{grouping}”."
    return (
        f"Accuracy on {where} differs by “{grouping}” {_whom(uneven, rows, name)}, with "
        f"{span(uneven['spread'], 'points')} between the best and the worst group."
    )


def on_condition(rows: pd.DataFrame, name: Name, alpha: float, usual: str) -> str:
    """`rows` are those of `all_effects` for one condition and baseline. `usual` goes unsaid."""
    first, shown = rows.iloc[0], rows[rows["p_holm"] < alpha]
    against = f" in place of “{name(first['baseline'])}”" * (first["baseline"] != usual)
    where = listed(map(name, rows["benchmark"]))
    text = f"With “{name(first['condition'])}”{against}, accuracy on {where} "
    sides = {"rises": shown[shown["delta"] > 0], "falls": shown[shown["delta"] < 0]}
    text += listed(
        f"{verb} by {span(own['delta'].abs(), 'points')} {_whom(own, rows, name)}"
        for verb, own in sides.items()
        if len(own)
    )
    if shown.empty:
        whom = name(first["model"]) if rows["model"].nunique() == 1 else "any model"
        text += f"is not shown to change for {whom} ({span(rows['delta'], 'signed points')}), "
        text += (
            f"though an effect under {span([rows['detectable'].max()], 'points')} could be missed"
        )
    elif len(rows) == 1:
        ends = rows[["low", "high"]].iloc[0] * (1 if first["delta"] > 0 else -1)
        text += f" (95% interval {span(ends, 'points').removesuffix(' points')})"
    elif (others := len(rows) - len(shown)) and rows["benchmark"].nunique() == 1:
        text += f"; no change is shown for the other {spelt(others) if others > 1 else 'model'}"
    if len(shown) and rows["oracle"].all():
        text += ". The answer key decided which items were retried"
    if disputed := int((~rows["survives"]).sum()):
        which = f" in {share_of(disputed, len(rows), 'comparison')}" * (len(rows) > 1)
        text += f". Another scorer gives another verdict{which}"
    return f"{text}."


def on_all_effects(effects: pd.DataFrame, alpha: float) -> str:
    some = share_of(int((effects["p_holm"] < alpha).sum()), len(effects), "comparison")
    return f"Over all conditions, a difference remains after correction in {some}."


def _whom(some: pd.DataFrame, rows: pd.DataFrame, name: Name) -> str:
    if rows["benchmark"].nunique() > 1:
        return f"in {share_of(len(some), len(rows), 'comparison')}"
    if len(some) == 1:
        return f"for {name(some['model'].iloc[0])}"
    return f"for {share_of(len(some), len(rows), 'model')}"
