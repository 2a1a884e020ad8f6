"""Reading the answer to a "select all that apply" item: letters joined by "+"."""

import re

from helpers.scoring.choice import ChoiceReader
from helpers.scoring.markup import half_width, without_markup
from helpers.scoring.reading import Reading, first_sentence
from helpers.scoring.wording import WORDS

_SEPARATOR = re.compile(r",? and |[,;&+、和与]|(?<=\b[A-Z]) (?=[A-Z]\b)")


class SeveralChoicesReader(ChoiceReader):
    def whole(self, words: str) -> str | None:
        single = super().whole
        listed = re.sub(
            r"(?i)^(?:both |options )+", "", without_markup(half_width(words)).strip("[]. ")
        )
        parts = list(listed) if re.fullmatch("[A-Z]{2,}", listed) else _SEPARATOR.split(listed)
        letters = {single(part.strip()) or "" for part in parts[:30]}
        return single(words) or (None if "" in letters else "+".join(sorted(letters)))

    def opening(self, words: str, *, firm: bool) -> Reading:
        listed = first_sentence(WORDS.after_a_phrase.split(words)[0])
        return self.whole(words) or self.whole(listed) or super().opening(words, firm=firm)

    def stated(self, sentence: str, *, firm: bool) -> Reading:
        listed = None if WORDS.negates.search(sentence) else self.whole(sentence.split(" are ")[-1])
        return listed or super().stated(sentence, firm=firm)
