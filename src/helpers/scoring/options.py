"""Which option some words name: by its letter, its number, its text or its value."""

import re
from functools import cached_property, lru_cache

from helpers.records import LETTERS
from helpers.scoring.commitments import Commitment
from helpers.scoring.maths import equivalent
from helpers.scoring.reading import HEDGE, Reading, first_sentence, lines
from helpers.scoring.value import ValueReader
from helpers.scoring.wording import (
    DECLINES,
    DOUBT,
    DOUBTS,
    NEGATES,
    half_width,
    pattern,
    without_markup,
)

_NAMED = r"(?:(?:the )?(?:option|choice|letter|answer|number) ?#?|选项|第)"
_FILLER = pattern(
    r"^(?:(?:it['’]s|it is|i think|i believe|probably|most likely|likely|clearly|definitely"
    r"|so|thus|therefore|应该?是?|选(?!项))[ ,:]*)+"
)
_LABEL = pattern(
    rf"""(?P<named>{_NAMED})? ?"""
    rf"""(?P<open>[(\[{{<【「"'“‘])? ?(?P<label>[a-j]|10|\d)"""
    r"""(?![a-z\d]|['’-][a-z]|[.,:/]\d)(?P<close> ?[)\]}>】」"'”’])?"""
)
_AFTER_A_LETTER = pattern(
    r" (?:is|was|because|since|as|and|or|but|which|seems|fits|follows|given|here)\b"
)
_CALLS_IT_WRONG = pattern(
    r"\W{0,3}(?:is (?:not|wrong|incorrect|false|ruled out|tempting|out\b|impossible|eliminated"
    r"|excluded)|isn['’]t|cannot|can['’]t"
    r"|does ?n[o'’]t|fails|contradicts|(?:选?项)?(?:不|错|与.{0,12}矛盾|无法))"
)
_DISMISSES = pattern(
    r"\b(?:not|neither|than|unlike|instead|because|since|as)\b|n['’]t\b|不是|而非|因为"
)


@lru_cache(maxsize=1 << 16)
def _plain(text: str) -> str:
    """Case, markup, quotes, a leading article and a final stop make no difference."""
    words = without_markup(half_width(text)).casefold().replace("’", "'").strip(" .。!\"'“”")
    return re.sub(r"^(?:the|an?) (?=\w{2})(?!(?:is|and|or|has|was)\b)", "", words)


def _after(text: str, words: str) -> str:
    """What follows `text`, where `words` open with it."""
    before, _, after = words.casefold().partition(text)
    opens = re.fullmatch(r"\W{0,4}(?:(?:the|an?) )?", before) and not after[:1].isalnum()
    return words[len(words) - len(after) :].lstrip(")") if opens else words


