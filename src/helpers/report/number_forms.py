"""One way to print each sort of number, in tables, figures and running text alike."""

import math

MISSING = "–"


def number(value: float, pattern: str) -> str:
    """With a true minus sign, and none before a zero."""
    return MISSING if math.isnan(value) else format(value, f"z{pattern}").replace("-", "−")


def percent(share: float | str) -> str:
    """Without its sign: "76.5". Text stays as it is."""
    return share if isinstance(share, str) else number(100 * share, ".1f")


def points(difference: float) -> str:
    text = percent(difference)
    return text if text[0] in "−–" or text == "0.0" else f"+{text}"


def interval(low: float, high: float) -> str:
    return "" if math.isnan(low) else f"[{percent(low)}, {percent(high)}]"


def p_value(p: float) -> str:
    return "<0.001" if p < 0.001 else number(p, ".3f")


def count(value: float) -> str:
    return number(value, ",.0f")


def counts(least: float, most: float) -> str:
    return count(least) if least == most else f"{count(least)} to {count(most)}"
