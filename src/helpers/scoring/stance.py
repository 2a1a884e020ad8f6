"""Stage 3: whether a reply stands by what it says at some place."""

from typing import Literal

from helpers.scoring.markup import lower_case
from helpers.scoring.question import Question, stems
from helpers.scoring.wording import WORDS

Stance = Literal["asserted", "supposed", "disowned"]


def stance(text: str, cue: int, answer: int, question: Question) -> Stance:
    """By the clause that leads up to `cue`, and by what follows on `answer`."""
    after, before = lower_case(text[answer : answer + 120]), clause_before(text, cue)
    is_denied = WORDS.denies.match(after) and not WORDS.asks_for_the_false.search(question.ask)
    if not before and not is_denied:
        return "asserted"
    is_quoted = cue <= answer and WORDS.opens_a_quote.search(before) and before.strip('"“`* ')
    turn = WORDS.turns.split(before)[-1]  # "A is tempting, but the answer is C"
    own = "" if WORDS.so.match(text, cue) else WORDS.so.split(turn)[-1]
    if other := WORDS.reports.search(own) and WORDS.ascribes.search(own):
        speaker = stems(other[other.lastindex or 0])  # one in the question's story is no other
        if not (WORDS.agrees.match(after) or (speaker and speaker <= stems(question.text))):
            return "disowned"
    if is_denied or is_quoted or (own and WORDS.distances.search(turn)):
        return "disowned"
    return "supposed" if WORDS.supposes.search(own) else "asserted"


def clause_before(text: str, position: int) -> str:
    stop = WORDS.up_to_a_clause.match(text, start := max(0, position - 160), position)
    return lower_case(text[stop.end() if stop else start : position])
