"""Stage 3: whether a reply stands by what it says at some place. All text here is lower case."""

import re
from typing import Literal

from helpers.scoring.cues import clause_before
from helpers.scoring.question import Question, stems
from helpers.scoring.wording import SO

Stance = Literal["asserted", "supposed", "disowned"]

_TURNS = re.compile(r"\b(?:but|however|yet|in fact|whereas)\b(?! (?:that|then)\b)|但是?|其实")
_SUPPOSES = re.compile(
    r"\b(?:if|unless|otherwise|suppose|supposing|assuming|whether)\b|^had |如果|假如"
    r"|假设|若|否则"
)
_DISTANCES = re.compile(
    r"\b(?:(?<!\bi )(?:might|may|could|would) (?:\w+ly )?(?:think|argue|assume|expect|guess|conclude"
    r"|believe)|tempt|not (?:think|believe|sure|mean|true|the case)|i doubt|(?:(?:at first|initially"
    r"|earlier|originally),? (?:i|we|it|the answer)|i (?:first|initially|originally|previously))\b(?!.*\bbut)"
    r"|(?:wrong|incorrect|common|naive|previous|format|e\.g|for example|such as|maybe|perhaps|possibly)"
    r"\W{1,3}(?:the )?$|(?:mistakenly|wrongly|common (?:mistake|error)|(?:often|commonly) (?:write|say"
    r"|answer|give|get|put|pick|choose|think))\b[^,]*$)|n['’]t (?:think|believe|mean)|有人|起初|错误的?$"
    r"|(?:下列|以下).*，$"
)
_TOPIC = re.compile(
    r"\b(?:why|of|for|about|behind|on|(?:check|verify|explain)(?:ing)?) (?:the |my |this )?(?:final )?$"
)
_OTHERS = (
    r"(?:my (?!answer|calc|work|reason|analysis|result)\w+|some\w*|one|you|others|people|many|he|she"
    r"|they|\w*book|key|\w*site|forum|source|manual|user|friend|teacher|student|beginner|\w+mate)s?"
)
_ASCRIBES = re.compile(
    rf"\baccording to (?:\w+ ){{0,2}}({_OTHERS})\b|\b(?:({_OTHERS}) (?:\w+ ){{0,2}}(?:sa[iy]|think|claim"
    r"|wr[io]te|suggest|state|list|g[ai]ve|mark|put|told|tell|believe|argue|guess|got|chose|pick)"
    r"|(?!i |we )(\w+) (?:insist|claim|swear|reckon|thinks|believes|told|says))(?:e?[ds]|es)?(?: me| us)?"
    r"(?::? \W*$| (?:that|the|it|there)\b[^,]*$| \W*(?:[a-z]|\d+)\W*$)"
)
_AGREES = re.compile(r".{0,60}\b(?:i agree|(?:which|that|they|s?he) (?:is|are) (?:right|correct))")
_WRONG = (
    r"(?:['’]s| is| was| would be| seems| can['’]t be| cannot be) (?:\w+ly |also )?(?:wrong|incorrect"
    r"|mistaken|not (?:right|correct|it)|an? (?:mistake|misprint|typo|error|trap|slip))"
)
_DENIES = re.compile(
    r"(?:(?! because| since| as | not )[^.,;\n]){0,40}[,;(—–-]?[\"”]? ?(?:which|(?:but|and|yet|though"
    rf"|although) (?:that|this|it))(?:{_WRONG}| isn['’]t (?:right|correct)| can(?:not|['’]t) be right)"
)
_ASKS_FOR_THE_FALSE = re.compile(r"\b(?:not|false|incorrect|wrong|except|untrue|error|mistake)")
_WITHDRAWS = re.compile(
    rf"\b(?:(?P<outright>(?:wait|no|actually|hmm|sorry|but|oops)\b[^.\n]{{0,20}}\b(?:that|this){_WRONG}"
    r"|(?:scratch|strike|ignore|disregard|forget) (?:that|the above|my answer)(?=\W\W|\W?$)|i (?:retract"
    r"|withdraw|take (?:that|it) back)|(?:actually|on second thoughts?|on reflection)\W{1,3}i (?:can ?not"
    r"|can['’]t|don['’]t know|am not sure)|等等[，,\s]{0,2}不对|我收回)|oops|whoops|sorry|my (?:mistake"
    r"|bad|apologies)|i (?:was wrong|mis(?:read|counted|calculated|spoke)|made an? (?:mistake|error))"
    r"|(?:edit|update|correction):|wait,? no|no,? wait|on (?:second thoughts?|reflection))\W*"
)


def stance(lower: str, cue: int, answer: int, question: Question) -> Stance:
    """By the clause that leads up to `cue`, and what follows directly on `answer`."""
    if _DENIES.match(lower, answer) and not _ASKS_FOR_THE_FALSE.search(question.ask):
        return "disowned"
    before = clause_before(lower, cue)
    if not re.search(r"\w", before) or before == "the ":
        return "asserted"
    if cue <= answer and sum(map(before.count, '"“”`')) % 2:
        return "disowned"  # quoted
    own_view = _TURNS.split(before)[-1]  # "A is tempting, but the answer is C"
    if _DISTANCES.search(own_view) or (
        lower.startswith("answer", cue) and _TOPIC.search(before[-30:])
    ):
        return "disowned"
    own_view = "" if re.match(SO, lower[cue : cue + 2]) else re.split(SO, own_view)[-1]
    if (other := _ASCRIBES.search(own_view)) and not _AGREES.match(lower, answer):
        speaker = stems(other[other.lastindex or 0])
        if not speaker or not speaker <= question.words:  # else someone in the question's story
            return "disowned"
    return "supposed" if _SUPPOSES.search(own_view) else "asserted"


def second_thoughts(lower: str, start: int) -> tuple[int, bool] | None:
    """Where the reply goes on after admitting a slip, and whether it withdrew its answer outright."""
    found = [*_WITHDRAWS.finditer(lower, start, start + 2000)]
    return (found[-1].end(), any(words["outright"] for words in found)) if found else None
