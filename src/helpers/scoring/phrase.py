"""Reading a word or phrase."""


from helpers.scoring.question import stems
from helpers.scoring.reading import HEDGE, Reader, Reading, first_sentence
from helpers.scoring.wording import (
    ASIDE,
    DECLINES,
    DOUBTFUL,
    NEGATES,
    OFFERS_ANOTHER,
    pattern,
    without_markup,
)

_SET_OFF = (
    r"""(?:\*\*|__)["“]?(.+?)["”]?(?:\*\*|__)|["“「](.+?)["”」]|`(.+?)`"""
    r"""|(?<!\w)['‘](.+?)['’](?!\w)"""
)
_THE_PHRASE = r"(?:the (?:\w+ )?(?:word|phrase|idiom|expression|saying|string):? )?"
_OPENS_SET_OFF = pattern(rf"{_THE_PHRASE}(?:{_SET_OFF})(?! ?\w+ ?$)")
_NAMES_IT = pattern(
    r"\b(?:represents?|stands? for|spells?(?: out)?|means|reads(?: as)?|depicts|gives(?: us)?|get|forms?"
    r"|yields|(?:phrase|word|idiom|expression|puzzle|rebus|result|string|it|this) (?:is|would be)):? "
    rf"(?={_THE_PHRASE}(?:{_SET_OFF}))"
)
_LINKS = pattern(
    r" (?:is|are|was|were|(?:would|will|must) be|gives(?: us)?|(?:we|you) get|yields|spells?)"
    rf"(?: {ASIDE})?(?: called| named| known as| \w+(?:ed|en|t) (?:by|in|on|at)| in(?= [A-Z\d]))?(:?) "
)
_RESULT = stems("result resulting concatenated concatenation concatenating output final")
_ABOUT_THE_ANSWER = pattern(
    r"(?:based|derived|supported|consistent|obtained|found|formed|given|reached|not|correct"
    r"|unique|because|that|as follows|an? (?:play|pun|common|well-known))\b"
)
_REASON = pattern(
    r"[,，] ?(?:because|since|as|which|not|因为)|\s(?:because|since) (?:the|it)\b|\s[-–—]\s"
    r"|\s\((?=[^)]*\s)"
)
_SPEAKER = pattern(r"\W*(?:i\b|sorry|unable|cannot|can't tell|not |please|抱歉|无法|我)")
SHORT_LINE_WORDS = 8


class PhraseReader(Reader):
    takes_any_words = True

    def whole(self, words: str) -> str | None:
        most = 2 if self.question.yes_or_no else SHORT_LINE_WORDS
        if (
            len(words.split()) > most
            or words.rstrip("*")[-1:] in ":："
            or words.startswith(("{", "[{"))
        ):
            return None
        reading = None if self.stated(words, firm=True) else _trimmed(words, whole=True)
        return reading if isinstance(reading, str) else None

    def enclosed(self, words: str) -> Reading:
        return words or None

    def boxed(self, words: str) -> Reading:
        return without_markup(words) or None

    def opening(self, words: str, *, firm: bool) -> Reading:
        if words.startswith(("{", "[{")) or (not firm and _ABOUT_THE_ANSWER.match(words)):
            return None
        reading = (firm and self.stated(first_sentence(words), firm=True)) or _trimmed(words)
        is_implied = (
            isinstance(reading, str) and len(reading.split()) > 2 and self.question.yes_or_no
        )
        return None if is_implied else reading

    def stated(self, sentence: str, *, firm: bool) -> Reading:
        """What a sentence names in quotes, or links by "is" to the words of the question."""
        if self.question.yes_or_no:
            return None
        if naming := [*_NAMES_IT.finditer(sentence)]:
            return _trimmed(sentence[naming[-1].end() :])
        clause = _REASON.split(sentence)[0]
        if not (links := [*_LINKS.finditer(clause)]):
            return None
        sides = [clause[links[-1].end() :], clause[: links[-1].start()]]
        asked = [len(stems(side) & (self.question.words | _RESULT)) for side in sides]
        is_offered = " or " in self.question.ask and len(sides[1].split()) < len(sides[0].split())
        answer, topic = (1, 0) if (asked[0] and not asked[1]) or is_offered else (0, 1)
        is_about_it = links[-1][1] or 2 * asked[topic] >= max(1, len(stems(sides[topic])))
        is_doubted = NEGATES.match(sides[0]) or DOUBTFUL.search(clause)
        reading = _trimmed(sides[answer]) if is_about_it and not is_doubted else None
        return None if isinstance(reading, str) and len(reading.split()) > 5 else reading


def _trimmed(words: str, *, whole: bool = False) -> Reading:
    if set_off := _OPENS_SET_OFF.match(words):
        if OFFERS_ANOTHER.match(words, set_off.end()):
            return HEDGE
        words = next(filter(None, set_off.groups()))
    elif _SPEAKER.match(words) and DECLINES.search(words):
        return HEDGE
    elif not whole:
        reason = _REASON.search(words)
        if OFFERS_ANOTHER.match(words, reason.start() if reason else len(first_sentence(words))):
            return HEDGE
        words = first_sentence(words[: reason.start()] if reason else words)
    return words.strip().strip("*_").rstrip(".。,").strip("*_ ") or None
