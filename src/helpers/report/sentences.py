"""Counts, lists and numbers as a person would write them."""

from collections.abc import Iterable

from helpers.report import number_forms as form

_SMALL = ["no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine"]


def spelt(count: int) -> str:
    return _SMALL[count] if count < len(_SMALL) else f"{count:,}"


def counted(count: int, noun: str) -> str:
    """As in "one model", "two models" and "12 models"."""
    return f"{spelt(count)} {noun}{'s' * (count != 1)}"


def share_of(some: int, total: int, noun: str) -> str:
    """As in "both models", "all 12 models", "two of five models" and "none of 12 models"."""
    if total == 1:
        return f"the one {noun}" if some else f"no {noun}"
    if total == 2:
        return [f"neither {noun}", f"one of two {noun}s", f"both {noun}s"][some]
    if some == total:
        return f"all {counted(total, noun)}"
    part = "none" if not some else spelt(some) if total < len(_SMALL) else f"{some:,}"
    return f"{part} of {counted(total, noun)}"


def first_of(some: int, total: int, things: str = "runs", verb: str = "drawn") -> str:
    """The end of a caption, where a figure or table leaves some out."""
    return f" The first {some} of {total} {things} are {verb}." if some < total else ""


def listed(names: Iterable[str], most: int = 3) -> str:
    """As in "A, B and C", or "A, B and four others" beyond `most`."""
    words = [*dict.fromkeys(names)]
    if len(words) > most:
        words[most - 1 :] = [counted(len(words) - most + 1, "other")]
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def span(values: Iterable[float], unit: str = "%") -> str:
    """From the least to the greatest. A share is in "%", "points" or "signed points"."""
    ordered = sorted(values)
    show = form.points if unit.startswith("signed") else form.percent
    ends = [show(end) if unit else form.number(end, ".2f") for end in (ordered[0], ordered[-1])]
    return " to ".join(dict.fromkeys(ends)) + (" points" if "points" in unit else unit)
