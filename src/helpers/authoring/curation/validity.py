"""Flaws that can be seen in an item without solving it."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from helpers.records import LETTERS, Item

# An error means that the item cannot be scored fairly. A warning is worth a look.
CHECKS = {
    "key not an option": ("error", "the key names no option"),
    "key repeated": ("error", "a wrong option has the same text as the right one"),
    "every option right": ("error", "no answer could be wrong"),
    "empty option": ("error", "an option has no text"),
    "answer stated": ("error", 'the text ends in a line such as "Answer: B"'),
    "option repeated": ("warning", "two wrong options have the same text"),
    "options run together": ("warning", "an option holds the label of the next one"),
    "option names others": ("warning", 'an option such as "all of the above" cannot be moved'),
    "answer in question": ("warning", "an open answer stands in the question or its context"),
    "figure missing": ("warning", "the text points to a figure, and there is no image or caption"),
    "garbled text": ("warning", "control characters, or text read in the wrong encoding"),
    "leftover HTML": ("warning", "tags or entities from a web page"),
    "unclosed LaTeX": ("warning", "a formula's braces do not match"),
    "wrong language": ("warning", "the script does not fit the item's language"),
}
_HAN = r"[\x{4e00}-\x{9fff}]"
_GARBLED = r"[\x00-\x08\x0b\x0e-\x1f\x{80}-\x{9f}\x{fffd}]|[ÃÂ][\x{a0}-\x{bf}]|â€|锟斤拷"
_HTML = r"</(?:p|div|span|b|i|td|li|sub|sup)>|<br ?/?>|&(?:nbsp|amp|quot|lt|gt|#\d+);"
_FIGURE = (
    r"(?i)\b(?:figure|diagram|picture|image) (?:below|above|shown)\b|<image ?\d*>"
    r"|如下?图|[下上]图所示"
    r"|\b(?:shown in the|the following) (?:figure|diagram|picture|image)\b"
)
_STATED = r"(?i)(?:\banswer(?: is)? ?:|答案[是为]?[:：]) ?\(?[A-J]\)?[.。]?\s*$"
_NAMES_OTHERS = (
    r"(?m)^(?i:(?:all|none|both|neither) of the above)|^(?:以上|上述).{0,3}[都均皆]"
    r"|^(?i:both|neither) \(?[A-E]\)? (?:and|nor) \(?[A-E]\)?\.?$"
)


def check_items(items: Sequence[Item]) -> pd.DataFrame:
    """One row for each flaw found: id, check, severity. `CHECKS` says what each check means."""
    found = sorted([*_in_text(items), *((at, c) for at, i in enumerate(items) for c in _flaws(i))])
    rows = [(items[at].id, check, CHECKS[check][0]) for at, check in found]
    return pd.DataFrame(rows, columns=["id", "check", "severity"], dtype="str")


def _in_text(items: Sequence[Item]) -> Iterator[tuple[int, str]]:
    """Patterns run over whole columns in Arrow, which is many times faster than a loop."""
    stems = pa.array([f"{i.context}\n{i.question}" for i in items], pa.large_string())
    options = pa.array(["\n".join(item.options) for item in items], pa.large_string())

    def matching(
        pattern: str, *columns: pa.Array, where: Callable[[Item], object] = bool
    ) -> set[int]:
        hits = (pc.indices_nonzero(pc.match_substring_regex(c, pattern)) for c in columns)
        return {at for column in hits for at in column.to_pylist() if where(items[at])}

    chinese, worded = matching(_HAN, stems, options), matching(r"[A-Za-z]{3} [A-Za-z]{2}", stems)
    languages = [item.groups.get("language", "").casefold() for item in items]
    # An answer that many items have, such as "yes", is a label that their questions may name.
    uses = Counter(item.answer for item in items)
    flagged = {
        "answer in question": {
            at for at, item in enumerate(items) if uses[item.answer] <= 2 and _gives_away(item)
        },
        "garbled text": matching(_GARBLED, stems, options),
        "leftover HTML": matching(_HTML, stems, options),
        "answer stated": matching(_STATED, stems, where=lambda item: item.options),
        "option names others": matching(_NAMES_OTHERS, options),
        "figure missing": matching(_FIGURE, stems, where=_lacks_figure),
        "unclosed LaTeX": matching(r"\\[A-Za-z]+\{", stems, options, where=_unclosed),
        "options run together": matching(r"[B-J][.)．、]", options, where=_run_together),
        "wrong language": {at for at in chinese if languages[at] in ("en", "english")}
        | {at for at in worded - chinese if languages[at] in ("zh", "chinese", "中文")},
    }
    return ((at, check) for check, places in flagged.items() for at in places)


def _flaws(item: Item) -> Iterator[str]:
    if not item.options:
        return
    # Case is kept: "Co" and "CO" are different options.
    texts = dict(zip(LETTERS, (" ".join(option.split()) for option in item.options), strict=False))
    keys = set(re.split("[/+]", item.answer))
    right = {texts[key] for key in keys if key in texts}
    wrong = [text for letter, text in texts.items() if letter not in keys and text]
    if not keys <= texts.keys():
        yield "key not an option"
    if keys >= texts.keys() and "+" not in item.answer:
        yield "every option right"
    if "" in texts.values():
        yield "empty option"
    if not right.isdisjoint(wrong):
        yield "key repeated"
    elif len(set(wrong)) < len(wrong):
        yield "option repeated"


def _lacks_figure(item: Item) -> bool:
    return not any(map(item.has, ("image", "caption", "image_missing")))


def _gives_away(item: Item) -> bool:
    if item.options or item.kind != "phrase":
        return False
    text = f"{item.context} {item.question}".casefold()
    forms = [form.strip().casefold() for form in item.answer.split("/")]
    found = (form for form in forms if len(form.encode()) > 3 and form in text)
    return any(re.search(rf"(?<![a-z]){re.escape(form)}(?![a-z])", text) for form in found)


def _unclosed(item: Item) -> bool:
    parts = (re.sub(r"\\[\\{}]", "", p) for p in [item.context + item.question, *item.options])
    return any(part.count("{") != part.count("}") for part in parts)


def _run_together(item: Item) -> bool:
    """The next letter as a label: "(C)", or "C." where a sentence has just ended."""
    return any(
        re.search(rf"\s\({after}\)\s*\w|[.。;；]\s*{after}[.．、]\s*\w", option)
        for after, option in zip(LETTERS[1:], item.options, strict=False)
    )
