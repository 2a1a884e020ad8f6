"""Scorers by name, and the choice of the one whose verdicts drive every analysis."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import replace

import pandas as pd

from helpers.benchmarks.files.remarks import setting
from helpers.errors import UserError, suggest
from helpers.records import Benchmark, Item, Reply
from helpers.scoring.verdict import Verdict, score_reply
from helpers.study import Study
from helpers.study.plugins import blaming
from helpers.study.registry import Function, Registry

Scorer = Callable[[Item, Reply, Verdict], bool | None]
SCORERS: Registry[Scorer] = Registry("scorer")
# These need a model or people's labels, so they join the scores later, as columns of these names.
SECOND_OPINIONS = ("judge", "graded", "reviewed")
_ON_OUR_READING = ("rules", "strict", "lenient", *SECOND_OPINIONS)
_TAKEN = {*SECOND_OPINIONS, *Reply.__slots__, *Verdict._fields, "rule", "strict"}
_TAKEN |= {"correct", "final", "chance", "rules", "cluster", "scorer"}


def scorer(name: str) -> Callable[[Function], Function]:
    """Register a function of an item and a response that says True, False, or None for no verdict.

    One whose parameters are `item, reply, verdict` is given the whole reply and our reading of it.
    """

    def register(function: Function) -> Function:
        def on_response(item: Item, reply: Reply, _: Verdict) -> bool | None:
            if reply.error or (reply.verdict_only and not reply.response):
                return None
            if reply.options or reply.answer:  # as the model saw it
                item = replace(
                    item, options=reply.options or item.options, answer=reply.answer or item.answer
                )
            return _checked(function(item, reply.response))

        if name in _TAKEN and function.__module__ != __name__:
            raise UserError(f'"{name}" names a column of the scores. Call the scorer otherwise.')
        is_whole = list(inspect.signature(function).parameters) == ["item", "reply", "verdict"]
        SCORERS.add(name, blaming(function, function if is_whole else on_response))
        return function

    return register


def _checked(result: object) -> bool | None:
    if result is not None and result not in (0, 1):
        raise UserError(f"a scorer gives True, False or None, not {result!r}")
    return None if result is None else bool(result)


@scorer("rules")
def rules(item: Item, reply: Reply, verdict: Verdict) -> bool:
    return verdict.status == "correct"


@scorer("strict")
def strict(item: Item, reply: Reply, verdict: Verdict) -> bool:
    return verdict.strict


@scorer("lenient")
def lenient(item: Item, reply: Reply, verdict: Verdict) -> bool:
    return verdict.lenient


@scorer("published")
def published(item: Item, reply: Reply, verdict: Verdict) -> bool | None:
    return reply.published


def judge_columns(study: Study) -> dict[str, str]:
    """Each judge's column. A model that is named as a scorer is a judge too."""
    named = [study.scorer, *(spec.scorer for spec in study.benchmarks)]
    models = [spec.name for spec in study.models if spec.name in named and spec.name not in SCORERS]
    judges = dict.fromkeys([*study.judge, *models])
    return {model: f"judge_{at}" if at > 1 else "judge" for at, model in enumerate(judges, 1)}


def chosen_scorers(benchmarks: Mapping[str, Benchmark], study: Study) -> dict[str, str]:
    """Each benchmark's scorer, by its column: the study's choice, else its own, else `rules`."""
    judges = judge_columns(study)
    known = {name: name for name in [*SCORERS, "reviewed", *judges.values()]} | judges
    if study.grader:
        known |= {"grader": "graded", "graded": "graded"}
    chosen = {}
    for name, benchmark in benchmarks.items():
        wanted = study.scorer_for(name) or benchmark.scorer or "rules"
        if wanted in ("judge", "grader") and wanted not in known:
            raise UserError(f'The scorer "{wanted}" needs a model. Add `{wanted}: MODEL`.')
        if wanted not in known:
            raise UserError(f'There is no scorer "{wanted}". {suggest(wanted, known)}')
        chosen[name] = known[wanted]
    return chosen


def choose(scores: pd.DataFrame, chosen: Mapping[str, str]) -> list[str]:
    """Make `correct`, `status` and `scorer` those of each benchmark's scorer. Returns warnings.

    A reply on which that scorer has no verdict becomes an error, and so is left out of n.
    """
    warnings = []
    for name, column in chosen.items():
        rows = scores["benchmark"] == name
        if not rows.any() or (column == "rules" and scores.loc[rows, column].notna().all()):
            continue
        scores.loc[rows, "scorer"] = column
        rows &= scores["status"] != "error"
        verdicts, status = scores.loc[rows, column], scores.loc[rows, "status"]
        if len(verdicts) and verdicts.isna().all():
            raise UserError(
                f'The scorer "{column}" has no verdict on any reply to {name}. Choose another, '
                f"such as {setting('scorer', 'rules')}, for that benchmark."
            )
        no_longer = ["correct"] if column in _ON_OUR_READING else ["correct", "unparsed"]
        status = status.mask(status.isin(no_longer), "wrong").mask(verdicts == 1, "correct")
        scores.loc[rows, "status"] = status.mask(verdicts.isna(), "error")
        scores.loc[rows, "correct"] = (verdicts == 1).astype("int64")
        if len(lacking := scores.loc[verdicts.index[verdicts.isna()], "model"]):
            models = ", ".join(f"{m} {n:,}" for m, n in lacking.value_counts().head(4).items())
            warnings.append(
                f'The scorer "{column}" has no verdict on {len(lacking):,} of the replies to '
                f"{name} ({models}). They are left out of n."
            )
    return warnings


def scorer_labels(scores: pd.DataFrame, study: Study, judge_checks: pd.DataFrame) -> dict[str, str]:
    """The columns that hold any verdict, by the name under which each is shown."""
    flagged = {check.judge for check in judge_checks.itertuples() if check.flagged}
    labels = {name: name for name in SCORERS}
    for model, column in judge_columns(study).items():
        labels[f"judge: {model}" + " (flagged)" * (model in flagged)] = column
    labels |= {f"two-stage: {study.grader}": "graded", "reviewed": "reviewed"}
    return {
        label: column
        for label, column in labels.items()
        if column == "rules" or (column in scores and scores[column].notna().any())
    }


def retry_check(study: Study) -> Callable[[Item, Reply], bool]:
    """Whether a conversation may stop: by the study's scorer where it can tell, else by rules."""

    def is_right(item: Item, reply: Reply) -> bool:
        verdict = score_reply(item, reply)
        said = SCORERS.get(study.scorer_for(reply.benchmark) or "", rules)(item, reply, verdict)
        return rules(item, reply, verdict) if said is None else said

    return is_right
