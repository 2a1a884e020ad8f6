"""Separating a value from its unit, and converting between units."""

import re
from fractions import Fraction
from functools import cache, lru_cache
from typing import Any

_SYMBOLS = "mm|cm|dm|km|mg|kg|ml|mL|cl|dl|ft|in|yd|mi|lb|oz|hr|ms|ha|Hz|Pa|kJ|kW|kN|sq|cu|am|pm"
_LETTERS = "mgshlLNJWVK"  # a unit only after a plain number: elsewhere these are variables
SCALE = "(?:dozen|hundred|thousand|million|billion)s?"
MEASURE = (  # the units that a sentence or a key is expected to name
    r"(?:(?:square|cubic|sq\.?) ?)?(?:(?:(?:kilo|centi|milli|deci)?(?:met(?:er|re)|lit(?:er|re)"
    r"|gram|second|watt|joule)|mile|yard|acre|hectare|pound|ounce|ton|tonne|gallon|quart|pint|cup"
    r"|minute|hour|day|week|month|year|dollar|cent|euro|degree|radian|newton|volt|amp|ohm|calorie"
    r"|unit|lb|hr|min|sec)s?|inch(?:es)?|f(?:oo|ee)t|per ?cent|mph|kph|[mcdk]m|[mk]g|m[lL]|ft|yd"
    r"|oz|k?Hz|k?Pa|k[JWN]|[mgshLNJWVK])"
)
_CHINESE = {
    "平方": "square ", "立方": "cubic ", "毫米": "mm", "厘米": "cm", "分米": "dm", "千米": "km",
    "公里": "km", "米": "m", "千克": "kg", "公斤": "kg", "克": "g", "吨": "tonne", "毫升": "ml",
    "升": "l", "小时": "hour", "分钟": "minute", "秒": "s", "度": "°",
}  # fmt: skip
_ALIASES = {
    "%": "percent",
    "°": "degree",
    "°C": "degC",
    "°F": "degF",
    "per cent": "percent",
    "hrs": "hour",
    "mins": "minute",
    "kph": "km/hour",
}
_UNIT = re.compile(
    rf"(?<=[\d}})\]!i]) ?(?P<unit>(?:%|°[CF]?"
    rf"|(?<![a-zA-Z\\])(?:[a-zA-Z]{{3,}}|o'clock|{_SYMBOLS})(?![a-zA-Z])|[\u0400-\u1fff\u3040-\ud7ff])"
    r"(?:[a-zA-Z\xc0-\u024f\u0400-\u1fff\u3040-\ud7ff ./'-]|\^ ?\{? ?-?[123] ?\}?)*)$"
)
_LETTER_UNIT = re.compile(
    rf"(?:-?[\d.]+(?: ?(?:\\times|\*) ?10\^\{{?-?\d+\}}?)?|\\frac\{{\d+\}}\{{\d+\}}|\d+/\d+"
    rf"|[\d.]* ?(?:\\pi|\\sqrt\{{\d+\}}))(?P<unit> ?[{_LETTERS}](?: ?\^ ?\{{? ?[23] ?\}}?"
    rf"| ?/ ?[a-z]+(?:\^\{{?2\}}?)?)?)"
)
# Words after a number that change it, and so are no label to be dropped.
_ALTERS = re.compile(
    r"\b(?:half|halves|thirds?|quarters?|fourths?|fifths?|tenths?|plus|minus|or|squared|cubed"
    r"|root|factorial|not|below)\b"
)


@lru_cache(maxsize=1 << 16)
def split_unit(text: str) -> tuple[str, str]:
    """The value, and the unit or label ("cm^2", "apples") that follows it."""
    found = _LETTER_UNIT.fullmatch(text) or _UNIT.search(text)
    if not found:
        return text, ""
    unit = found["unit"].strip(" .")
    altering = _ALTERS.search(unit)
    if (altering and (altering.start() == 0 or altering[0] not in ("squared", "cubed"))) or (
        re.fullmatch(r"[a-z]{3}", unit)
        and text[found.start("unit") - 1] != " "
        and unit in ("abc", "xyz")
    ):
        return text, ""
    return text[: found.start("unit")].strip(), _spelt_for_pint(unit)


def _spelt_for_pint(unit: str) -> str:
    for word, symbol in _CHINESE.items():
        unit = unit.replace(word, symbol)
    unit = re.sub(r" ?\^ ?\{? ?(-?\d) ?\}?", r"**\1", unit)
    unit = re.sub(r"^(?:square|sq\.?) ?([a-z]+)", r"\1**2", unit)
    unit = re.sub(r"^(?:cubic|cu\.? ) ?([a-z]+)", r"\1**3", unit)
    unit = re.sub(r"^(?:degrees?|deg)$", "°", unit)
    return _ALIASES.get(unit, unit)


@lru_cache(maxsize=1024)
def conversion(source: str, target: str) -> tuple[Fraction, Fraction] | None:
    """The factor and offset from one unit to the other; None if they measure different things.

    A label that is no unit, such as "apples", converts to anything unchanged.
    """
    first, second = _known(source), _known(target)
    if first is None or second is None:
        return Fraction(1), Fraction(0)
    try:
        zero, one = (
            Fraction(_registry().Quantity(Fraction(n), first).to(second).magnitude) for n in (0, 1)
        )
    except TypeError:  # pint's DimensionalityError
        return None
    return one - zero, zero


def _known(unit: str) -> Any:
    """The longest opening of `unit` that pint knows: "cm" of "cm long"."""
    words, registry = unit.split()[:4], _registry()
    openings = [" ".join(words[:count]) for count in range(len(words), 0, -1)]
    # In "130 Cm" the capital is a slip.
    for opening in openings:
        try:
            return registry.parse_units(
                opening.lower() if opening.lower() in _SYMBOLS.split("|") else opening
            )
        except Exception:  # pint's parser raises many kinds on what is not a unit
            continue
    return None


@cache
def _registry() -> Any:
    import pint  # slow to load, and needed only when two units differ

    return pint.UnitRegistry(non_int_type=Fraction)
