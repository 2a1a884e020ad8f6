"""A model's second opinion on phrases, and the check on whether it can be trusted."""

import random
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import chain

import numpy as np
import pandas as pd

from helpers.conditions.templates import Templates
from helpers.models.calls import Completion
from helpers.records import Item, Messages, Reply, user
from helpers.scoring.cues import enclosed_answers
from helpers.scoring.markup import half_width, without_markup
from helpers.scoring.matching import alternatives, lenient_match
from helpers.scoring.reading import lines
from helpers.scoring.thinking import visible_part
from helpers.scoring.verdict import accepted

Ask = Callable[[Sequence[Messages]], list[Completion]]
Items = Mapping[tuple[str, str], Item]  # by benchmark and id

CONTROL_PAIRS = 100
MOST_FALSE_ACCEPTS = 0.1
REASONING_CHARACTERS = 4000
_REASONING = re.compile(r'"reasoning"\s*:\s*"((?:[^"\\]|\\.)*)')
_VERDICT = re.compile(
    r"(?:(?:final )?(?:answer|verdict): ?)?\W?(yes|no|是|否)(?:\W*|[,.!] (?!.*\b(?:yes|no|but"
    r"|maybe)\b).{1,200})"
)


def yes_or_no(completion: Completion) -> float:
    """1, 0, or NaN where the call failed, was cut, or gave anything but one clear verdict."""
    if completion.error or completion.finish_reason == "length":
        return np.nan
    text = visible_part(completion.response).text
    said = [answer.text for answer in enclosed_answers(text)] or [line.text for line in lines(text)]
    found = (_VERDICT.fullmatch(without_markup(half_width(line)).lower()) for line in said)
    verdicts = {match[1] in ("yes", "是") for match in found if match}
    return float(verdicts.pop()) if len(verdicts) == 1 else np.nan


def reasoning_of(reply: Reply) -> str:
    """The `reasoning` of a JSON reply, or else all that the reply shows."""
    text = visible_part(reply.response).text.strip()
    field = _REASONING.search(text)
    return (field[1] if field else text)[-REASONING_CHARACTERS:]


def judge_pairs(
    pairs: Sequence[tuple[Item, str]],
    ask: Ask,
    templates: Templates,
    reasoning: Iterable[str] | None = None,
) -> list[float]:
    """Whether each answer means its item's key. The same question is put only once."""
    name = "judge" if reasoning is None else "judge_with_reasoning"
    reasons = [""] * len(pairs) if reasoning is None else reasoning
    questions = [
        templates.fill(
            name, item, key=_reference(item), answer=answer.strip().lower(), reasoning=why or "-"
        )
        for (item, answer), why in zip(pairs, reasons, strict=True)
    ]
    distinct = list(dict.fromkeys(questions))
    verdicts = map(yes_or_no, ask([(user(question),) for question in distinct]))
    by_question = dict(zip(distinct, verdicts, strict=True))
    return [by_question[question] for question in questions]


def judge_scores(
    scores: pd.DataFrame,
    items: Items,
    ask: Ask,
    templates: Templates,
    reasoning: pd.Series | None = None,
) -> pd.Series:
    """The judge's verdict on each row. A reply with no answer is not correct, unasked.

    With each row's `reasoning`, the judge sees that too, as the rebus paper's does.
    """
    answered = scores[scores["extracted"] != ""]
    keys = zip(answered["benchmark"], answered["id"], answered["extracted"], strict=True)
    pairs = [(items[name, id_], answer) for name, id_, answer in keys]
    shown = None if reasoning is None else reasoning.loc[answered.index]
    verdicts = judge_pairs(pairs, ask, templates, shown)
    return pd.Series(verdicts, answered.index, dtype=float).reindex(scores.index, fill_value=0.0)


def control_pairs(items: Sequence[Item], seed: int = 0) -> list[tuple[Item, str]]:
    """Items with answers known to be wrong: in turn, another item's key and a word of their own.

    Any judge rejects the first. Weak ones accept the second, as "secret" for "top secret".
    """
    rng = random.Random(seed)
    pairs: list[tuple[Item, str]] = []
    for item in rng.sample(list(items), min(CONTROL_PAIRS, len(items))):
        others = (
            alternatives(other.answer)[-1] for other in rng.sample(list(items), min(20, len(items)))
        )
        words = alternatives(item.answer)[-1].split() if item.answer.strip() else []
        own_word = [max(words, key=len)] if len(pairs) % 2 and len(words) > 1 else []
        differing = (
            answer
            for answer in chain(own_word, others)
            if not any(lenient_match(answer, key) or answer == key for key in accepted(item))
        )
        if (answer := next(differing, None)) is not None:
            pairs.append((item, answer))
    return pairs


def _reference(item: Item) -> str:
    return " / ".join(accepted(item)).lower()
