"""Reading a choice out of a reply."""

import re

from helpers.scoring.commitments import Commitment
from helpers.scoring.options import Options
from helpers.scoring.reading import HEDGE, Found, Piece, Reading, lines, sentences
from helpers.scoring.value import ValueReader
from helpers.scoring.wording import DECLINES, DOUBT, NEGATES, half_width, pattern, without_markup

_CONCLUDES = pattern(
    r"\W*(?:therefore|thus|hence|so|in conclusion|overall|that leaves|this leaves)\b[, ]*"
    r"|\W*(?:所以|因此|综上|故)[,，]?"
)
_STATES = pattern(
    r"\b(?:is|are|be|was|leaves|(?:convey|represent|depict|show|mean|spell|indicate)(?:s|ing)?"
    r"|stands for|corresponds to|points to|matches)\b,?(?: most)?(?: likely| probably| clearly)?"
    r"(?: the (?:\w+ )?(?:word|phrase|idiom|expression|saying|statement|term)(?:/\w+)?)?:? "
)
# Too weak to be commitments: these count only with nothing but an option, at an end of the reply.
_LEADS_IN = pattern(
    r"(?:(?:final|correct|conclusion|result|verdict|decision|(?:selected|chosen) \w+) ?: ?"
    r"|(?:→|⇒|[-=]>) ?|(?:[\w ]+,? )?i(?:['’]d| would) say |(?:[\w ]+,? )?i(?:['’]m| am) "
    r"(?:confident|sure) (?:in|of|it is) )(?P<named>.+)"
    r"|only (?P<only>.+?) (?:satisfies|fits|works|follows|meets|remains)\b[\w ]*\.?"
)
_DOUBTFUL = pattern(rf"\b(?:{DOUBT}|if|could|might|may|whether|also|tempting|first guess)\b")
_ITEM_OF_A_LIST = re.compile(r"[-•*] |\d+[.)] ")
_MOST_LINES = 60


class ChoiceReader:
    takes_any_words = False

    def __init__(self, options: tuple[str, ...], *, numbered: bool = False) -> None:
        self._options = Options(options, numbered=numbered)

    def committed(self, commitment: Commitment, text: str) -> Reading:
        if commitment.sort == "suffix":
            return self._options.whole(commitment.text)
        following = text[commitment.start : commitment.end + 400]
        if commitment.sort in ("label", "prose") and self._options.lists_options(following):
            return HEDGE
        return self._options.read(
            commitment.text, in_prose=commitment.sort in ("prose", "revision")
        )

    def unmarked(self, text: str) -> Found | None:
        """An option that stands alone at either end of the reply, or that a sentence states."""
        options = self._options
        found = [line for line in lines(text) if len(line.text) <= 2000]
        if not found:
            return None
        if len(found) == 1 and (letter := options.whole(found[0].text)):
            return Found(letter, found[0].span)
        found[_MOST_LINES // 2 : -_MOST_LINES // 2] = []
        labels = [options.opens_with_label(line.text) for line in found]
        goes_through_them = len(set(labels) - {None}) > 1
        ends = [
            line
            for at in (-1, 0)
            for line in [found[at]]
            if not (goes_through_them and labels[at] and len(line.text.strip("*$ ")) > 4)
        ]
        if goes_through_them and all(len(line.text) <= 4 for line in found[-2:]):
            return None
        for line in ends:
            edge = [*sentences(line)][-1 if line is found[-1] else 0]
            for piece in (line, edge):
                if letter := options.whole(piece.text) or self._after_a_lead_in(piece.text):
                    return Found(letter, piece.span)
        for lead_in, line, label in zip(found, found[1:], labels[1:], strict=False):
            # "It stands for:", and under it one option, where the others are at most bullets.
            is_only = (
                label
                and sum(
                    bool(other) and not _ITEM_OF_A_LIST.match(at.text)
                    for at, other in zip(found, labels, strict=True)
                )
                == 1
            )
            introduces = lead_in.text.endswith(":") and not (
                NEGATES.search(lead_in.text) or _DOUBTFUL.search(lead_in.text)
            )
            if (
                is_only
                and introduces
                and not _ITEM_OF_A_LIST.match(line.text)
                and (letter := options.whole(line.text))
            ):
                return Found(letter, line.span)
        prose = [
            sentence
            for line, label in zip(found, labels, strict=True)
            if not label and not _ITEM_OF_A_LIST.match(line.text)
            for sentence in sentences(line)
        ]
        if prose and (
            stated := self._stated(
                prose[-_MOST_LINES:], text, is_alone=len(found) == len(prose) == 1
            )
        ):
            return stated
        first = options.read(found[0].text) if labels[0] and not goes_through_them else None
        return Found(first, found[0].span) if isinstance(first, str) else None

    def _after_a_lead_in(self, words: str) -> str | None:
        found = _LEADS_IN.fullmatch(words.replace("**", "")) if len(words) < 200 else None
        return self._options.whole(found["named"] or found["only"]) if found else None

    def _stated(self, prose: list[Piece], text: str, *, is_alone: bool) -> Found | None:
        """A conclusion counts first, then the opening sentence, then what the rest agree on."""
        closing = prose[-1]
        conclusion = _CONCLUDES.match(closing.text)
        if conclusion or is_alone:
            if DECLINES.search(closing.text) or closing.text.endswith(("?", "？")):
                return None
            reading = self._in_sentence(closing.text) or self._options.read(
                closing.text[conclusion.end() if conclusion else 0 :]
            )
            if (
                reading is None
                and self._options.are_values
                and (value := ValueReader().unmarked(text))
            ):
                reading = self._options.by_value(value.answer)
            if reading or re.search(r"(?i)\bnone of\b", closing.text):
                return Found(reading, closing.span) if isinstance(reading, str) else None
        first, last = self._in_sentence(prose[0].text), self._in_sentence(closing.text)
        if first:
            stands = isinstance(first, str) and last in (None, first)
            return Found(str(first), prose[0].span) if stands else None
        if DECLINES.search(closing.text):
            return None
        statements = {self._in_sentence(sentence.text): sentence.span for sentence in prose}
        statements.pop(None, None)
        if len(statements) != 1:
            return None
        ((reading, span),) = statements.items()
        return Found(reading, span) if isinstance(reading, str) else None

    def _in_sentence(self, sentence: str) -> Reading:
        """The option after "is", "shows" and the like, unless the sentence doubts or denies it."""
        words = without_markup(half_width(sentence))
        if words.endswith("?"):
            return None
        for verb in reversed([*_STATES.finditer(words)][-8:]):
            if reading := self._options.named_first(words[verb.end() :]):
                # "The net that cannot be folded is (D)" denies nothing about D.
                clause = re.sub(r"\(.*?\)|\b(?:that|which|who)\b.*", "", words[: verb.start()])
                return None if NEGATES.search(clause) or _DOUBTFUL.search(clause) else reading
        bold = re.findall(r"\*\*(\([A-J]\).*?)\*\*", sentence)
        if len(bold) == 1 and not (
            sentence.startswith("**") or NEGATES.search(words) or _DOUBTFUL.search(words)
        ):
            return self._options.whole(bold[0])
        return None
