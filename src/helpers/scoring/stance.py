"""Stage 3: whether a reply stands by what it says at some place."""

from functools import lru_cache
from typing import Literal

from helpers.scoring.cues import clause_before
from helpers.scoring.question import Question, stems
from helpers.scoring.wording import WORDS

Stance = Literal["asserted", "supposed", "disowned"]


def stance(lower: str, cue: int, answer: int, question: Question) -> Stance:
    """By the clause that leads up to `cue`, and what follows on `answer`, in lower-case text."""
    if WORDS.denies.match(lower, answer) and not WORDS.asks_for_the_false.search(question.ask):
        return "disowned"
    before = clause_before(lower, cue)
    is_quoted = cue <= answer and WORDS.opens_a_quote.search(before) and before.strip('"“`* ')
    is_topic = lower.startswith("answer", cue) and WORDS.about_the_answer.search(before[-30:])
    view, speaker = _view("" if WORDS.so.match(lower, cue) else before)
    if speaker is not None and not WORDS.agrees.match(lower, answer):
        # Someone in the question's own story is no other source.
        view = view if stems(speaker) and stems(speaker) <= stems(question.text) else "disowned"
    return "disowned" if is_quoted or is_topic else view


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
