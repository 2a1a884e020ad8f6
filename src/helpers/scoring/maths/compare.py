"""Equivalence of values, with their units, and of lists, tuples, ratios and equations of them."""

import re
from fractions import Fraction
from functools import lru_cache

from helpers.scoring.maths.algebra import TimedOut, ask_algebra
from helpers.scoring.maths.evaluate import (
    POINTS,
    REAL,
    Ambiguous,
    NoValue,
    Number,
    Unsupported,
    evaluate,
    real,
)
from helpers.scoring.maths.notation import normalise
from helpers.scoring.maths.units import conversion, split_unit

LONGEST = 600
FAST_PATH = True  # bench/grading.py turns it off, to show that it changes no verdict

_CLOCK = re.compile(r"(\d{1,2}) ?(?:: ?([0-5]\d)|o['’]clock)(?: ?([ap])\.? ?m)?", re.IGNORECASE)
_WHOLE = re.compile(r"\$?[0-9]+\$?")
_PLAIN = re.compile(r"(?:(\d+)|\\frac\{(\d+)\}\{([1-9]\d*)\})(?: ?[mcdk]?m(?:\^\{?[23]\}?)?|°)?")
_DECIMAL = re.compile(r"-?(\d+)\.(\d+)")
_NAME = re.compile(
    r"(?:\\(?:angle|triangle|overline) ?|∠)?\{?(?:[A-Za-z ]+"
    r"|\\[a-z]+)\}?(?:_ ?\{?[\w\\ ]+\}?)?(?:\([a-z\d]\))?|\\lim.*"
)
_RELATION = re.compile(r"[<>]|\\(?:[lg]eq?|neq?|in|cup|cap|begin|mid|mathbb)(?![a-z])")
_WORD = re.compile(r"(?<![\\a-zA-Z])[a-zA-Z]{4,}|[\u4e00-\u9fff]")
_FOR_ALGEBRA = re.compile(r"\\(?!frac|sqrt|pi)[a-z]|[|!]|\} ?\d")  # what it may know better
_TOLERANCE = REAL.mpf(10) ** -40


def equivalent(answer: str, key: str) -> bool | None:
    """None if it could not be decided in time."""
    if answer == key:
        return True
    if FAST_PATH and _WHOLE.fullmatch(answer) and _WHOLE.fullmatch(key):
        return answer.strip("$").lstrip("0") == key.strip("$").lstrip("0")
    try:
        return max(len(answer), len(key)) <= LONGEST and _same(normalise(answer), normalise(key))
    except TimedOut:
        return None
    except RecursionError:
        return False


@lru_cache(maxsize=1 << 16)
def _same(answer: str, key: str) -> bool:
    if not answer or not key:
        return False
    if FAST_PATH and _WHOLE.fullmatch(answer) and (plain := _PLAIN.fullmatch(key)):
        return int(answer) * int(plain[3] or 1) == int(plain[1] or plain[2])
    if _squeezed(answer) == _squeezed(key):
        return True
    if re.fullmatch(r"-?\d+,\d\d?", answer) and _DECIMAL.fullmatch(key):  # a decimal comma
        answer = answer.replace(",", ".")
    if _RELATION.search(answer) or _RELATION.search(key):
        is_plain = [not _RELATION.search(side) and "," not in side for side in (answer, key)]
        return not any(is_plain) and bool(ask_algebra("same", answer, key))
    (our_brackets, ours), (their_brackets, theirs) = _members(answer), _members(key)
    if len(ours) > 1 or len(theirs) > 1:
        return len(ours) == len(theirs) and _same_members(
            ours, theirs, our_brackets, their_brackets
        )
    answer, key = ours[0], theirs[0]
    if "=" in answer or "=" in key:
        return _same_equation(answer.split("="), key.split("="))
    clocks = _CLOCK.fullmatch(answer), _CLOCK.fullmatch(key)
    if clocks[0] and clocks[1]:
        return _same_time(clocks[0], clocks[1])
    if ":" in answer or ":" in key:
        return _same_ratio(answer.split(":"), key.split(":"))
    return _same_quantity(answer, key)


