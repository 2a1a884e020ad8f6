"""Stage 3: whether a reply stands by what it says at some place."""

import re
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
    if before == "the " or not re.search(r"\w", before):
        return "asserted"
    is_quoted = cue <= answer and WORDS.opens_a_quote.search(before)
    own_view = WORDS.turns.split(before)[-1]  # "A is tempting, but the answer is C"
    is_topic = WORDS.about_the_answer.search(lower, cue - 30, cue + len("answer"))
    if is_quoted or is_topic or WORDS.distances.search(own_view):
        return "disowned"
    own_view = "" if WORDS.so.match(lower, cue) else WORDS.so.split(own_view)[-1]
    if (other := WORDS.ascribes.search(own_view)) and not WORDS.agrees.match(lower, answer):
        speaker = stems(other[other.lastindex or 0])
        if not speaker or not speaker <= stems(question.text):  # else someone in its story
            return "disowned"
    return "supposed" if WORDS.supposes.search(own_view) else "asserted"
