"""The second stage of grading maths: a model sees only what the rules did not accept."""

from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from helpers.conditions.templates import Templates
from helpers.records import LETTERS, Item, Reply, user
from helpers.scoring.judge import Ask, Items, yes_or_no
from helpers.scoring.thinking import visible_part
from helpers.scoring.verdict import score_reply

REPLY_CHARACTERS = 4000  # from its end, where the answer is


def grade(replies: Sequence[Reply], items: Items, ask: Ask, templates: Templates) -> pd.DataFrame:
    """For each reply: `graded` (0 or 1), and the `step` at which that was settled.

    The model extracts an answer from what was unparsed, without seeing the key, and rechecks
    values that do not match. Where it fails or rambles, the rules' verdict stands.
    """
    asked = [items[reply.benchmark, reply.id] for reply in replies]
    verdicts = list(map(score_reply, asked, replies))
    steps = ["rules"] * len(replies)

    said = [visible_part(reply.response).text.strip()[-REPLY_CHARACTERS:] for reply in replies]
    unread = [
        at for at, verdict in enumerate(verdicts) if verdict.status == "unparsed" and said[at]
    ]
    requests = [
        templates.fill("grader_extract", problem=_problem(asked[at], replies[at]), reply=said[at])
        for at in unread
    ]
    for at, found in zip(unread, ask([(user(text),) for text in requests]), strict=True):
        copied = replace(replies[at], response=found.response, finish_reason=found.finish_reason)
        verdict = score_reply(asked[at], copied)
        if not found.error and verdict.extracted.upper() not in ("", "NONE"):
            verdicts[at], steps[at] = verdict, "extracted"

    graded = [float(verdict.status == "correct") for verdict in verdicts]
    # A wrong letter is wrong however it is read; a value may be the key in another form.
    doubted = [at for at, v in enumerate(verdicts) if v.status == "wrong" and not asked[at].options]
    requests = [
        templates.fill(
            "grader_recheck",
            problem=_problem(asked[at], replies[at]),
            key=asked[at].answer,
            answer=verdicts[at].extracted,
        )
        for at in doubted
    ]
    for at, opinion in zip(doubted, ask([(user(text),) for text in requests]), strict=True):
        if yes_or_no(opinion) == 1:
            graded[at], steps[at] = 1.0, "rechecked"
    return pd.DataFrame({"graded": graded, "step": steps})


def _problem(item: Item, reply: Reply) -> str:
    labels = map(str, range(1, 11)) if reply.numbered else LETTERS
    options = [
        f"{label}. {text}"
        for label, text in zip(labels, reply.options or item.options, strict=False)
    ]
    return "\n".join(filter(None, [item.context, item.transcript, item.question, *options]))
