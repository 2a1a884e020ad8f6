"""Which option some words name: by its letter, its number, its text or its value."""

import re
from functools import cached_property, lru_cache

from helpers.records import LETTERS
from helpers.scoring.maths import equivalent
from helpers.scoring.reading import HEDGE, Reader, Reading, first_sentence
from helpers.scoring.value import ValueReader
from helpers.scoring.wording import (
    ASIDE,
    DECLINES,
    DOUBT,
    DOUBTFUL,
    DOUBTS,
    NEGATES,
    SO,
    half_width,
    pattern,
    without_markup,
)

_NAMED = r"(?:(?:the )?(?:option|choice|letter|answer|number):? ?#?|选项|第)"
_FILLER = pattern(
    rf"^(?:(?:(?:it['’]s|it is|so|still|now|just|{ASIDE}|(?!poss|hard|unl|wrong|inc)\w{{3,}}ly)\b|应该?是?"
    r"|选(?!项))[ ,:]*)+"
)
_LABEL = pattern(
    rf"""(?P<named>{_NAMED})? ?[(\[{{<【「"'“‘]{{0,2}} ?(?P<label>[a-z]|\d\d?)"""
    r"""(?![a-z\d]|['’-][a-z]|[.,:/]\d)(?P<close> ?[)\]}>】」"'”’]{1,2})?"""
)
_OPENS_LINE = re.compile(
    r"[-•*_$ ]*(?:Option )?[(（]?([A-Z]|\d\d?)[*$]*(?:[.):、,．）]|$| [-–—]| because| since)"
)
_AFTER_A_LETTER = pattern(
    r" (?:is|was|because|since|as|and|or|but|which|seems|fits|follows|given)\b"
)
_CALLS_IT_WRONG = pattern(
    r"\W{0,3}(?:is (?:not|wrong|incorrect|false|ruled out|tempting|out\b|impossible|eliminated|excluded)"
    r"|isn['’]t|cannot|can['’]t|does ?n[o'’]t|fails|contradicts|(?:选?项)?(?:不|错|与.{0,12}矛盾|无法))"
)
_DISMISSES = pattern(
    r"\b(?:not|neither|than|unlike|instead|because|since|as)\b|n['’]t\b|不是|而非|因为"
)
_OFFERS = pattern(
    rf"(?:\bor\b|或者?|还是|\b(?:could|might|may) (?:also|equally) be|也可能是?|\b{DOUBT}(?= )"
    rf"|\b(?:but|and) so (?:is|does))[ ,]*(?:{DOUBT}|even|else)? ?"
)
_TOO = (
    r" ?(?:is (?:also|equally|just as) (?:possible|plausible|correct|valid|likely|right)"
    r"|(?:could|might|may) also be|also works|也(?:有可能|可能|对|正确|可以))"
)
_PAUSE = re.compile(
    r"""["'”]?(?:[.,;:!](?!\d)|。| ?\(| [-–—] [a-z]{2}| (?:because|since|as|or|is)\b|或|$)"""
)
_STATES = re.compile(
    r"\b(?:is|are|be|was|leaves|(?:convey|represent|depict|show|mean|spell|indicate)(?:s|ing)?|so"
    rf"|stands for|corresponds to|points to|matches|d say|(?:confident|sure) (?:in|of))\b,?(?: {ASIDE})?"
    r"(?: the (?:\w+ )?(?:word|phrase|idiom|expression|saying|statement|term)(?:/\w+)?)?:? "
)
_ONLY = pattern(r"only (.+?) (?:satisfies|fits|works|follows|meets|remains)\b[\w ]*\.?")


@lru_cache(maxsize=1 << 16)
def _plain(text: str) -> str:
    """Case, markup, quotes, a leading article and a final stop make no difference."""
    words = without_markup(half_width(text)).casefold().replace("’", "'").strip(" .。!\"'“”")
    return re.sub(r"^(?:the|an?) (?=\w{2})(?!(?:is|and|or|has|was)\b)", "", words)


