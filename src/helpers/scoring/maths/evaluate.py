"""The fast path: school notation evaluated exactly, or to 60 digits, without computer algebra."""

import math
import re
import zlib
from fractions import Fraction
from typing import Any

import mpmath

REAL = mpmath.mp.clone()
REAL.dps = 60
POINTS = 3  # an expression with variables is known by its values at this many points

Number = Any  # a Fraction, or one of mpmath's real or complex numbers

_FIGURE = r"\\(?:angle|measuredangle|triangle|overline) ?(?:\{\w+\}|\w*)"  # a variable's name
_TOKEN = re.compile(
    r"\d+(?:\.\d+)?(?:[eE][-+]?\d{1,3}(?!\d))?|\.\d+|[a-zA-Z]_(?:\w|\{\w+\})"
    rf"|{_FIGURE}|\\[a-zA-Z]+|\S"
)
_FUNCTIONS = {
    f"\\{arc}{name}": getattr(REAL, arc[:1] + name)
    for name in ("sin", "cos", "tan", "cot", "sec", "csc")
    for arc in ("", "arc")
} | {"\\ln": REAL.ln}
_CONSTANTS = {"\\pi": +REAL.pi, "e": +REAL.e, "i": REAL.mpc(0, 1), "\\infty": REAL.inf}
_VARIABLE = re.compile(rf"[a-zA-Z].*|\\(?:alpha|beta|gamma|theta|phi|lambda)|{_FIGURE}")
_CLOSERS = {"(": ")", "{": "}", "[": "]", "|": "|"}
_MIXED = re.compile(r"(?<![\d.^_/}])(\d+)(?: ?\\frac ?\{(\d+)\} ?\{(\d+)\}| (\d+)/(\d+)(?![\d.]))")
_MOST_BITS = 100_000


class Unsupported(Exception):
    """Notation that is left to computer algebra."""


class Ambiguous(Unsupported):
    """Such as 1/2a, which the fast path must not read in a way of its own."""


class NoValue(Exception):
    """A division by zero, or a number too large to hold."""


def evaluate(text: str) -> tuple[Number, ...]:
    """One value for a constant, and one at each fixed point for an expression with variables."""
    tokens = _TOKEN.findall(_MIXED.sub(_mixed_number, text))
    try:
        first = _Evaluation(tokens, 0)
        values = [first.whole()]
        if first.has_variables:
            values += [_Evaluation(tokens, point).whole() for point in range(1, POINTS)]
    except (ZeroDivisionError, OverflowError, RecursionError, ValueError):
        raise NoValue from None
    return tuple(values)


def variable_at(name: str, point: int) -> Fraction:
    """Arbitrary but fixed, and negative at the last point, so that |x| is not x."""
    size = Fraction(zlib.crc32(f"{name} {point}".encode()) % 9973 + 5003, 7919)
    return -size if point == POINTS - 1 else size


def real(value: Number) -> Number:
    return REAL.mpf(value.numerator) / value.denominator if isinstance(value, Fraction) else value


def _mixed_number(found: re.Match[str]) -> str:
    whole, above, below = filter(None, found.groups())
    return f"({whole}+{above}/{below})" if int(above) < int(below) else found[0]


def _alike(first: Number, second: Number) -> tuple[Number, Number]:
    return (first, second) if type(first) is type(second) else (real(first), real(second))


def _power(base: Number, exponent: Number) -> Number:
    if abs(exponent) > _MOST_BITS or (
        not isinstance(base, Fraction) and abs(REAL.mag(base or 1) * real(exponent)) > _MOST_BITS
    ):
        raise NoValue
    if isinstance(base, Fraction) and isinstance(exponent, Fraction):
        if (
            max(base.numerator.bit_length(), base.denominator.bit_length()) * abs(exponent)
            > _MOST_BITS
        ):
            raise NoValue
        if exponent.denominator == 1:
            return base ** int(exponent)
        if base < 0 and exponent.denominator % 2:  # the real cube root
            return (-1) ** exponent.numerator * REAL.power(real(-base), real(exponent))
    return REAL.power(real(base), real(exponent))