@lru_cache(maxsize=1 << 14)
def _squeezed(text: str) -> str:
    if not re.search(r"[\d\\=+^]", text):  # words, or a letter in brackets
        return " ".join(text.strip("()").casefold().split())
    return re.sub(
        r"(?<!\d) | (?!\d)", "", text.casefold() if re.search("[a-z]{3} ", text) else text
    )


def _split(text: str) -> list[str]:
    """At the commas that lie outside every bracket."""
    parts, depth, start = [], 0, 0
    for mark in re.finditer(r"[(\[{]|[)\]}]|,(?: ?and )?|;| and | or |和|或", text):
        if mark[0] in "([{":
            depth += 1
        elif mark[0] in ")]}":
            depth -= 1
            if depth < 0:
                return [text]
        elif not depth:
            parts.append(text[start : mark.start()].strip())
            start = mark.end()
    return [*parts, text[start:].strip()]


@lru_cache(maxsize=1 << 14)
def _members(text: str) -> tuple[str, list[str]]:
    """The brackets around a list, and its members. "±" makes two of one."""
    brackets, members = "", _split(text)
    enclosed = re.fullmatch(
        r"(?:[A-Za-z] ?=? ?(?=[(\\])|\([a-z, ]+\) ?= ?)?(\\\{|[(\[{])(.*?)(\\\}|[)\]}])", text
    )
    if (
        len(members) == 1
        and enclosed
        and (len(inner := _split(enclosed[2])) > 1 or enclosed[1] == "\\{")
    ):
        brackets, members = enclosed[1][-1] + enclosed[3][-1], inner
    signs = [("+", "-") if "\\pm" in member else ("",) for member in members]
    return brackets, [
        m.replace("\\pm", sign) for m, both in zip(members, signs, strict=True) for sign in both
    ]


def _same_members(
    ours: list[str], theirs: list[str], our_brackets: str, their_brackets: str
) -> bool:
    if our_brackets and their_brackets and our_brackets != their_brackets:
        return False
    if {our_brackets, their_brackets} - {"", "{}"}:  # a point or an interval has an order
        return all(map(_same, ours, theirs))
    left = list(theirs)
    for member in ours:
        if (match := next((other for other in left if _same(member, other)), None)) is None:
            return False
        left.remove(match)
    return True


def _same_equation(ours: list[str], theirs: list[str]) -> bool:
    ours, theirs = [side.strip() for side in ours], [side.strip() for side in theirs]
    if len(theirs) == 1:  # "x = 4" and "3 + 1 = 4" both answer 4, but "x + y = 4" does not
        states_it = (
            len(ours) > 2
            or _NAME.fullmatch(ours[0])
            or not re.search(r"(?<![\\a-z])[a-z]", ours[0])
        )
        is_rounded = _DECIMAL.match(ours[-1]) and _same(ours[-2], theirs[0])
        return bool(is_rounded or (states_it and _same(ours[-1], theirs[0])))
    if len(ours) == 1:
        return bool(_NAME.fullmatch(theirs[0])) and _same(ours[0], theirs[-1])
    if _squeezed(ours[0]) == _squeezed(theirs[0]) and _same(ours[-1], theirs[-1]):
        return True
    first, second = (_values(f"({sides[0]})-({sides[-1]})") for sides in (ours, theirs))
    return len(first) == len(second) == POINTS and _in_proportion(first, second)


def _same_time(ours: re.Match[str], theirs: re.Match[str]) -> bool:
    def minutes(clock: re.Match[str]) -> int:
        hour = int(clock[1]) % 12 + 12 * (clock[3].lower() == "p") if clock[3] else int(clock[1])
        return 60 * hour + int(clock[2] or 0)

    # "3:00" may be "3:00 pm", but "15:00" is not "3:00 am".
    is_open = bool(ours[3]) != bool(theirs[3]) and max(int(ours[1]), int(theirs[1])) <= 12
    return (minutes(ours) - minutes(theirs)) % (720 if is_open else 1440) == 0


def _same_ratio(ours: list[str], theirs: list[str]) -> bool:
    terms = [
        [_values(term.strip()) for term in (side if len(side) > 1 else [*side, "1"])]
        for side in (ours, theirs)
    ]
    if len(terms[0]) != len(terms[1]) or any(len(term) != 1 for side in terms for term in side):
        return False
    is_time = any(_CLOCK.fullmatch(":".join(side)) for side in (ours, theirs))
    is_whole_number = any(len(side) == 1 and side[0].isdigit() for side in (ours, theirs))
    return not (is_time and is_whole_number) and _in_proportion(
        *(tuple(term[0] for term in side) for side in terms)
    )


