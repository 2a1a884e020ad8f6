"""One reply's verdict."""

import re
from functools import lru_cache
from typing import Literal, NamedTuple, get_args

from helpers.records import LETTERS, Item, Reply
from helpers.scoring.answer_keys import final_value, is_value, letters_in, options_of
from helpers.scoring.choice import ChoiceReader
from helpers.scoring.cues import candidates
from helpers.scoring.extraction import extract
from helpers.scoring.matching import alternatives, lenient_match, naive_match, same_phrase
from helpers.scoring.maths import equivalent
from helpers.scoring.maths.algebra import ONE_REPLY
from helpers.scoring.maths.units import MEASURE, SCALE
from helpers.scoring.phrase import PhraseReader
from helpers.scoring.question import Question
from helpers.scoring.reading import Found, Reader
from helpers.scoring.rules import EXPLICIT
from helpers.scoring.thinking import visible_part
from helpers.scoring.value import ValueReader
from helpers.scoring.wording import DECLINES

Status = Literal["correct", "wrong", "unparsed", "truncated", "refused", "error"]
STATUSES: tuple[Status, ...] = get_args(Status)

_SHORT = 200
_LETTER_ALONE = re.compile(r"\**(?:[A-Z]|\([A-Z]\))\**\.?")
_PLACE = {letter: place for place, letter in enumerate(LETTERS)}
_CUT = {"length", "max_tokens", "max_output_tokens", "model_length"}
_extract_once = lru_cache(maxsize=1 << 15)(extract)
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
    if found := _remembered(item, reply):
        return compare(item, reply, found)
    with ONE_REPLY:
        if found := find_answer(item, reply):
            return compare(item, reply, found)
    finish = reply.finish_reason.lower()
    text, still_thinking = visible_part(reply.response)
    if finish in _CUT or still_thinking:
        return Verdict("truncated")
    return Verdict("refused" if finish in _REFUSED or DECLINES.search(text[-2000:]) else "unparsed")


def find_answer(item: Item, reply: Reply) -> Found | None:
    """The first step: what was answered. The key says what kind of answer is wanted, never which."""
    text, was_cut = visible_part(reply.response).text, reply.finish_reason.lower() in _CUT
    question = item.question or item.transcript
    read = _extract_once if len(text) < _SHORT else extract
    if options := options_of(item, reply):
        several = "+" in item.answer or bool(item.extras.get("several"))
        reader = _choices(options, question, reply.numbered or item.numbered, several)
        found = read(text, reader, was_cut=was_cut)
        if found or reply.options or item.options:
            return found
    return read(text, _open_reader(is_value(item), question), was_cut=was_cut)


def compare(item: Item, reply: Reply, found: Found) -> Verdict:
    """The second step: whether that is the key."""
    key, answer, chosen = reply.answer or item.answer, found.answer, ""
    options = options_of(item, reply)
    right: bool | None
    lenient, is_exact = False, True
    if _PLACE.get(answer, len(options)) < len(options):
        shown = options[_PLACE[answer]]
        right = answer == key or _is_keyed(shown, key, options)
        if options == item.options:
            chosen = answer
        elif shown in item.options:
            chosen = LETTERS[item.options.index(shown)]
    elif options and (letters := letters_in(key)):  # several options, or a value that none has
        right = answer in letters.split("/")
    elif is_value(item):
        keys = (final_value(key), *item.extras.get("other_keys", ()))
        verdicts = [_same_value(answer, one, item.question) for one in keys]
        right = any(verdicts) or verdicts[0]
    else:
        forms = [*alternatives(key), *item.extras.get("other_keys", ())]
        right = any(same_phrase(answer, form) for form in forms) or _same_label(answer, key)
        lenient = right or any(lenient_match(answer, k) for k in accepted(item))
        # After a cue, a full stop ends the reply's own sentence and is no part of the answer.
        said = reply.response[slice(*found.span)] if found.rule == "bare" else answer
        is_whole = found.verbatim or found.rule == "bare"
        is_exact = right and any(naive_match(said, form, verbatim=is_whole) for form in forms)
    status: Status = "unparsed" if right is None else "correct" if right else "wrong"
    strict = bool(right and is_exact) and found.rule in EXPLICIT
    return Verdict(status, answer, chosen, bool(right or lenient), found.span, found.rule, strict)


def accepted(item: Item) -> list[str]:
    """The key, and any answers that the benchmark's authors would also let pass."""
    return [item.answer, *item.extras.get("other_keys", ()), *item.extras.get("also_accept", ())]


def is_right(item: Item, reply: Reply) -> bool:
    return score_reply(item, reply).status == "correct"


def _is_keyed(shown: str, key: str, options: tuple[str, ...]) -> bool:
    """Two options with the same text are the same answer."""
    if _PLACE.get(key, len(options)) < len(options):
        return options[_PLACE[key]] == shown
    if letters := letters_in(key):
        places = [_PLACE.get(letter, len(options)) for letter in letters.split("/")]
        return any(options[place] == shown for place in places if place < len(options))
    keyed = ChoiceReader(options).whole(key)  # the key is an option's text
    return options[_PLACE[keyed]] == shown if keyed else bool(equivalent(shown, key))


def _same_value(answer: str, key: str, question: str) -> bool | None:
    """A bare key is in the unit that the question names: "2 hours" is right for 120 minutes."""
    right = equivalent(answer, key)
    if right is False and key[-1:].isdigit() and answer[-1:].isalpha():
        unit = re.match(rf"(?:{MEASURE}|{SCALE})\b", Question(question).unit)
        return bool(unit) and equivalent(answer, f"{key} {re.sub('(?<=[nd])s$', '', unit[0])}")
    return right


def _same_label(answer: str, key: str) -> bool:
    """ "B" and "(B) Paris" both answer "(B)", where the options are in no text that we have."""
    label = len(key) < 5 and re.match(r"(?:[Oo]ption )?\(?([A-Z])(?:[).]|$)(?!.*\b[A-Z]\b)", answer)
    return bool(label and label[1] == letters_in(key))


def _remembered(item: Item, reply: Reply) -> Found | None:
    """Short replies to a choice are mostly a lone letter and repeat a great deal."""
    options = reply.options or item.options
    if not options or len(reply.response) >= _SHORT:
        return None
    found = _lone_letter(reply.response, reply.finish_reason)
    return found if found and _PLACE[found.answer] < len(options) else None


@lru_cache(maxsize=1 << 16)
def _lone_letter(response: str, finish_reason: str) -> Found | None:
    """A reply whose only candidate is a closing letter reads the same whatever the item says."""
    text = visible_part(response).text.rstrip()
    if not text.rstrip("*).")[-1:].isupper():
        return None
    made = [
        candidate.text.strip() for candidate in candidates(text, text.replace("İ", "I").lower())
    ]
    said = made[0] if made else text.strip()
    if made[1:] or not _LETTER_ALONE.fullmatch(said) or not text.endswith(said):
        return None
    blank = _choices(tuple(f"\0{letter}" for letter in LETTERS), "", False, False)
    found = extract(text, blank, was_cut=finish_reason.lower() in _CUT)
    return found if found and found.span[1] >= len(text) else None


@lru_cache(maxsize=1 << 14)
def _choices(options: tuple[str, ...], question: str, numbered: bool, several: bool) -> Reader:
    return ChoiceReader(options, question, numbered=numbered, several=several)


@lru_cache(maxsize=1 << 14)
def _open_reader(wants_value: bool, question: str) -> Reader:
    return ValueReader(question) if wants_value else PhraseReader(question)
