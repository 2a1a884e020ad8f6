"""The places where a reply commits to an answer, from the last to the first."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from helpers.scoring.enclosed import LONGEST, MOST, Enclosed, enclosed_answers
from helpers.scoring.wording import OFFERS_ANOTHER, pattern

_BOLD = r"[*_]{0,3}"
_ADVERB = (
    r"(?:(?:therefore|thus|then|actually|clearly|definitely|indeed|still|now|most likely|likely"
    r"|probably|simply|here),? )"
)
_IS = (
    rf"{_ADVERB}?(?:is|are|(?:would|should|must|will|has to|seems to|appears to|might|may"
    rf"|could) be|remains|=)(?![a-z])(?:,? {_ADVERB})?"
)
_BEST = (
    r"(?:correct|right|best|final|true|only valid|most (?:likely|plausible|appropriate|suitable"
    r"|accurate|logical|fitting|reasonable|probable))"
)
_MARKER = pattern(
    # "Answer:", or a heading with the answer under it
    r"(?P<label>(?:(?<![a-z_])_{0,2}answer|\bfinal (?:choice|result)"
    rf"|\b(?:correct|best|my) (?:option|choice)|^{_BOLD}(?:choice|solution|ans)|答案|正确选项"
    rf"|(?<![\u4e00-\u9fff])答)[】\]]?{_BOLD} ?[:：]"
    rf"|^[#*_ ]{{0,8}}(?:final |correct )?(?:answer|答案){_BOLD} ?$|【答案】"
    r"|^####(?= ?-?[\d.,]+ ?$)|^(?:final )?answer(?: ?[-–—=] | (?=\(?[A-J]\)?\.?$)))"
    # "The answer is", "I choose"
    r"|(?P<prose>(?:\banswer(?: (?:to|for) (?:the|this|your) \w+| choice| option)?"
    rf"|\b{_BEST} (?:option|choice|solution|letter|one|response)|\bmy (?:choice|pick|guess)"
    rf"|\bthe solution(?: to (?:the|this) [\w ]{{1,16}}?)?){_BOLD} {_IS}"
    r"|\b(?:i|we)(?:['’](?:d|ll|m)| would| will| am| must| should)? (?:choose|pick|select"
    r"|go(?:ing)? with|opt for|settle on)\b"
    r"|(?:答案|(?<!不)正确的?(?:选项|一项)|(?<!不)正确的)(?:应该?|就|只能)?(?:是|为|选)|(?<![不别])(?:故|应该?"
    r"|所以|因此|我|本题|只能|综上[，,]?)[，,]?选择?(?![项出]))"
    # "Wait, it is", "I change my answer to"
    r"|(?P<revision>\b(?:actually|wait|no|sorry|on second thoughts?"
    r"|on reflection)\b[\s,.!:—-]{1,4}(?:no[\s,.!—-]{1,4})?(?:it(?:['’]s| is| should be"
    r"| must be| has to be)|i meant?|make (?:that|it))\b"
    r"|\b(?:chang|switch|revis|correct|updat)\w{0,3} (?:my|the) (?:answer|choice) to\b"
    r"|\bcorrection:|(?:更正|改)(?:为|选|成))"
    # "B is correct", read backwards from here
    rf"|(?P<suffix> (?:is|(?:seems|appears) to be(?![^.\n]{{0,60}}\b(?:but|at first|until)\b))"
    rf" {_ADVERB}?(?:the {_BEST} (?:answer|option|choice|one|fit|match)|(?:the"
    r"|my) answer|correct(?=[.,!\n]| because|$))|(?<![不正])(?:是正确答案|为正确答案"
    r"|正确(?=[。，,.]|$)|符合题意|当选))"
)
_MARKER = re.compile(_MARKER.pattern, re.IGNORECASE | re.MULTILINE)
_WORTH_A_LOOK = re.compile(
    "ans|choice|option|solution|result|correct|best|right|most |my |choose|pick|select| "
    "with|opt |settle|####"
    "|actually|wait|no|sorry|second|reflect|答|选|正确|改|更|符合"
)
_CLAUSE_START = re.compile(r"[.!?;]\s|[\n。！？；]")
_SUPPOSES = pattern(
    r"\b(?:if|unless|otherwise|suppose|supposing|assuming|whether|had (?:i|we|the|it))\b|如果"
    r"|假如|假设|若|否则"
)
_REPORTS = pattern(
    r"\b(?:might|may|could|would) (?:\w+ly )?(?:think|argue|assume|expect|guess|conclude"
    r"|believe)\b|\b(?:some|one|you|others|people|many) \w* ?(?:say|think)\b|\btempt|\b(?:not"
    r"|n['’]t) (?:think|believe|sure|mean)"
    r"|\b(?:at first|initially|earlier|originally)\b(?!.*\b(?:but|however|now)\b)|\b(?:wrong"
    r"|incorrect|common|naive|format|e\.g|for example|such as)\W{0,3}$|\b(?:maybe|perhaps"
    r"|possibly) (?:the )?$|有人|起初|错误的?$"
)
_TURNS = pattern(r"\b(?:but|however|yet|in fact)\b(?! (?:that|then)\b)|但是?|其实")
_LABEL_OPENS = pattern(
    r"(?:^|[\W_]|\b(?:final|correct|my|the|best|right|revised|corrected|short|so))\s*$"
)
_ABOUT_THE_ANSWER = pattern(
    r"\b(?:why|of|for|about|behind|on|check|checking|verify|verifying|explain"
    r"|explaining) (?:the |my |this )?(?:final )?$"
)
_ONLY_JOINS = pattern(
    r"[\s$\\()*,，、]{0,12}(?:(?:\\?text\{ ?)?(?:and|和)[ }]{0,2})?[\s$\\()*]{0,8}(?:[a-z] ?= ?)?"
)
_EMPHASIS = pattern(
    r"\b(?:final|correct|right|actually|wait|instead|rather|so|therefore)\b|最终|正确|所以"
)
_NAMED_WITH_ITS_TEXT = pattern(r".*((?:\b(?:option|choice) \(?|\()[A-J]\)?, .+)")
_LEAD_IN = re.compile(r"(?:[\s:：>]|\*+(?=[\s:：])|\\\[\s|\$\$\s|```\w*\s|[-•] )*")


class Commitment(NamedTuple):
    text: str  # an enclosed answer whole; after a marker, the rest of the line
    start: int
    end: int
    sort: str  # "tag", "json", "box", "label", "revision", "prose" or "suffix"
    closed: bool = True  # it did not run into the end of the reply
    hedged: bool = False
    supposed: bool = False  # it stands under an "if"
    emphatic: bool = False  # "the final answer is", or an answer in quotes or bold


def commitments(text: str) -> Iterator[Commitment]:
    """Markers are looked for only as far back as the caller reads."""
    limit = len(text)
    enclosed = enclosed_answers(text)
    while enclosed:
        answer = enclosed.pop()
        yield from _marked(text, answer.end, limit)
        limit = answer.start
        yield _from_enclosed(text, answer, enclosed)
    yield from _marked(text, 0, limit)


def _from_enclosed(text: str, answer: Enclosed, earlier: list[Enclosed]) -> Commitment:
    content, start = answer.text, answer.start
    hedged = answer.sort == "box" and bool(
        re.match(r"[\s$]{0,4}or\s+[$\d(A-J]|或", text[answer.end : answer.end + 12])
    )
    while earlier and earlier[-1].sort == answer.sort and start - earlier[-1].end < 40:
        between, other = text[earlier[-1].end : start], earlier[-1].text
        if other.strip() != answer.text.strip():
            if OFFERS_ANOTHER.match(between.replace("text{", "")):
                hedged = True
            elif answer.sort == "box" and "\n" not in between and _ONLY_JOINS.fullmatch(between):
                content = f"{other}, {content}"
            else:
                break
        start = earlier.pop().start
    supposed = (
        answer.sort == "box"
        and bool(re.search(r"\bwould (?:be|give|get)\W{0,6}$", _clause_before(text, start)))
        and bool(_SUPPOSES.search(_clause_before(text, start)))
    )
    return Commitment(content, start, answer.end, answer.sort, answer.closed, hedged, supposed)


def _marked(text: str, start: int, limit: int) -> Iterator[Commitment]:
    """Line by line from the end, so that a long reply is seldom read whole."""
    end, count = limit, 0
    while end > start and count < MOST:
        line_start = max(start, text.rfind("\n", start, end) + 1)
        if end - line_start > 2 and _WORTH_A_LOOK.search(text[line_start:end].lower()):
            for marker in reversed(list(_MARKER.finditer(text, line_start, end))[-MOST:]):
                count += 1
                if commitment := _from_marker(text, marker, limit):
                    yield commitment
        end = line_start - 1


def _from_marker(text: str, marker: re.Match[str], limit: int) -> Commitment | None:
    sort, before = marker.lastgroup or "", _clause_before(text, marker.start())
    is_quoted = sum(map(before.count, '"“”`')) % 2 == 1 and not re.fullmatch(r"\W*", before)
    own_view = _TURNS.split(before)[-1]  # "A is tempting, but the answer is C"
    if is_quoted or _REPORTS.search(own_view) or _ABOUT_THE_ANSWER.search(before):
        return None
    if marker[0] == "正确的是" and re.search("下列|以下", before):
        return None  # the question, repeated
    supposed = (
        sort != "label"
        and bool(_SUPPOSES.search(before))
        and not re.search(r"\b(?:so|thus|therefore|but)\b|故|所以|因此", before + marker[0])
    )
    if supposed and not re.search(r"[,，]|\bthen\b", before):
        return None  # "If the answer is A, then ..."
    if sort == "suffix":
        subject = re.split(
            r"[,，:：]|\b(?:so|thus|therefore|hence|that|only)\b|所以|因此|只有|认为|故",
            before,
            flags=re.IGNORECASE,
        )[-1]
        if not subject.strip("\"”'* ") and (named := _NAMED_WITH_ITS_TEXT.match(before)):
            subject = named[1]
        return Commitment(
            subject, marker.start() - len(subject), marker.start(), sort, supposed=supposed
        )
    if sort == "label" and marker[0].isascii() and not _LABEL_OPENS.search(before):
        sort = "prose"
    lead_in = _LEAD_IN.match(text, marker.end(), min(limit, marker.end() + 200))
    start = lead_in.end() if lead_in else marker.end()
    line_end = text.find("\n", start, min(limit, start + LONGEST))
    end = min(limit, start + LONGEST) if line_end < 0 else line_end
    if not text[start:end].strip("*_$\\([ \r"):
        return None
    hedged = bool(re.search(r"(?:might|may|could) be", marker[0]))
    emphatic = text[start] in "\"“'*`「" or bool(_EMPHASIS.search(before + marker[0]))
    return Commitment(
        text[start:end], start, end, sort, end < len(text), hedged, supposed, emphatic
    )


def _clause_before(text: str, position: int) -> str:
    return _CLAUSE_START.split(text[max(0, position - 160) : position])[-1]
