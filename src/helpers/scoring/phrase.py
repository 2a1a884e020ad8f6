"""Reading a word or phrase."""

import re

from helpers.scoring.question import stems
from helpers.scoring.reading import HEDGE, Reader, Reading, first_sentence
from helpers.scoring.wording import WORDS, declines


class PhraseReader(Reader):
    kind = "phrase"

    def whole(self, words: str) -> str | None:
        most = 2 if self.question.yes_or_no or self.question.label else 8
        if len(words.split()) > most or re.search(r"^\[?\{|[:：]\**$", words):
            return None
        polar = WORDS.says_yes_or_no.search(words) and re.search(r"\w\W+\w", words)  # "Yes, it is"
        reading = _trimmed(words, whole=True)
        if (polar and self.question.takes_yes_or_no(words)) or not isinstance(reading, str):
            return None
        return reading if self.stated(words, firm=True) in (None, reading) else None

    def enclosed(self, words: str) -> Reading:
        return words or None

    def opening(self, words: str, *, firm: bool) -> Reading:
        if words.startswith(("{", "[{")) or (not firm and WORDS.talks_of_the_answer.match(words)):
            return None
        reading = (firm and self.stated(first_sentence(words), firm=True)) or _trimmed(words)
        is_long = isinstance(reading, str) and len(reading.split()) > 2
        return None if is_long and self.question.yes_or_no else reading  # it only implies one

    def stated(self, sentence: str, *, firm: bool) -> Reading:
        """What a sentence names in quotes, or links by "is" to the words of the question."""
        if label := self.question.label_in(sentence):
            return label if sentence.split()[2:] else _trimmed(sentence, whole=True)
        if naming := [*WORDS.names_it.finditer(sentence)]:
            return None if self.question.yes_or_no else _trimmed(sentence[naming[-1].end() :])
        clause, ask = WORDS.after_a_phrase.split(sentence)[0], self.question.ask
        if verb := re.match(r"who( \w+ )", ask):
            clause = clause.replace(verb[1], " is ")
        links = [*WORDS.links.finditer(clause)]
        if not links or self.question.yes_or_no or WORDS.doubtful.search(clause):
            return None
        topic, answer = clause[: links[-1].start()], clause[links[-1].end() :]
        asked = stems(f"{self.question.text} final result output string")
        is_offered = f"{topic.lower()} or " in ask or f" or {topic.lower()}" in ask
        is_denied = WORDS.negates.match(answer)
        if is_offered or (stems(answer) & asked and not stems(topic) & asked):
            topic, answer = answer, topic  # "Oslo is the capital"
        answer = re.split(", (?:an?|the|on|in) ", answer)[0]
        is_about_it = links[-1][1] or 2 * len(stems(topic) & asked) >= max(1, len(stems(topic)))
        is_short = links[-1][1] or (len(answer.split()) <= 5 and answer.count(",") < 2)
        return _trimmed(answer) if is_about_it and is_short and not is_denied else None


def _trimmed(words: str, *, whole: bool = False) -> Reading:
    if set_off := WORDS.set_off_phrase.match(words):
        if WORDS.offers_another.match(words, set_off.end()):
            return HEDGE
        words = next(filter(None, set_off.groups()))
    elif WORDS.apologises.match(words) and declines(words):
        return HEDGE
    elif not whole:
        end = reason.start() if (reason := WORDS.after_a_phrase.search(words)) else len(words)
        if WORDS.offers_another.match(words, end if reason else len(first_sentence(words))):
            return HEDGE
        words = first_sentence(words[:end])
    return words.strip().strip("*_").rstrip(".。,").strip("*_ ") or None
