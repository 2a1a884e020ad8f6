"""Stage 2: the places where a reply marks an answer, from the last to the first."""

import re
from collections.abc import Iterator
from itertools import islice

from helpers.scoring.enclosed import LONGEST, MOST, enclosed_answers
from helpers.scoring.reading import Candidate
from helpers.scoring.wording import ASIDE, OFFERS_ANOTHER, pattern

_ANSWER = (
    "answer|antwort|réponse|respuesta|resposta|risposta|antwoord|odpowiedź|svar|cevap|jawaban(?:nya)?"
    "|jibu|đáp án|ответ|відповідь|απάντηση|उत्तर|উত্তর|సమాధానం|คำตอบ|الإجابة|الجواب|پاسخ|תשובה|答案"
    "|答え|正解|解答|回答|정답|답"
)
_WORD = rf"(?:{_ANSWER})(?: finale?| corre[ct]?t[ae]| akhir)?[*_】\]]{{0,3}}"
_BEST = (
    r"(?:correct|right|best|final|true|only valid|closest|most (?:likely|plausible|appropriate"
    r"|suitable|accurate|logical|fitting|reasonable|probable))"
)
_IS = (
    rf"(?:,? (?:{ASIDE}|here|now),?)? (?:is|are|remains|=|(?:would|should|must|will|has to|seems to"
    rf"|appears to|might|may|could)(?: {ASIDE})? be)(?![a-z])(?:,? {ASIDE}\b,?(?= \S))*"
)
# By the name of its rule. They are matched against lower-case text, from the start of a word.
_CUES = {
    "answer_line": rf"{_WORD}(?:\s?[:：]|(?<=】)|(?=[(\[](?:[\"']|[a-z][)\]])))|(?:final (?:choice|result)"
    r"|(?:correct|best|my) (?:option|choice)|正确选项|答(?<![\u4e00-\u9fff]答))[*_]{0,3} ?[:：]"
    rf"|^(?:[#*_ ]{{0,8}}(?:final |correct )?(?:answer|答案)(?:[*_]{{0,3}} ?$| ?[-–—=] "
    r"| (?=\(?[a-z]\)?\.?$))|####(?= ?\$?-?[\d.,/]+ ?$))",
    "short_label": r"^[#*_ ]{0,8}(?:a(?!:\S)|ans|choice|solution)[*_]{0,3} ?[:：]",
    "answer_sentence": r"(?:answer(?: (?:to|for) (?:the|this|your) \w+| choice| option)?"
    rf"|{_BEST} (?:option(?: letter)?|choice|solution|letter|one|response)|my (?:choice|pick|guess)"
    rf"|the solution(?: to (?:the|this) [\w ]{{1,16}}?)?)[*_]{{0,3}}{_IS}"
    r"|(?:i|we)(?:['’](?:d|ll|m)| would| will| am| must| should)? (?:choose|pick|select"
    rf"|go(?:ing)? with|opt for|settle on)\b|{_WORD}(?: (?:ist|lautet|est|es|é|è|ni|là|adalah|—) |は"
    r"|은|คือ)|(?:答案|正(?<!不正)确(?:的?(?:选项|一项)|的))(?:应该?|就|只能)?[是为选]"
    r"|(?:故|应该?|所以|因此|我|本题|只能|综上)(?<![不别].)(?<![不别]应该)[，,]?选择?(?![项出])",
    "correction": r"(?:actually|wait|no|sorry|oops|on second thoughts?|on reflection)[\s,.!:—-]{1,4}"
    r"(?:no[\s,.!—-]{1,4})?(?:it(?:['’]s| is| should be| must be| has to be)|i mean|make it)\b"
    r"|(?:i meant(?: to (?:say|write))?|make that|(?:it|that) should (?:read|have been))\b|correction:"
    r"|(?:chang|switch|revis|correct|updat)\w{0,3} (?:my|the) (?:answer|choice) to\b|(?:更正|改)[为选成]",
    "endorsement": r"(?:is|are|(?:seems|appears) to be(?![^.\n]{0,60}\b(?:but|at first|until)\b)) "
    rf"(?:{ASIDE},? )?(?:the {_BEST} (?:answer|option|choice|one|fit|match)|(?:the|my) answer"
    r"|correct(?=[.,!\n]| because|$))|(?:[是为]正确答案|正确(?=[。，,.]|$)|符合题意|当选)"
    r"(?<!不正确)(?<!不是正确答案)(?<!不符合题意)",
}
_CUE = re.compile(
    "(?:(?<![a-z])|(?=[^ -~]))(?:" + "|".join(f"(?P<{n}>{cue})" for n, cue in _CUES.items()) + ")",
    re.MULTILINE,
)
# Every cue holds one of these, and looking for them is many times faster than for the cues.
_HINTS = ["ans", "choice", "option", "solution", "result", "correct", "best", "right ", "final", "true ", "valid", "closest", "most ", "my ", "choose", "pick", "select", "go with", "going with", "opt for", "settle", "####", "a:", "a*", "it's", "it is", "it should", "it must", "it has to", "i mean", "make ", "that should", "antw", "respu", "respos", "rispos", "svar", "cevap", "jawab", "jibu"]
_LABEL_OPENS = re.compile(r"(?:^|[\W_]|\b(?:final|correct|my|the|best|right|\w+ed|short|so))\s*$")
_HEDGED = re.compile(r" (?:might|may|could) be$|answer\W+\w\W+(?:or|and) answer\W*$")
_LEAD_IN = re.compile(r"(?:[\s:：>]|\*+(?=[\s:：])|\\\[\s|\$\$\s|```\w*\s|[-•] |\.\.\.|…){0,200}")
_CLAUSE_START = re.compile(r"(?s:.*)(?:[.!?;][\"”]?\s|[\n。！？；])")
_SUBJECT = pattern(
    r".*?((?:\b(?:option|choice) \(?|\()[A-Z]\)?, [^,]+),[\"”*]* $|(?:.*(?:[,，:：]|所以|因此|只有|认为"
    r"|故|\b(?:so|thus|therefore|hence|that|only)\b))?(.*)"
)
_JOINS = pattern(r"[\s$\\()*,，、]*(?:(?:\\?text\{ ?)?(?:and|和)[ }]*)?[\s$\\()*]*(?:[a-z] ?= ?)?")


