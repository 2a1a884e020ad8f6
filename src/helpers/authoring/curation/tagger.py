"""Reasoning types by a model. They go into a grouping of their own, which says who made them."""

import random
import re
from collections.abc import Callable, Sequence
from dataclasses import replace

import pandas as pd

from helpers.conditions.templates import Templates
from helpers.models.calls import Completion
from helpers.records import LETTERS, Item, Messages, user
from helpers.review.labels.tag_files import TYPE_NAMES
from helpers.study.model_spec import ModelSpec

MODEL_LABELLED = "reasoning_type_model_labelled"
CHECKED = 100  # items with a known type that are tagged too, to measure the tagger
_NAME = "|".join(rf"(?<![a-z]){name}(?![a-z])" for name in TYPE_NAMES)
_COLUMNS = ["id", "known", "tag", "status"]


def tag_by_model(
    items: Sequence[Item],
    tagger: ModelSpec,
    templates: Templates,
    ask: Callable[..., list[Completion]],
) -> tuple[list[Item], pd.DataFrame]:
    """Tag the items that have no reasoning type, and a sample of those that have one.

    `ask` is `Book.ask`. Beside the items comes one row a call: id, known, tag, and a status of
    tagged, unparsed or error.
    """
    shown = {item.id: ask_ for item in items if (ask_ := _conversation(item, tagger, templates))}
    known = {item.id: item.groups.get("reasoning_type", "") for item in items if item.id in shown}
    typed = sorted(id_ for id_, type_ in known.items() if type_)
    sample = set(random.Random(0).sample(typed, min(CHECKED, len(typed))))
    ids = [id_ for id_, type_ in known.items() if not type_ or id_ in sample]
    replies = ask(tagger.name, [shown[id_] for id_ in ids], purpose="tagger", ids=ids, brief=True)
    rows = []
    for id_, reply in zip(ids, replies, strict=True):
        tag = "" if reply.error else read_type(reply.response, cut=reply.finish_reason == "length")
        status = "error" if reply.error else "tagged" if tag else "unparsed"
        rows.append((id_, TYPE_NAMES.get(known[id_].casefold(), known[id_]), tag, status))
    new = {id_: tag for id_, type_, tag, _ in rows if tag and not type_}
    tagged = [
        replace(item, groups={**item.groups, MODEL_LABELLED: new[item.id]})
        if item.id in new
        else item
        for item in items
    ]
    return tagged, pd.DataFrame(rows, columns=_COLUMNS, dtype="str")


def read_type(reply: str, *, cut: bool = False) -> str:
    """The type on the last line that declares one, or the only type that is named. Else nothing."""
    text = re.sub(r"(?s)^.*</think(?:ing)?>|<think(?:ing)?>.*", "", reply.casefold())
    declared = re.findall(
        r"(?:<category>|(?:type|answer|类型|答案)[*\s]*[:：])[*\s]*([^\n<]+)", text
    )
    if cut and not declared:
        return ""
    for part in reversed(declared or [text]):
        affirmed = re.sub(rf"(?:\bnot|n't|不是|而非|rather than)\s*(?:{_NAME})", "", part)
        if named := {TYPE_NAMES[name] for name in re.findall(_NAME, affirmed)}:
            return named.pop() if len(named) == 1 else ""
    return ""


def _conversation(item: Item, tagger: ModelSpec, templates: Templates) -> Messages:
    """Media goes only to a tagger that is known to take it. Others get it in words."""
    takes = tagger.modalities or ("text",)
    image, audio = (m if m and m.kind in takes else None for m in (item.image, item.audio))
    words = [
        "" if image else item.caption,
        "" if audio else item.transcript,
        item.context,
        item.question,
    ]
    if not (any(words) or image or audio):
        return ()
    options = [f"{letter}. {text}" for letter, text in zip(LETTERS, item.options, strict=False)]
    problem = "\n".join(filter(None, words + options))
    text = templates.fill("tag_reasoning_type", item, problem=problem)
    return (user(*(item.images if image else ()), audio, text),)