def _binomial(among: Number, chosen: Number) -> Fraction:
    if not all(isinstance(n, Fraction) and n.denominator == 1 and n >= 0 for n in (among, chosen)):
        raise Unsupported
    if min(chosen, among - chosen) * int(among).bit_length() > _MOST_BITS:
        raise NoValue
    return Fraction(math.comb(int(among), int(chosen)))


class _Evaluation:
    """Recursive descent: a sum of products of powers of atoms."""

    def __init__(self, tokens: list[str], point: int) -> None:
        self._tokens = ["", *reversed(tokens)]
        self._point = point
        self.has_variables = False

    def whole(self) -> Number:
        value = self._sum()
        self._expect("")
        return value

    def _take(self, *wanted: str) -> str:
        return self._tokens.pop() if self._tokens[-1] in wanted else ""

    def _expect(self, token: str) -> None:
        if self._tokens[-1] != token:
            raise Unsupported
        if token:
            self._tokens.pop()

    def _sum(self) -> Number:
        value = self._product()
        while sign := self._take("+", "-"):
            value, other = _alike(value, self._product())
            value = value + other if sign == "+" else value - other
        return value

    def _product(self) -> Number:
        value, operator = self._signed(), ""
        while True:
            was_division = operator == "/"
            if not (operator := self._take("*", "/")) and not self._factor_follows():
                return value
            if was_division and not operator:
                raise Ambiguous
            value, other = _alike(value, self._signed())
            value = value / other if operator == "/" else value * other

    def _factor_follows(self) -> bool:
        if (following := self._tokens[-1][:1]) == "|":  # it opens if the rest are in pairs
            return self._tokens.count("|") % 2 == 0
        return following.isalpha() or following in ("\\", "(", "{", "[")

    def _signed(self) -> Number:
        if sign := self._take("+", "-"):
            return self._signed() if sign == "+" else -self._signed()
        value = self._atom()
        if self._take("!"):
            if not isinstance(value, Fraction) or value.denominator > 1 or self._tokens[-1] == "!":
                raise Unsupported
            if value > 5000:
                raise NoValue
            value = Fraction(math.factorial(int(value)))
        return _power(value, self._signed()) if self._take("^") else value

    def _argument(self) -> Number:
        """What a command takes: a group, or a single digit as in \\frac25."""
        if self._tokens[-1].isdigit() and len(digits := self._tokens[-1]) > 1:
            self._tokens[-1:] = [digits[1:], digits[0]]
        return self._atom()

    def _atom(self) -> Number:
        if not self._tokens[-1]:
            raise Unsupported
        token = self._tokens.pop()
        if token[-1].isdigit() and token[0] in "0123456789.":
            return Fraction(token)
        if token in _CLOSERS:
            value = self._sum()
            self._expect(_CLOSERS[token])
            return abs(value) if token == "|" else value
        if token == "\\binom":
            return _binomial(self._argument(), self._argument())
        if token == "\\frac":
            above, below = _alike(self._argument(), self._argument())
            return above / below
        if token == "\\sqrt":
            degree = self._atom() if self._tokens[-1] == "[" else Fraction(2)
            return _power(self._atom(), 1 / degree)
        if token in _FUNCTIONS:
            return self._function(token)
        if token in _CONSTANTS:
            return _CONSTANTS[token]
        if _VARIABLE.fullmatch(token):
            self.has_variables = True
            return variable_at(re.sub(r"[\\{} ]", "", token).lower(), self._point)
        raise Unsupported

    def _function(self, name: str) -> Number:
        """Without brackets, it takes the factors up to the next function: \\sin^2 2x \\cos x."""
        power = self._argument() if self._take("^") else Fraction(1)
        if power == -1 and (inverse := f"\\arc{name[1:]}") in _FUNCTIONS:
            name, power = inverse, Fraction(1)
        is_bare = self._tokens[-1] not in ("(", "{")
        angle = real(self._signed() if is_bare else self._atom())
        while is_bare and self._factor_follows() and self._tokens[-1] not in _FUNCTIONS:
            angle *= real(self._signed())
        if is_bare and self._tokens[-1] in ("*", "/"):
            raise Ambiguous
        if abs(angle) > _MOST_BITS:
            raise NoValue
        return _power(_FUNCTIONS[name](angle), power)
