"""One reply's verdict."""

import re
from functools import lru_cache
from typing import Literal, NamedTuple, get_args

from helpers.records import LETTERS, Item, Reply
from helpers.scoring.choice import ChoiceReader
from helpers.scoring.commitments import commitments
from helpers.scoring.extraction import extract
from helpers.scoring.maths import equivalent
from helpers.scoring.phrase import PhraseReader, lenient_match, naive_match
from helpers.scoring.reading import Found, Reader
from helpers.scoring.thinking import visible_part
from helpers.scoring.value import ValueReader
from helpers.scoring.wording import DECLINES

Status = Literal["correct", "wrong", "unparsed", "truncated", "refused", "error"]
STATUSES: tuple[Status, ...] = get_args(Status)

_SHORT = 200
_LETTER_ALONE = re.compile(r"\**(?:[A-J]|\([A-J]\))\**\.?")
_CUT = {"length", "max_tokens", "max_output_tokens", "model_length"}
_REFUSED = {"refusal", "content_filter", "safety"}


class Verdict(NamedTuple):
    status: Status
    extracted: str = ""  # the answer as read: a letter as shown, a phrase or a value
    chosen: str = ""  # the option picked, by its letter in the item's own order
    lenient: bool = False  # right under the lenient rules, which only phrases have
    span: tuple[int, int] = (0, 0)  # where in the response the answer was read
    rule: str = ""  # the name of the rule that read it
    strict: bool = False  # right under the explicit rules alone


def score_reply(item: Item, reply: Reply) -> Verdict:
    if reply.error:
        return Verdict("error")
    if found := find_answer(item, reply):
        return compare(item, reply, found)
    finish = reply.finish_reason.lower()
    text, still_thinking = visible_part(reply.response)
    if finish in _CUT or still_thinking:
        return Verdict("truncated")
    return Verdict("refused" if finish in _REFUSED or DECLINES.search(text[-2000:]) else "unparsed")


def find_answer(item: Item, reply: Reply) -> Found | None:
    """The first step: what was answered. It never looks at the key."""
    options, is_whole = reply.options or item.options, reply.finish_reason.lower() not in _CUT
    if options and is_whole and len(reply.response) < _SHORT:
        found = _lone_letter(reply.response)
        if found and LETTERS.index(found.answer) < len(options):
            return found
    reader = _reader(item.kind, options, reply.numbered or item.numbered)
    return extract(visible_part(reply.response).text, reader, was_cut=not is_whole)


def compare(item: Item, reply: Reply, found: Found) -> Verdict:
    """The second step: whether that is the key."""
    key, chosen = reply.answer or item.answer, ""
    if options := reply.options or item.options:
        if found.answer not in tuple(LETTERS):  # a value that no option has
            return Verdict("wrong", found.answer, span=found.span)
        shown = options[LETTERS.index(found.answer)]
        # Two options with the same text are the same answer.
        right: bool | None = any(options[LETTERS.index(k)] == shown for k in key.split("/"))
        if options == item.options:
            chosen = found.answer
        elif shown in item.options:
            chosen = LETTERS[item.options.index(shown)]
    elif item.kind == "math":
        right = equivalent(found.answer, key)
    else:
        right = naive_match(found.answer, key, verbatim=found.verbatim)
    lenient = bool(right) or (
        not options
        and item.kind != "math"
        and any(lenient_match(found.answer, k) for k in accepted(item))
    )
    status: Status = "unparsed" if right is None else "correct" if right else "wrong"
    return Verdict(status, found.answer, chosen, lenient, found.span)


def accepted(item: Item) -> list[str]:
    """The key, and any answers that the benchmark's authors would also let pass."""
    return [item.answer, *item.extras.get("also_accept", ())]


def is_right(item: Item, reply: Reply) -> bool:
    return score_reply(item, reply).status == "correct"


@lru_cache(maxsize=1 << 16)
def _lone_letter(response: str) -> Found | None:
    """A reply whose only commitment is a closing letter reads the same whatever the options say.

    Short replies are mostly of this kind and repeat a great deal, so each is read once.
    """
    text = visible_part(response).text
    made = [commitment.text for commitment in commitments(text)]
    said = made[0] if made else text
    if (
        len(made) > 1
        or not _LETTER_ALONE.fullmatch(said.strip())
        or not text.rstrip().endswith(said.strip())
    ):
        return None
    found = extract(text, _reader("choice", tuple(f"\0{letter}" for letter in LETTERS), False))
    return found if found and found.span[1] >= len(text.rstrip()) else None


@lru_cache(maxsize=1 << 14)
def _reader(kind: str, options: tuple[str, ...], numbered: bool) -> Reader:
    if options:
        return ChoiceReader(options, numbered=numbered)
    return ValueReader() if kind == "math" else PhraseReader()