class Options:
    def __init__(self, options: tuple[str, ...], *, numbered: bool = False) -> None:
        self._options = options
        self._numbered = numbered
        self.are_values = any(char.isdigit() for option in options for char in option)
        self._letters = LETTERS[: len(options)]
        number = r"|10|[1-9]" if numbered else ""
        self._other = (
            rf"(?i:{_NAMED})? ?[(\[]?(?<![A-Za-z\d])(?:[{self._letters}]{number})(?![A-Za-z\d'’]"
            r"|\.\d)[)\]]?"
        )

    @cached_property
    def _texts(self) -> dict[str, str]:
        return {
            letter: _plain(text) for letter, text in zip(self._letters, self._options, strict=True)
        }

    def whole(self, raw: str) -> str | None:
        """The option that `raw` names with no word to spare."""
        if len(raw) == 1 and raw in self._letters:
            return raw
        words = without_markup(half_width(raw[:2000]))
        if len(words) > 4 and (letter := self._by_exact_text(words)):
            return letter
        if label := self._label(words):
            letter, rest = label
            said = _plain(rest.strip(" .:,-–—()、。项选")).rstrip(",")
            if said in ("", self._texts[letter].strip("()").rstrip(",")):
                return letter
        return self._by_exact_text(words)

    def read(self, raw: str, *, in_prose: bool = False) -> Reading:
        if letter := self.whole(raw):
            return letter
        words = _FILLER.sub("", without_markup(half_width(raw)))
        if letter := self._by_exact_text(first_sentence(words)):
            return letter
        if DOUBTS.match(words) or re.match(rf"[{self._letters}]{{2,}}\W*$", words):
            return HEDGE
        by_text = self._by_opening_text(words)
        if (label := self._label(words)) and not (by_text and len(self._texts[by_text[0]]) > 3):
            return self._unless_hedged(*label)
        if by_text:
            return self._unless_hedged(*by_text)
        sentence = first_sentence(words)
        if DECLINES.search(sentence):
            return HEDGE
        if not self.are_values:
            return None if in_prose else self._by_mention(sentence)
        value = ValueReader().committed(
            Commitment(raw, 0, len(raw), "prose" if in_prose else "label"), raw
        )
        if isinstance(value, str):
            if letter := self.by_value(value):
                return letter
            if re.match(r"[-\d\\]", words):
                return value  # an answer all the same, though no option's
        if value is HEDGE:
            return HEDGE
        return None if in_prose else self._by_mention(sentence)

    def _label(self, words: str) -> tuple[str, str] | None:
        """The option whose label opens `words`, and what follows it."""
        if not (found := _LABEL.match(words)):
            return None
        label, rest = found["label"], words[found.end() :]
        if label.isdigit():
            if not (self._numbered or found["named"]) or not 1 <= int(label) <= len(self._letters):
                return None
            return self._letters[int(label) - 1], rest
        letter = label.upper()
        if letter not in self._letters or re.match(r" ?[=+^_]", rest):
            return None
        is_bare = not (found["named"] or found["close"])
        may_be_a_word = label.islower() or letter in "AI"
        if is_bare and may_be_a_word and re.match(r" ?\w|\.[a-z]\.", rest, re.ASCII):
            is_letter = (
                _AFTER_A_LETTER.match(rest)
                or _plain(rest) == self._texts[letter]
                or re.match(rf" {self._other}", rest)
            )
            return (letter, rest) if is_letter else None
        return letter, rest

    def _unless_hedged(self, letter: str, rest: str) -> Reading:
        if _CALLS_IT_WRONG.match(rest) and not _plain(rest.lstrip(" .:)")).startswith(
            self._texts[letter] or "\0"
        ):
            return None
        quoted = re.match(r"""[,: ]+["“](.+?),?["”]""", rest)
        named = self._by_exact_text(
            quoted[1] if quoted else first_sentence(rest.lstrip(" .:)-–—、")).strip("() ")
        )
        if named and named != letter and len(self._texts[named]) > 1:
            return HEDGE  # one option's letter with another's text
        if (own := self._texts[letter]) and own in rest.casefold():
            rest = _after(own, rest)
        other, sentence = self._other, first_sentence(rest)
        joined = re.match(
            rf"(?:选?项)?[ ,/&、+;|]*(?:and|和|与|及)? ?{other}(?=[ ]?(?:$|[.,/&、;。)]|and\b"
            r"|or\b|are\b|both\b|都|均|[A-J]\b))",
            sentence,
        )
        if joined and letter not in joined[0] and not NEGATES.search(sentence):
            return HEDGE
        either = re.search(
            r"(?i:\bor\b|或者?|还是|\b(?:could|might|may) (?:also|equally) be|也可能是?"
            rf"|\b{DOUBT}(?= ))[ ,]*(?i:{DOUBT}|even|else)? ?",
            rest[:200],
        )
        if (
            either
            and not _DISMISSES.search(rest[: either.start()])
            and either.start() <= len(sentence) + 12
        ):
            after = rest[either.end() :]
            rival = self._label(after) or self._by_opening_text(after)
            if rival and rival[0] != letter:
                return HEDGE
        equally = re.search(
            rf"({other}) ?(?:is (?:also|equally|just as) (?:possible|plausible|correct|valid"
            r"|likely|right)|(?:could|might|may) also be|also works|也(?:有可能|可能|对|正确"
            r"|可以))|\b(?:plausible|possible|valid|correct|right|works|fits),? (?:but|and) so "
            rf"(?:is|does) ({other})(?=[.,]|$)",
            rest[:200],
        )
        return HEDGE if equally and letter not in (equally[1] or equally[2]) else letter

    def opens_with_label(self, line: str) -> str | None:
        opening = without_markup(half_width(line[:40])).lstrip("-• ")
        shape = r"[A-J]|10|\d" if self._numbered else "[A-J]"
        found = re.match(
            rf"(?:Option )?\(?(?:{shape})(?:[.):、,]|$| [-–—]| because| since)", opening
        ) and self._label(opening)
        return found[0] if found else None

    def lists_options(self, text: str) -> bool:
        first, *others = [line.text for line in lines(text)[:2]] or [""]
        return bool(
            others
            and (a := self.whole(first))
            and self.opens_with_label(others[0])
            and self.whole(others[0]) not in (None, a)
        )

    def _by_exact_text(self, words: str) -> str | None:
        plain = _plain(words)
        matching = [letter for letter, text in self._texts.items() if text == plain]
        return matching[0] if plain and matching else None

    def _by_opening_text(self, words: str) -> tuple[str, str] | None:
        """An option's text, followed by a pause or a reason."""
        plain = _plain(words)
        for letter, text in sorted(self._texts.items(), key=lambda entry: -len(entry[1])):
            rest = plain[len(text) :]
            if (
                len(text) > 1
                and plain.startswith(text)
                and re.match(
                    r"""["'”]?(?:[.,;:!](?!\d)|。| ?\(| [-–—] [a-z]{2}| (?:because|since|as"""
                    r"""|or|is)\b|或|$)""",
                    rest,
                )
            ):
                if self._by_exact_text(re.sub(r"^[ ,]*(?:and )?", "", rest)):
                    return None
                return letter, rest
        return None

    def named_first(self, words: str) -> Reading:
        """The option with which `words` open, if it is set off from mere talk: by brackets, by
        "option", by quotes, or by ending the sentence."""
        if re.match(rf"(?i:{_NAMED}) ?\(?[A-J\d]\b|[(\[]?[A-J][)\]]|[A-J]\W*$", words):
            label = self._label(words)
            return self._unless_hedged(*label) if label else None
        quoted = re.match(r"""["“'](.+?)["”'](?!\w)""", words)
        if quoted and len(quoted[1]) == 1 and quoted[1] in LETTERS:
            return self.whole(words)  # with other words after it, it may be a letter in a picture
        letter = self.whole(quoted[1].rstrip(",")) if quoted else self._by_exact_text(words)
        return letter and self._unless_hedged(letter, words[quoted.end() :] if quoted else "")

    def _by_mention(self, sentence: str) -> Reading:
        """The one option whose words occur in a sentence that denies nothing."""
        plain, mentioned = _plain(sentence), []
        for letter, text in sorted(self._texts.items(), key=lambda entry: -len(entry[1])):
            if (
                len(text) > 1
                and text in plain
                and text not in ("no", "on", "yes")
                and re.search(r"[^\W\d]", text)
            ):
                plain, count = re.subn(rf"(?<![a-z\d-]){re.escape(text)}(?![a-z\d-])", " ", plain)
                mentioned += [letter] * bool(count)
        if len(mentioned) > 1:
            return HEDGE
        return (
            mentioned[0]
            if mentioned and not NEGATES.search(plain) and not re.search(DOUBT, plain)
            else None
        )

    def by_value(self, value: str) -> str | None:
        matching = [
            letter
            for letter, option in zip(self._letters, self._options, strict=True)
            if len(self._texts[letter]) > 1 or option.strip("$ ").isdigit()
            if equivalent(value, option)
        ]
        return matching[0] if len(matching) == 1 else None