class ChoiceReader(Reader):
    """Where `several` options may be chosen at once, the answer is letters joined by "+"."""

    names_options = True

    def __init__(
        self,
        options: tuple[str, ...],
        question: str = "",
        *,
        numbered: bool = False,
        several: bool = False,
    ) -> None:
        super().__init__(question)
        self._options = dict(zip(LETTERS, options, strict=False))
        self._numbered, self._several = numbered, several
        self._longest = 60 + (sum if several else max)(len(option) * 5 // 4 for option in options)
        labels = f"[{''.join(self._options)}]" + r"|[1-9]\d?" * numbered
        self._other = (
            rf"(?i:{_NAMED})? ?[(\[]?(?<![A-Za-z\d])(?:{labels})(?![A-Za-z\d'’]|\.\d)[)\]]?"
        )

    @cached_property
    def _texts(self) -> dict[str, str]:
        """The longest first, so that one that holds another is found before it."""
        texts = ((letter, _plain(text)) for letter, text in self._options.items())
        return dict(sorted(texts, key=lambda entry: -len(entry[1])))

    def whole(self, words: str) -> str | None:
        if words in self._options:
            return words
        if len(words) > self._longest:
            return None
        words = without_markup(half_width(words))
        if len(words) > 4 and (letter := self._by_text(words)):
            return letter
        if label := self._label(words):
            letter, rest = label
            said = _plain(rest.strip(" .:,-–—()、。项选")).rstrip(",")
            if not said or said == self._texts[letter].strip("()-").rstrip(","):
                return letter
        return self._by_text(words) or self._list_of_letters(words, whole=True)

    def opening(self, words: str, *, firm: bool) -> Reading:
        if letter := self.whole(words):
            return letter
        raw, words = words, without_markup(half_width(words))
        words = words if self._by_opening_text(words) else _FILLER.sub("", words)
        sentence = first_sentence(words)
        if letter := self._by_text(sentence) or self._list_of_letters(words):
            return letter
        if DOUBTS.match(words) or re.match(rf"[{''.join(self._options)}]{{2,}}\W*$", words):
            return HEDGE
        by_text, label = self._by_opening_text(words), self._label(words)
        if (
            named := by_text
            if by_text and (not label or len(self._texts[by_text[0]]) > 3)
            else label
        ):
            return self._unless_hedged(*named)
        if DECLINES.search(sentence):
            return HEDGE
        if values := self._values:
            value = values.opening(raw, firm=False)
            if firm and value is not HEDGE and (not value or " " not in sentence):
                value = values.enclosed(raw)
            if isinstance(value, str) and (letter := self._by_value(value)):
                return letter
            if value is HEDGE or (value and re.match(r"[-\d\\]", words)):
                return value  # an answer all the same, though no option's
        return self._by_mention(sentence) if firm else None

    def stated(self, sentence: str, *, firm: bool) -> Reading:
        """The option after "is", "shows" and the like, unless the sentence doubts or denies it."""
        words = without_markup(half_width(sentence))
        verbs = [*_STATES.finditer(words)][:-9:-1]  # the last first, and those in quotes after all
        for verb in sorted(verbs, key=lambda verb: words.count('"', 0, verb.start()) % 2):
            if reading := self._named_first(words[verb.end() :]):
                # "The net that cannot be folded is (D)" denies nothing about D.
                clause = re.split(SO, words[: verb.end()])[-1]
                clause = re.sub(r"\(.*?\)|\b(?:that|which|who)\b.*", "", clause)
                if not (NEGATES.search(clause) or DOUBTFUL.search(clause)):
                    return reading
                firm = firm and '"' in clause  # the "not" may be the option's own
                break
        bold = re.findall(r"\*\*(.+?)\*\*", sentence[1:])
        if len(bold) == 1 and not (NEGATES.search(words) or DOUBTFUL.search(words)):
            if (firm or bold[0][0] == "(") and (letter := self.whole(bold[0])):
                return letter
        if only := _ONLY.fullmatch(words):
            return self.whole(only[1])
        if not firm:
            return None
        if self._values and re.search(r"[=≈×]|\\approx|\d\D{0,4} [-+*/] \W?\d", sentence):
            value = self._values.stated(sentence, firm=True)  # the other numbers are working
            return self._by_value(value) if isinstance(value, str) else value
        return self.opening(sentence, firm=True)

    def label_of(self, line: str) -> str | None:
        found = _OPENS_LINE.match(line)
        label = self._label(found[1]) if found else None
        return label[0] if label else None

    def _label(self, words: str) -> tuple[str, str] | None:
        """The option whose label opens `words`, and what follows it."""
        if not (found := _LABEL.match(words)):
            return None
        label, rest = found["label"], words[found.end() :]
        if label.isdigit():
            is_label = (self._numbered or found["named"]) and 1 <= int(label) <= len(self._options)
            return (LETTERS[int(label) - 1], rest) if is_label else None
        letter, is_bare = label.upper(), not (found["named"] or found["close"])
        if letter not in self._options or (not found["close"] and re.match(r" ?[=+^_]", rest)):
            return None
        if (
            is_bare
            and (label.islower() or letter in "AI")
            and re.match(r"(?a) ?\w|\.[a-z]\.", rest)
        ):
            is_letter = _AFTER_A_LETTER.match(rest) or re.match(f" {self._other}", rest)
            return (letter, rest) if is_letter or _plain(rest) == self._texts[letter] else None
        return letter, rest

    def _list_of_letters(self, words: str, *, whole: bool = False) -> str | None:
        if not self._several:
            return None
        for text in self._texts.values():
            words = (
                re.sub(rf"(?i)(?<=[A-Z\W]) ?(?:the |an? )?{re.escape(text)}\b", "", words)
                if text[2:]
                else words
            )
        listed = re.match(
            r"(?:(?i:options?|both|and)\b|[A-Z]+\b(?! (?!and)[a-z])|[^\w?]|[和与项])+", words
        )
        letters = (
            sorted(set(re.findall("[A-Z]", re.sub("(?i)options?|both|and", "", listed[0]))))
            if listed
            else []
        )
        rest = words[listed.end() :] if listed else ""
        is_clear = not (rest if whole else _OFFERS.match(rest)) and set(letters) <= set(
            self._options
        )
        return "+".join(letters) if is_clear and len(letters) > 1 else None

    def _unless_hedged(self, letter: str, rest: str) -> Reading:
        """A second option that `rest` joins to this one, or offers in its place, is a hedge."""
        own, said = self._texts[letter], re.sub(r"^(?:[ .:)–—、]|- )*", "", rest)
        if not said:
            return letter
        if _CALLS_IT_WRONG.match(rest) and not _plain(said).startswith(own or "\0"):
            return None
        if letter == "A" and re.match(r"[.)] .{1,80} \(?[B2][.)] .{1,80} \(?[C3][.)] ", rest):
            return HEDGE  # the options, repeated on one line
        quoted = re.match(r"""[,: ]+["“](.+?),?["”]""", rest)
        named = self._by_text(quoted[1] if quoted else first_sentence(said).strip("() "))
        if named and len(self._texts[named]) > 1 and self._texts[named] != own:
            return HEDGE  # one option's letter with another's text
        before, has_own, after = rest.casefold().partition(own or "\0")
        if (
            has_own
            and re.fullmatch(r"\W{0,4}(?:(?:the|an?) )?", before)
            and not after[:1].isalnum()
        ):
            rest = rest[len(rest) - len(after) :].lstrip(")")
        other, sentence, rest = self._other, first_sentence(rest), rest[:200]
        joins = rf"(?:选?项)?[ ,/&、+;|]*(?:and|和|与|及)? ?{other}(?= ?(?:$|[.,/&、;。)都均]|(?:and|or|are|both|[A-Z])\b))"
        if (
            (joined := re.match(joins, sentence))
            and letter not in joined[0]
            and not NEGATES.search(sentence)
        ):
            return HEDGE
        offer = _OFFERS.search(rest, 0, len(sentence) + 40)
        if (
            offer
            and offer.start() <= len(sentence) + 12
            and not _DISMISSES.search(rest, 0, offer.start())
        ):
            rival = self._label(rest[offer.end() :]) or self._by_opening_text(rest[offer.end() :])
            if rival and rival[0] != letter:
                return HEDGE
        equally = re.search("also|equally|just as|也", rest) and re.search(f"({other}){_TOO}", rest)
        return HEDGE if equally and letter not in equally[1] else letter

    def _named_first(self, words: str) -> Reading:
        """Only if it is set off from mere talk: by brackets, "option", quotes or the sentence's end."""
        if re.match(rf"(?i:{_NAMED}) ?\(?[A-Z\d]\b|[(\[]?[A-Z][)\]]|[A-Z]\W*$", words):
            label = self._label(words)
            return self._list_of_letters(words) or (label and self._unless_hedged(*label))
        quoted = re.match(r"""["“'](.+?)["”'](?!\w)""", words)
        if quoted and quoted[1] in self._options:
            return self.whole(words)  # with other words after it, it may be a letter in a picture
        letter = self.whole(quoted[1].rstrip(",")) if quoted else self._by_text(words)
        return letter and self._unless_hedged(letter, words[quoted.end() :] if quoted else "")

    def _by_text(self, words: str) -> str | None:
        plain = _plain(words) if len(words) <= self._longest else ""
        if not plain or plain not in self._texts.values():
            return None
        return next(letter for letter, text in self._texts.items() if text == plain)

    def _by_opening_text(self, words: str) -> tuple[str, str] | None:
        """An option's text, followed by a pause or a reason."""
        plain = _plain(words)
        for letter, text in self._texts.items():
            if (
                len(text) > 1
                and plain.startswith(text)
                and _PAUSE.match(rest := plain[len(text) :])
            ):
                return (
                    None if self._by_text(re.sub("^[ ,]*(?:and )?", "", rest)) else (letter, rest)
                )
        return None

    def _by_mention(self, sentence: str) -> Reading:
        """The one option in a sentence that denies nothing."""
        plain, mentioned = _plain(sentence), []
        for letter, text in self._texts.items():
            if (
                text in plain
                and text not in ("no", "on", "yes")
                and re.search(r"[^\W\d].|.[^\W\d]", text)
            ):
                plain, count = re.subn(rf"(?<![a-z\d-]){re.escape(text)}(?![a-z\d-])", " ", plain)
                mentioned += [letter] * bool(count)
        if len(mentioned) != 1:
            return HEDGE if mentioned else None
        return None if NEGATES.search(plain) or re.search(DOUBT, plain) else mentioned[0]

    @cached_property
    def _values(self) -> ValueReader | None:
        are_values = re.search(r"\d", "".join(self._options.values()))
        return ValueReader(self.question.text) if are_values else None

    def _by_value(self, value: str) -> str | None:
        options = (entry for entry in self._options.items() if re.search(r"\d|\w\W*\w", entry[1]))
        matching = [letter for letter, option in options if equivalent(value, option)]
        return matching[0] if len(matching) == 1 else None
