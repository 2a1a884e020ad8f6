"""One reply's verdict."""

import re
from functools import lru_cache
from operator import call
from typing import Literal, NamedTuple, get_args

from helpers.records import LETTERS, Item, Reply
from helpers.scoring import answer_keys as keys
from helpers.scoring.answer_keys import options_of as options_of
from helpers.scoring.choice import ChoiceReader
from helpers.scoring.cues import candidates
from helpers.scoring.extraction import extract
from helpers.scoring.grown_tuple import GrownTuple
from helpers.scoring.matching import alternatives, lenient_match, naive_match, same_phrase
from helpers.scoring.maths.algebra import ONE_REPLY
from helpers.scoring.phrase import PhraseReader
from helpers.scoring.reading import Found
from helpers.scoring.rules import EXPLICIT
from helpers.scoring.thinking import visible_part
from helpers.scoring.value import ValueReader
from helpers.scoring.wording import WORDS, declines

Status = Literal["correct", "wrong", "unparsed", "truncated", "refused", "error"]
STATUSES: tuple[Status, ...] = get_args(Status)

_SHORT = 200
_ANY_OPTION = ChoiceReader(tuple(f"\0{letter}" for letter in LETTERS))
_LETTER = re.compile(r"\**(?:[A-Z]|\([A-Z]\))\**\.?"), _ANY_OPTION
_NUMBER = re.compile(r"\**-?[0-9]+\**\.?"), ValueReader()
_SENTENCES = ("conclusion", "restatement")
_IT_IS = re.compile(r"(?i)^(?:it|this|that)(?: is|['’]s) (?:an? |the )?")
_CUT = {"length", "max_tokens", "max_output_tokens", "model_length"}
_REFUSED = {"refusal", "content_filter", "safety"}
_reader = lru_cache(maxsize=1 << 14)(call)  # one for all the replies to an item
_extract_once = lru_cache(maxsize=1 << 14)(extract)


class _Verdict(NamedTuple):
    status: Status
    extracted: str = ""  # the answer as read: a letter as shown, a phrase or a value
    chosen: str = ""  # the option picked, by its letter in the item's own order
    lenient: bool = False  # right under the lenient rules, which only phrases have
    span: tuple[int, int] = (0, 0)  # where in the response the answer was read


class Verdict(GrownTuple, _Verdict):
    rule: str = ""  # the name of the rule that read it
    strict: bool = False  # right under the explicit rules alone


def score_reply(item: Item, reply: Reply) -> Verdict:
    if reply.error:
        return Verdict("error")
    options = options_of(item, reply)
    if len(reply.response) < _SHORT and (options or item.kind == "math"):
        found = _lone_answer(reply.response, reply.finish_reason, bool(options))
        if found and keys.PLACE.get(found.answer, -1) < len(options):
            return compare(item, reply, found)
    with ONE_REPLY:
        if found := find_answer(item, reply):
            return compare(item, reply, found)
    finish = reply.finish_reason.lower()
    text, still_thinking = visible_part(reply.response)
    if finish in _CUT or still_thinking:
        return Verdict("truncated")
    return Verdict("refused" if finish in _REFUSED or declines(text) else "unparsed")


def find_answer(item: Item, reply: Reply) -> Found | None:
    """The first step: what was answered. A key may say what kind of answer, but never which."""
    visible, was_cut = visible_part(reply.response).text, reply.finish_reason.lower() in _CUT
    question, numbered = item.question or item.transcript, reply.numbered or item.numbered
    if options := options_of(item, reply):
        reader = _reader(ChoiceReader, options, question, numbered=numbered)
    else:
        reader = _reader(ValueReader if keys.is_value(item) else PhraseReader, question)
    skipped = len(visible) - len(text := visible.lstrip(" "))  # where its thinking was
    read = _extract_once if len(text) < 20 * _SHORT else extract  # a bound on what is kept
    found = read(text, reader, was_cut=was_cut)
    takes_one = options and not ("+" in item.answer or item.extras.get("several"))
    if found and takes_one and "+" in found.answer and keys.letters_in(found.answer):
        return None  # a hedge
    if found and skipped:
        return found._replace(span=(found.span[0] + skipped, found.span[1] + skipped))
    return found


