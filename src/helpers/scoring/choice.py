"""Which option some words name: by its letter, its number, its text or its value."""

import re
from functools import cached_property, lru_cache

from helpers.records import LETTERS
from helpers.scoring.markup import half_width, without_markup
from helpers.scoring.maths import equivalent
from helpers.scoring.reading import HEDGE, Reader, Reading, first_sentence
from helpers.scoring.value import ValueReader
from helpers.scoring.wording import WORDS, declines


@lru_cache(maxsize=1 << 16)
def _plain(text: str) -> str:
    """Case, markup, quotes, a leading article and a final stop make no difference."""
    words = without_markup(half_width(text)).casefold().replace("’", "'").strip(" .。!\"'“”")
    return re.sub(r"^(?:the|an?) (?=\w{2})(?!(?:is|and|or|has|was)\b)", "", words)


class ChoiceReader(Reader):
    kind = "choice"

    def __init__(
        self, options: tuple[str, ...], question: str = "", *, numbered: bool = False
    ) -> None:
        super().__init__(question)
        self._options, self._numbered = dict(zip(LETTERS, options, strict=False)), numbered
        self._longest = 60 + max(map(len, options)) * 5 // 4  # that could name just one option
        self._values = ValueReader(question) if re.search(r"\d", "".join(options)) else None

    @cached_property
    def _texts(self) -> dict[str, str]:
        """The longest first, so that one that holds another is found before it."""
        texts = ((letter, _plain(text)) for letter, text in self._options.items())
        return dict(sorted(texts, key=lambda entry: -len(entry[1])))

    def whole(self, words: str) -> str | None:
        if words in self._options or len(words) > self._longest:
            return words if words in self._options else None
        words = without_markup(half_width(words))
        by_text, (letter, rest) = self._by_text(words), self._label(words)
        said = _plain(rest.strip(" .:,-–—()、。项选")).rstrip(",")
        is_label = letter and said in ("", self._texts[letter].strip("()-").rstrip(","))
        return letter if is_label and not (by_text and len(words) > 4) else by_text

    def opening(self, words: str, *, firm: bool) -> Reading:
        if letter := self.whole(raw := words):
            return letter
        if self._values and words.isdigit():
            return self._by_value(words) or words
        words = without_markup(half_width(words))
        words = words if self._by_opening_text(words)[0] else WORDS.filler.sub("", words)
        if letter := self._by_text(sentence := first_sentence(words)):
            return letter
        if WORDS.doubt.match(words) or re.match(rf"[{''.join(self._options)}]{{2,}}\W*$", words):
            return HEDGE
        by_text, label = self._by_opening_text(words), self._label(words)
        if label[0] or by_text[0]:
            is_text = by_text[0] and (not label[0] or len(self._texts[by_text[0]]) > 3)
            return self._unless_hedged(*(by_text if is_text else label))
        if declines(sentence):
            return HEDGE
        value = self._values.opening(raw, firm=False) if self._values else None
        if self._values and firm and value is not HEDGE and (not value or " " not in sentence):
            value = self._values.enclosed(raw)
        if isinstance(value, str) and (letter := self._by_value(value)):
            return letter
        if value is HEDGE or (value and re.match(r"[-\d\\]", words)):
            return value  # an answer all the same, though no option's
        return self._by_mention(sentence) if firm else None

    def stated(self, sentence: str, *, firm: bool) -> Reading:
        """The option after "is", "shows" and the like, unless the sentence doubts or denies it."""
        words = without_markup(half_width(sentence))
        verbs = [*WORDS.states.finditer(words)][:-9:-1]  # from the last; those in quotes at the end
        for verb in sorted(verbs, key=lambda verb: words.count('"', 0, verb.start()) % 2):
            if reading := self._named_first(words[verb.end() :]):
                # "The net that cannot be folded is (D)" denies nothing about D.
                clause = WORDS.relative_clause.sub("", WORDS.so.split(words[: verb.end()])[-1])
                if not WORDS.not_asserted.search(clause):
                    return reading
                break
        marked = ["".join(groups) for groups in WORDS.singles_out.findall(sentence)]
        if marked and (firm or (f"**{marked[0]}" in sentence and marked[0][0] == "(")):
            letters = set(filter(None, map(self.whole, marked)))
            if len(letters) == 1 and not WORDS.not_asserted.search(words):
                return letters.pop()
        if firm and self._values and WORDS.calculates.search(sentence):
            value = self._values.stated(sentence, firm=True)  # the other numbers are working
            return self._by_value(value) if isinstance(value, str) else value
        return self.opening(sentence, firm=True) if firm else None

    def label_of(self, line: str) -> str | None:
        found = WORDS.labels_a_line.match(line)
        return (self._label(found[1])[0] or None) if found else None

    def _label(self, words: str) -> tuple[str, str]:
        """The option whose label opens `words`, if any, and what follows it."""
        if not (found := WORDS.label.match(words)):
            return "", ""
        label, rest = found["label"], words[found.end() :]
        if label.isdigit():
            is_label = (self._numbered or found["named"]) and 1 <= int(label) <= len(self._options)
            return LETTERS[int(label) - 1] if is_label else "", rest
        letter, is_bare = label.upper(), not (found["named"] or found["close"])
        if letter not in self._options or (not found["close"] and re.match(r" ?[=+^_]", rest)):
            return "", ""
        may_be_a_word = is_bare and (label.islower() or label in "AI")  # "A careful reader"
        if may_be_a_word and re.match(r"(?a) ?\w|\.[a-z]\.", rest):
            is_letter = WORDS.after_a_letter.match(rest) or WORDS.second_label.match(rest)
            return letter if is_letter or _plain(rest) == self._texts[letter] else "", rest
        return letter, rest

    def _unless_hedged(self, letter: str, rest: str) -> Reading:
        """A second option that `rest` joins to this one, or offers in its place, is a hedge."""
        own, said = self._texts[letter], re.sub(r"^(?:[ .:)–—、]|- )*", "", rest)
        if WORDS.calls_it_wrong.match(rest) and not _plain(said).startswith(own or "\0"):
            return None
        quoted = re.match(r"""[,: ]+["“](.+?),?["”]""", rest)
        named = self._by_text(quoted[1] if quoted else first_sentence(said).strip("() "))
        if named and len(self._texts[named]) > 1 and self._texts[named] != own:
            return HEDGE  # one option's letter with another's text
        before, _, after = rest.casefold().partition(own or "\0")
        if re.fullmatch(r"\W{0,4}(?:(?:the|an?) )?", before) and not after[:1].isalnum():
            rest = rest[len(rest) - len(after) :].lstrip(")")  # past its own text
        sentence, rest, rivals = first_sentence(rest), rest[:200], []
        if (joined := WORDS.joins_another.match(rest)) and not WORDS.negates.search(sentence):
            rivals.append(self._label(joined[1] or joined[2])[0])
        offer = WORDS.offers.search(rest)
        is_near = offer and offer.start() <= len(sentence) + 12
        if offer and is_near and not WORDS.dismisses.search(rest, 0, offer.start()):
            other = rest[offer.end() :]
            rivals.append(self._label(other)[0] or self._by_opening_text(other)[0])
        rivals += [self._label(label)[0] for label in WORDS.allows_another.findall(rest)]
        return HEDGE if set(rivals) - {"", letter} else letter

    def _named_first(self, words: str) -> Reading:
        """Only if it is set off from talk: by brackets, "option", quotes or the sentence's end."""
        if WORDS.is_set_off.match(words):
            letter, rest = self._label(words)
            return self._unless_hedged(letter, rest) if letter else None
        quoted = re.match(r"""["“'](.+?)["”'](?!\w)""", words)
        # A quoted letter with other words after it may be a letter in a picture.
        text = quoted[1].rstrip(",") if quoted and quoted[1] not in self._options else words
        named = self.whole(text) if quoted or text[3:] else self._by_text(text)
        return named and self._unless_hedged(named[0], words[quoted.end() :] if quoted else "")

    def _by_text(self, words: str) -> str | None:
        plain = _plain(words) if len(words) <= self._longest else ""
        return next((letter for letter, text in self._texts.items() if text == plain != ""), None)

    def _by_opening_text(self, words: str) -> tuple[str, str]:
        """An option's text, followed by a pause or a reason."""
        plain = _plain(words)
        for letter, text in self._texts.items():
            rest = plain[len(text) :] if text[1:] and plain.startswith(text) else None
            if rest is not None and WORDS.after_an_option.match(rest):
                return "" if self._by_text(re.sub("^[ ,]*(?:and )?", "", rest)) else letter, rest
        return "", ""

    def _by_mention(self, sentence: str) -> Reading:
        """The one option whose words occur in a sentence that denies nothing."""
        plain, mentioned = _plain(re.split(", (?:al)?though |, whereas ", sentence)[0]), []
        for letter, text in self._texts.items():
            if text in plain and re.match(r"(?!(?:no|on|yes)$)(?=..).*[^\W\d]", text):
                plain, count = re.subn(rf"(?<![a-z\d-]){re.escape(text)}(?![a-z\d-])", " ", plain)
                mentioned += [letter] * bool(count)
        if len(mentioned) != 1:
            return HEDGE if mentioned else None
        return None if WORDS.negates.search(plain) or WORDS.doubt.search(plain) else mentioned[0]

    def _by_value(self, value: str) -> str | None:
        options = (entry for entry in self._options.items() if re.search(r"\d|\w\W*\w", entry[1]))
        matching = [letter for letter, option in options if equivalent(value, option)]
        return matching[0] if len(matching) == 1 else None
