"""Text from items and replies as HTML: formulas become MathML, and all else stays text.

Browsers draw MathML themselves, so a page needs no script and no network.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from html import escape, unescape
from xml.etree.ElementTree import Element

from latex2mathml.converter import convert_to_element

LONGEST_FORMULA = 2000
MOST_FORMULAS = 600  # in one text; of more than that, the last are drawn

_UP_TO = f"{{1,{LONGEST_FORMULA}}}"
_FORMULA = re.compile(
    rf"""
      \\[\\$]  # an escaped backslash or dollar opens nothing
    | \$\$ (?P<block> [^$]{_UP_TO} ) \$\$
    | \\\[ (?P<bracket> (?: [^\\] | \\[^\[\]] ){_UP_TO}+ ) \\\]
    | \\\( (?P<round> (?: [^\\] | \\[^()] ){_UP_TO}+ ) \\\)
    # Prices are not formulas: "$5 and $10", "$5-$10", "5$ or 6$".
    | (?<!\d) \$ (?P<tight> (?!\s) (?: [^$\\\n] | \\. ){_UP_TO}+ ) (?<!\s) \$ (?!\d)
    | \$ (?P<loose> (?= [ \\] | \S*[\\^_] ) (?= [^$\n]{{0,80}} [\\^_=] ) [^$\n]{_UP_TO}+ ) \$ (?!\d)
    | (?P<boxed> \\boxed \{{ (?: [^{{}}] | \{{ (?: [^{{}}] | \{{ [^{{}}]{{0,200}}+ \}} ){{0,200}}+ \}} ){{1,200}}+ \}} )
    """,  # noqa: E501
    re.VERBOSE,
)
_MACRO = re.compile(r"\\(def|let|(re)?new(command|environment)|DeclareMathOperator)(?![a-zA-Z])")
# The converter copies links, styles and sizes from the source. Only these get through.
_TAGS = {
    "mi", "mn", "mo", "mtext", "mspace", "mrow", "mstyle", "mfrac", "msqrt", "mroot", "menclose",
    "msub", "msup", "msubsup", "munder", "mover", "munderover", "mtable", "mtr", "mtd",
}  # fmt: skip
_ATTRIBUTES = {
    "accent", "columnalign", "displaystyle", "fence", "form", "linethickness", "mathvariant",
    "movablelimits", "notation", "stretchy", "width",
}  # fmt: skip
_PLAIN_VALUE = re.compile(r"[a-z -]+|0|[0-2](\.\d+)?em")


def rich_text(text: str, *, mark: tuple[int, int] = (0, 0), formulas: int = MOST_FORMULAS) -> str:
    """`mark` is a span of `text` to highlight. A formula that it touches is highlighted whole."""
    start, end = mark
    pieces = []
    for first, last, drawn in _pieces(text, formulas):
        low, high = max(first, start), min(last, end)
        if low >= high:
            pieces.append(drawn or escape(text[first:last]))
        elif drawn:
            pieces.append(f"<mark>{drawn}</mark>")
        else:
            before, inside, after = map(escape, (text[first:low], text[low:high], text[high:last]))
            pieces.append(f"{before}<mark>{inside}</mark>{after}")
    return "".join(pieces)


def _pieces(text: str, formulas: int) -> Iterator[tuple[int, int, str]]:
    """Spans that cover the text, each with its MathML, or "" where it is to stay text."""
    found = [match for match in _FORMULA.finditer(text) if match.lastgroup] if formulas else []
    done = 0
    for match in found[-formulas:]:
        kind = match.lastgroup or ""
        if drawn := _draw(match[kind], block=kind in ("block", "bracket")):
            yield done, match.start(), ""
            yield match.start(), match.end(), drawn
            done = match.end()
    yield done, len(text), ""


@lru_cache(20_000)
def _draw(latex: str, *, block: bool) -> str:
    if _MACRO.search(latex) or re.search(r"(?<!\\)%", latex):  # may not end; would drop the rest
        return ""
    try:
        body = "".join(map(_serialise, convert_to_element(latex)))
    except Exception:  # the converter's errors share no base class; the source is shown instead
        return ""
    return f'<math displaystyle="{str(block).lower()}" title="{escape(latex)}">{body}</math>'


def _serialise(element: Element) -> str:
    tag = element.tag if element.tag in _TAGS else "mrow"
    attributes = "".join(
        f' {name}="{value}"'
        for name, value in element.attrib.items()
        if name in _ATTRIBUTES and _PLAIN_VALUE.fullmatch(value)
    )
    text = escape(unescape(element.text)) if element.text else ""
    return f"<{tag}{attributes}>{text}{''.join(map(_serialise, element))}</{tag}>"
