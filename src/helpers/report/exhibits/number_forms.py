"""One way to print each sort of number, in tables, figures and running text alike."""

import math


def percent(share: float) -> str:
    """Without its sign: "76.5"."""
    return "–" if math.isnan(share) else f"{100 * share:z.1f}".replace("-", "−")


def points(difference: float) -> str:
    text = percent(difference)
    return text if text[0] in "−–" or text == "0.0" else f"+{text}"


def interval(low: float, high: float) -> str:
    return "" if math.isnan(low) else f"[{percent(low)}, {percent(high)}]"


def p_value(p: float) -> str:
    return "–" if math.isnan(p) else "<0.001" if p < 0.001 else f"{p:.3f}"


def count(number: float) -> str:
    return f"{number:,.0f}"


def counts(least: float, most: float) -> str:
    return count(least) if least == most else f"{count(least)} to {count(most)}"
