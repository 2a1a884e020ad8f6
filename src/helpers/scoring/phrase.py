"""Reading a word or phrase."""

import re

from helpers.scoring.question import stems
from helpers.scoring.reading import HEDGE, Reader, Reading, first_sentence
from helpers.scoring.wording import WORDS, declines


class PhraseReader(Reader):
    kind = "phrase"

    def whole(self, raw: str) -> str | None:
        most = 2 if self.question.yes_or_no or self.question.label else 8
        if len(raw.split()) > most or re.search(r"^\[?\{|[:：]\**$", raw):
            return None
        is_reply = re.search(r"\w\W+\w", raw) and any(WORDS.says_yes_or_no.findall(raw))
        reading = _trimmed(raw, whole=True)
        if not isinstance(reading, str) or (is_reply and self.question.takes_yes_or_no(raw)):
            return None
        return reading if self.stated(raw, firm=True) in (None, reading) else None

    def read(self, raw: str, *, in_prose: bool = False) -> Reading:
        if raw.startswith(("{", "[{")) or (in_prose and WORDS.talks_of_the_answer.match(raw)):
            return None
        reading = (not in_prose and self.stated(first_sentence(raw), firm=True)) or _trimmed(raw)
        is_long = isinstance(reading, str) and len(reading.split()) > 2
        return None if is_long and self.question.yes_or_no else reading  # it only implies one

    def stated(self, sentence: str, *, firm: bool) -> Reading:
        """What a sentence names in quotes, or all that it adds to the words of the question."""
        if label := self.question.label_in(sentence):
            return label if sentence.split()[2:] else _trimmed(sentence, whole=True)
        if self.question.yes_or_no or self.question.label:
            return None
        if naming := [*WORDS.names_it.finditer(sentence)]:
            return _trimmed(sentence[naming[-1].end() :])
        ask = re.sub(r"\w+ or (the )?\w+", "", self.question.ask)  # what it offers counts as new
        ask += " final result output string image"
        main = WORDS.after_a_phrase.split(WORDS.preamble.sub("", sentence.replace("*", "")))[0]
        nearest = max(WORDS.comma.split(main), key=lambda at: len(stems(at) & stems(ask)))
        clause = WORDS.links.sub("|", nearest)
        known = {w for w in re.findall(r"\w+", clause) if stems(w) & stems(ask) or f" {w}?" in ask}
        marked = re.sub(r"\w+", lambda word: "\0" if word[0] in known else word[0], clause)
        # One side of "is", wholly new; or else the one run of new words.
        for runs in (marked.split("|"), re.split("[|\0]", marked)) if known else ():
            new = [WORDS.glue.sub("", run) for run in runs if "\0" not in run]
            if len(new := [run for run in new if re.search(r"\w", run)]) == 1:
                is_long = len(re.findall("[ ,]", new[0])) >= 6
                return None if is_long or WORDS.not_asserted.search(clause) else _trimmed(new[0])
        return None


def _trimmed(words: str, *, whole: bool = False) -> Reading:
    if set_off := WORDS.set_off_phrase.match(words):
        end, phrase = set_off.end(), next(filter(None, set_off.groups()))
    else:
        phrase = words if whole else first_sentence(WORDS.after_a_phrase.split(words)[0])
        end = len(phrase)
    is_excuse = not set_off and WORDS.apologises.match(words) and declines(words)
    if is_excuse or WORDS.offers_another.match(words, end):
        return HEDGE
    return phrase.strip().strip("*_").rstrip(".。,").strip("*_ ") or None