def _in_proportion(first: tuple[Number, ...], second: tuple[Number, ...]) -> bool:
    pairs = [(real(a), real(b)) for a, b in zip(first, second, strict=True)]
    return (
        any(first) and any(second) and all(_equal(a * d, b * c) for a, b in pairs for c, d in pairs)
    )


def _same_quantity(answer: str, key: str) -> bool:
    (answer, our_unit), (key, their_unit) = split_unit(answer), split_unit(key)
    if all(re.fullmatch(r"[A-Z]+|[A-Za-z]{3,}", side) for side in (answer, key)):
        return False  # names and orders of letters are not products
    if not (ours := _values(answer)) or not (theirs := _values(key)):
        return _squeezed(answer) == _squeezed(key) and our_unit == their_unit
    if len(ours) > 1 or len(theirs) > 1:
        return all(map(_equal, ours * (POINTS // len(ours)), theirs * (POINTS // len(theirs))))
    for factor, offset in _conversions(our_unit, their_unit, "\\pi" in answer + key):
        value = ours[0]
        exact = isinstance(value, Fraction) and isinstance(factor, Fraction)
        if _equal(
            value * factor + offset if exact else real(value) * real(factor) + real(offset),
            theirs[0],
        ):
            return True
        if offset:
            continue
        if _DECIMAL.fullmatch(answer):
            if _rounds_to(real(theirs[0]) / real(factor), answer, least_places=3):
                return True
        # A key such as 62.8 was rounded by its author; an exact 20π must not lose by that.
        elif "." in key and _rounds_to(real(value) * real(factor), key, least_places=1):
            return True
    return False


def _conversions(ours: str, theirs: str, has_pi: bool) -> list[tuple[Number, Fraction]]:
    """The ways in which our number may be brought to the key's unit."""
    if ours and theirs and ours != theirs:
        return list(filter(None, [conversion(ours, theirs)]))
    factors: list[Number] = [Fraction(1)]  # a unit on one side only is taken as understood
    scale = {"percent": Fraction(1, 100), "degree": REAL.pi / 180 if has_pi else None}.get(
        ours or theirs
    )
    if scale and ours != theirs:
        factors.append(scale if ours else 1 / scale)
    return [(factor, Fraction(0)) for factor in factors]


def _rounds_to(value: Number, written: str, *, least_places: int) -> bool:
    """Whether `written` is `value` rounded, with at least three significant digits."""
    decimal = _DECIMAL.fullmatch(written)
    if (
        not decimal
        or len(decimal[2]) < least_places
        or len("".join(decimal.groups()).lstrip("0")) < 3
    ):
        return False
    return bool(
        abs(value - REAL.mpf(written)) <= REAL.mpf(10) ** -len(decimal[2]) / 2 * (1 + _TOLERANCE)
    )


def _equal(first: Number, second: Number) -> bool:
    if isinstance(first, Fraction) and isinstance(second, Fraction):
        return first == second
    first, second = real(first), real(second)
    if REAL.isinf(first) or REAL.isinf(second):
        return bool(first == second)
    # Relative, so that tiny numbers differ; but sin(π) must still be 0.
    size = max(abs(first), abs(second)) if first and second else REAL.mpf(10) ** -15
    return bool(abs(first - second) <= _TOLERANCE * size)


@lru_cache(maxsize=1 << 16)
def _values(text: str) -> tuple[Number, ...]:
    """As `evaluate`, by whichever path can; empty for what has no value."""
    is_balanced = all(text.count(a) == text.count(b) for a, b in ("()", "{}"))
    if not text or ":" in text or _WORD.search(text) or not is_balanced:
        return ()
    if FAST_PATH:
        try:
            return evaluate(text)
        except NoValue:
            return ()
        except Ambiguous:
            pass
        except Unsupported:
            if not _FOR_ALGEBRA.search(text):
                return ()
    found = ask_algebra("values", text) or []
    return tuple(Fraction(parts[0]) if len(parts) == 1 else REAL.mpc(*parts) for parts in found)