def candidates(text: str, lower: str) -> Iterator[Candidate]:
    """Cues are looked for only as far back as the caller reads."""
    limit, enclosed = len(text), enclosed_answers(text)
    while enclosed:
        answer = enclosed.pop()
        yield from islice(_cued(text, lower, answer.end, limit), MOST)
        yield (answer := _with_neighbours(text, answer, enclosed))
        limit = answer.start
    yield from islice(_cued(text, lower, 0, limit), MOST)


def clause_before(text: str, position: int) -> str:
    start = max(0, position - 160)
    stop = _CLAUSE_START.match(text, start, position)
    return text[stop.end() if stop else start : position]


def _with_neighbours(text: str, answer: Candidate, earlier: list[Candidate]) -> Candidate:
    """Boxes side by side are one answer: a list, or with "or" between them a hedge."""
    content, start = answer.text, answer.start
    hedged = bool(re.match(r"[\s$]{0,4}or\s+[$\d(A-J]|或", text[answer.end : answer.end + 12]))
    while earlier and earlier[-1].rule == answer.rule and start - earlier[-1].end < 40:
        between, other = text[earlier[-1].end : start], earlier[-1].text
        if other.strip() != answer.text.strip():
            if OFFERS_ANOTHER.match(between.replace("text{", "")):
                hedged = True
            elif answer.rule == "box" and "\n" not in between and _JOINS.fullmatch(between):
                content = f"{other}, {content}"
            else:
                break
        start = earlier.pop().start
    return Candidate(answer.rule, content, start, answer.end, start, answer.closed, hedged)


def _cued(text: str, lower: str, start: int, limit: int) -> Iterator[Candidate]:
    end = limit
    while end > start:
        line_start = max(start, lower.rfind("\n", start, end) + 1)
        line = lower[line_start:end]
        if len(line) > 2 and (not line.isascii() or any(map(line.__contains__, _HINTS))):
            for cue in reversed([*_CUE.finditer(lower, line_start, end)][-MOST:]):
                if (candidate := _from_cue(text, lower, cue, limit)).text.strip("*_$\\([ \r"):
                    yield candidate
        end = line_start - 1


def _from_cue(text: str, lower: str, cue: re.Match[str], limit: int) -> Candidate:
    rule, at = cue.lastgroup or "", cue.start()
    if rule == "endorsement":  # read backwards
        subject = (
            ((named := _SUBJECT.match(clause_before(text, at))) and (named[1] or named[2])) or ""
        )
        return Candidate(rule, subject, at - len(subject), at, at)
    if rule == "answer_line" and "answer" in cue[0] and not _LABEL_OPENS.search(lower, at - 20, at):
        rule = "answer_sentence"
    start = min(limit, (_LEAD_IN.match(text, cue.end(), limit) or cue).end())
    line = text[start : min(limit, start + LONGEST)].partition("\n")[0]
    end, hedged = start + len(line), bool(_HEDGED.search(lower, max(0, at - 24), cue.end()))
    return Candidate(rule, line, start, end, at, end < len(text), hedged)
