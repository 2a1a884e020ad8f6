"""The second stage of grading: a model sees only what the rules did not accept."""

from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from helpers.conditions.templates import Templates
from helpers.models.prices import Tariff, tokens_in
from helpers.records import LETTERS, Item, Reply, user
from helpers.scoring.answer_keys import final_value, is_value
from helpers.scoring.judge import Ask, Items, yes_or_no
from helpers.scoring.rules import EXPLICIT
from helpers.scoring.thinking import visible_part
from helpers.scoring.verdict import Verdict, score_reply
from helpers.study import Study

REPLY_CHARACTERS = 4000  # from its end, where the answer is
ANSWER_TOKENS = 10  # what a grader writes back


def grade(replies: Sequence[Reply], items: Items, ask: Ask, templates: Templates) -> pd.DataFrame:
    """For each reply: `graded` (0 or 1), and the `step` at which that was settled.

    The model extracts an answer from what was unparsed, without seeing the key, and rechecks
    values that do not match. Where it fails or rambles, the rules' verdict stands.
    """
    asked = [items[reply.benchmark, reply.id] for reply in replies]
    verdicts = list(map(score_reply, asked, replies))
    steps = ["rules"] * len(replies)

    unread = [
        at for at, v in enumerate(verdicts) if _is_unread(asked[at], v) and _said(replies[at])
    ]
    requests = [_extraction(asked[at], replies[at], templates) for at in unread]
    for at, found in zip(unread, ask([(user(text),) for text in requests]), strict=True):
        copied = replace(replies[at], response=found.response, finish_reason=found.finish_reason)
        verdict = score_reply(asked[at], copied)
        said = (verdict.extracted.upper(), found.response.strip(" .\n"))
        if not found.error and verdict.extracted and "NONE" not in said:
            verdicts[at], steps[at] = verdict, "extracted"

    graded = [float(verdict.status == "correct") for verdict in verdicts]
    # A wrong letter is wrong however it is read, and a phrase's meaning is for a judge.
    doubted = [
        at
        for at, verdict in enumerate(verdicts)
        if verdict.status == "wrong" and is_value(asked[at]) and not asked[at].options
    ]
    requests = [
        templates.fill(
            "grader_recheck",
            problem=_problem(asked[at], replies[at]),
            key=final_value(asked[at].answer),
            answer=verdicts[at].extracted,
        )
        for at in doubted
    ]
    for at, opinion in zip(doubted, ask([(user(text),) for text in requests]), strict=True):
        if yes_or_no(opinion) == 1:
            graded[at], steps[at] = 1.0, "rechecked"
    return pd.DataFrame({"graded": graded, "step": steps})


def grader_cost(unparsed: Sequence[Reply], items: Items, templates: Templates, study: Study) -> str:
    """A sentence on what it would take to have a model read these replies."""
    requests = [_extraction(items[r.benchmark, r.id], r, templates) for r in unparsed if _said(r)]
    if not requests:
        return "The unparsed replies are empty, so a grader could not read them either."
    calls, sent = len(requests), sum(map(tokens_in, requests))
    tariffs = [t for t in map(Tariff, study.models) if not t.is_free and t.is_known]
    costs = {t.spec.name: calls * (t.cost(sent // calls, ANSWER_TOKENS) or 0) for t in tariffs}
    cheapest = min(costs, key=costs.__getitem__, default=None)
    cost = costs[cheapest] if cheapest else (sent + calls * ANSWER_TOKENS) / 1e6
    return (
        f"With `grader: MODEL` in the study, a model would read the {calls:,} unparsed "
        f"{'reply' if calls == 1 else 'replies'}: about {sent:,} input tokens, or "
        + (f"${cost:,.2f} " if cost >= 0.01 else "under a cent ")
        + (f"with {cheapest}" if cheapest else "at a dollar per million tokens")
        + ". It would also recheck wrong free-form values, with one short call each."
    )


def _is_unread(item: Item, verdict: Verdict) -> bool:
    """Any words read as a phrase, so a wrong one that no mark set off may be mere talk."""
    is_phrase = not (is_value(item) or item.options)
    is_talk = is_phrase and verdict.status == "wrong" and verdict.rule not in EXPLICIT
    return verdict.status == "unparsed" or is_talk


def _said(reply: Reply) -> str:
    return visible_part(reply.response).text.strip()[-REPLY_CHARACTERS:]


def _extraction(item: Item, reply: Reply, templates: Templates) -> str:
    name = "grader_extract" if item.kind == "math" else "grader_extract_words"
    return templates.fill(name, problem=_problem(item, reply), reply=_said(reply))


def _problem(item: Item, reply: Reply) -> str:
    options = [
        f"{at + 1 if reply.numbered else LETTERS[at]}. {text}"
        for at, text in enumerate(reply.options or item.options)
    ]
    return "\n".join(filter(None, [item.context, item.transcript, item.question, *options]))