def compare(item: Item, reply: Reply, found: Found) -> Verdict:
    """The second step: whether that is the key."""
    key, answer, chosen = reply.answer or item.answer, found.answer, ""
    options = options_of(item, reply)
    right: bool | None
    lenient, is_exact = False, True
    if keys.PLACE.get(answer, len(options)) < len(options):
        shown = options[keys.PLACE[answer]]
        right = answer == key or keys.is_keyed(shown, key, options)
        if options == item.options:
            chosen = answer
        elif shown in item.options:
            chosen = LETTERS[item.options.index(shown)]
    elif options:  # several of them, or a value that none has
        right = answer in (keys.letters_in(key) or "").split("/")
    elif keys.is_value(item):
        values = (keys.final_value(key), *item.extras.get("other_keys", ()))
        verdicts = [keys.same_value(answer, one, item.question) for one in values]
        right = any(verdicts) or verdicts[0]
    else:
        forms = [*alternatives(key), *item.extras.get("other_keys", ())]
        # In "It is a zebra" the article may be the sentence's own.
        given = {
            answer,
            re.sub("(?i)^(?:an?|the) ", "", answer) if found.rule in _SENTENCES else "",
        }
        given |= {"" if found.verbatim else _IT_IS.sub("", answer)}
        given |= {reply.response[slice(*found.span)]}  # the key may be a whole sentence
        given |= keys.implied(answer, item.question)
        wanted = {*forms, *keys.implied(key, item.question)} if key.count(" ") == 1 else forms
        right = any(same_phrase(said, form) for said in given for form in wanted)
        right = right or keys.same_label(answer, key)
        lenient = right or any(lenient_match(answer, k) for k in accepted(item))
        # After a cue, a full stop ends the reply's own sentence and is no part of the answer.
        said = reply.response[slice(*found.span)] if found.rule == "bare" else answer
        is_whole = found.verbatim or found.rule == "bare"
        is_exact = right and any(naive_match(said, form, verbatim=is_whole) for form in forms)
    status: Status = "unparsed" if right is None else "correct" if right else "wrong"
    # Verdict(...) would take twice as long, and a study may have a million.
    verdict = tuple.__new__(Verdict, (status, answer, chosen, bool(right or lenient), found.span))
    verdict.rule, verdict.strict = found.rule, bool(right and is_exact) and found.rule in EXPLICIT
    return verdict


def accepted(item: Item) -> list[str]:
    """The key, and any answers that the benchmark's authors would also let pass."""
    return [item.answer, *item.extras.get("other_keys", ()), *item.extras.get("also_accept", ())]


def is_right(item: Item, reply: Reply) -> bool:
    return score_reply(item, reply).status == "correct"


@lru_cache(maxsize=1 << 16)
def _lone_answer(response: str, finish_reason: str, is_choice: bool) -> Found | None:
    """A reply whose only candidate is a closing letter or number reads the same for any item.

    Short replies are mostly of this kind and repeat a great deal, so each is read once.
    """
    text = visible_part(response).text.rstrip()
    alone, reader = _LETTER if is_choice else _NUMBER
    if not alone.match(text.rstrip("*).")[-1:]) or WORDS.next_question.search(f"\n{text}"):
        return None
    said = [candidate.text for candidate in candidates(text)] or [text]
    if len(said) != 1 or not alone.fullmatch(said[0].strip()) or not text.endswith(said[0]):
        return None
    found = extract(text, reader, was_cut=finish_reason.lower() in _CUT)
    return found if found and found.span[1] >= len(text) else None
