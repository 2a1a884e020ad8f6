"""Stage 3: whether a reply stands by what it says at some place."""

from functools import lru_cache
from typing import Literal

from helpers.scoring.markup import lower_case
from helpers.scoring.question import Question, stems
from helpers.scoring.wording import WORDS

Stance = Literal["asserted", "supposed", "disowned"]


def stance(text: str, cue: int, answer: int, question: Question) -> Stance:
    """By the clause that leads up to `cue`, and by what follows on `answer`."""
    after, before = lower_case(text[answer : answer + 120]), clause_before(text, cue)
    if WORDS.denies.match(after) and not WORDS.asks_for_the_false.search(question.ask):
        return "disowned"
    is_quoted = cue <= answer and WORDS.opens_a_quote.search(before) and before.strip('"“`* ')
    view, speaker = _view("" if WORDS.so.match(text, cue) else before)
    # Someone in the question's own story is no other source.
    is_other = speaker and not (stems(speaker) and stems(speaker) <= stems(question.text))
    return "disowned" if is_quoted or (is_other and not WORDS.agrees.match(after)) else view


def clause_before(text: str, position: int) -> str:
    stop = WORDS.up_to_a_clause.match(text, start := max(0, position - 160), position)
    return lower_case(text[stop.end() if stop else start : position])


@lru_cache(maxsize=1 << 14)
def _view(clause: str) -> tuple[Stance, str | None]:
    """Also who is said to hold it, if anyone is."""
    own = WORDS.turns.split(clause)[-1]  # "A is tempting, but the answer is C"
    if WORDS.distances.search(own):
        return "disowned", None
    own = WORDS.so.split(own)[-1]
    other = WORDS.reports.search(own) and WORDS.ascribes.search(own)
    speaker = other[other.lastindex or 0] if other else None
    return "supposed" if WORDS.supposes.search(own) else "asserted", speaker
