"""A value that opens with a number in English or Chinese words, rewritten in digits."""

import re

from helpers.media.english_numbers import SMALL, TENS, value_of

_PARTS = "half third fourth fifth sixth seventh eighth ninth tenth"
_BELOW = {word: at for at, word in enumerate(_PARTS.split(), 2)} | {"halve": 2, "quarter": 4}

_DIGIT = rf"(?:{'|'.join(SMALL.split()[1:10])})\b"
_TO_99 = rf"(?:(?:{TENS.replace(' ', '|')})\b(?:[- ]{_DIGIT})?|(?:{SMALL.replace(' ', '|')})\b)"
_HUNDREDS = rf"{_TO_99}(?: hundred\b(?: (?:and )?{_TO_99})?)?"
_WHOLE = rf"{_HUNDREDS}(?: thousand\b(?: (?:and )?{_HUNDREDS})?)?"
_FRACTION = re.compile(
    rf"(?:(?P<whole>{_WHOLE}|\d+) and )?(?P<above>{_DIGIT}|a)[- ](?P<below>{'|'.join(_BELOW)})s?\b",
    re.IGNORECASE,
)
_ENGLISH = re.compile(rf"{_WHOLE}(?!-)", re.IGNORECASE)
IN_WORDS = re.sub(r"\?P<\w+>", "?:", f"(?:{_FRACTION.pattern}|{_ENGLISH.pattern})")

_HANZI = {glyph: at for at, glyph in enumerate("零一二三四五六七八九")} | {"两": 2}
_PLACES = {"十": 10, "百": 100, "千": 1000}
_NUMERAL = "[零一二两三四五六七八九十百][零一二两三四五六七八九十百千万]*?"
# Only before a unit or nothing: 三角形 is a triangle, and no three.
_CHINESE = re.compile(
    rf"(?P<minus>负)?(?:(?P<below>{_NUMERAL})分之)?(?P<above>{_NUMERAL})"
    r"(?=(?:[个只次种条人元度岁天倍]|(?:平方|立方)?[千厘毫分]?米|千?克|小时|分钟|秒)?[。.]?$)"
)


def in_digits(text: str) -> str:
    if found := _FRACTION.match(text):
        value = f"{_english(found['above'])}/{_BELOW[found['below'].lower()]}"
        value = f"{_english(found['whole'])} {value}" if found["whole"] else value
    elif found := _ENGLISH.match(text):
        value = str(_english(found[0]))
    elif found := _CHINESE.match(text):
        terms = [str(_chinese(found[term])) for term in ("above", "below") if found[term]]
        value = "-" * bool(found["minus"]) + "/".join(terms)
    else:
        return text
    return value + text[found.end() :]


def _english(words: str) -> int:
    return int(words) if words.isdigit() else value_of(words)


def _chinese(glyphs: str) -> int:
    total = digit = 0
    last = 1  # what a closing digit stands for: 一百二 is 120, and 一百零二 is 102
    for glyph in glyphs:
        if glyph == "万":
            total, digit, last = 10_000 * (total + digit), 0, 1000
        elif place := _PLACES.get(glyph):
            total, digit, last = total + (digit or 1) * place, 0, place // 10
        else:
            digit, last = 10 * digit + _HANZI[glyph], 1 if glyph == "零" else last
    return total + digit * last
