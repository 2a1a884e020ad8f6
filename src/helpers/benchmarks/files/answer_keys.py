"""What a key cell can hold besides the key: a worked solution, or several right forms."""

import re
from typing import Any

from helpers.benchmarks.files.rows import folded, number
from helpers.records import LETTERS, Item

NO_KEY = "(no key)"

_FUNCTIONS = r"\b(?:sqrt|sin|cos|tan|log|ln|exp|pi)\b"
_QUANTITY = r"[-−+$€£¥]?\d[\d.,/]* ?(?:%|°\w?|(?:[kcm]?[mgl]|s|h|min)(?:\^?[23²³]|/[sh])?|degrees)"
_CLOSING = re.compile(
    r"(?:####|\n(?:A:|(?:The )?(?:final )?answer(?: is:?|:)))[ \t]*(\S[^\n]{0,80}?)\.?\s*\Z", re.I
)
COUNTED = re.compile(r"[-−$€£¥]?\d[\d.,/ ]*(?: [^\W\d][\w/^.-]*){1,3}")  # 12 apples


def final_answer(solution: str) -> str:
    """The key in which a worked solution ends, as those of GSM8K and MATH do; else nothing."""
    boxes = list(re.finditer(r"\\(?:boxed|fbox)\s*(?:\{|([^\s${][^$]*))", solution))
    if (closing := _CLOSING.search(solution)) and not (boxes and boxes[-1].end() > closing.start()):
        return closing[1]
    if not boxes:
        return ""
    depth, start = 1, boxes[-1].end()
    for brace in re.finditer(r"\\.|[{}]", "" if boxes[-1][1] else solution[start:]):
        if not (depth := depth + {"{": 1, "}": -1}.get(brace[0], 0)):
            return solution[start : start + brace.start()].strip()
    return (boxes[-1][1] or "").strip()


def listed_forms(cell: Any) -> list[Any] | None:
    """The right answers in a list, or in the mappings of SQuAD, TriviaQA and DROP."""
    if isinstance(cell, dict):
        if isinstance(cell.get("spans"), list):  # all of them together are the answer
            return [", ".join(map(str, cell["spans"])) or cell.get("number")]
        if set(cell) <= set(LETTERS):
            return list(cell)
        parts = [cell[name] for name in ("value", "text", "aliases") if name in cell]
        return [form for part in parts for form in listed_forms(part) or [part]] or None
    return list(cell) if isinstance(cell, list | tuple) else None


def looks_like_maths(answer: str) -> bool:
    """ "1/2", "2x + 1" and "5 cm" do; "catch 22", "3 blind mice" and "up/down" do not."""
    if re.search(r"\\[A-Za-z{]", answer) or re.fullmatch(_QUANTITY, answer):
        return True
    has_words = re.search(r"[A-Za-z]{3}|[^\W\dA-Za-z_α-ω²³½¼¾]", re.sub(_FUNCTIONS, "", answer))
    return not has_words and bool(re.search(rf"[\d=^+π√∞½¼¾]|{_FUNCTIONS}", answer))


def one_value(forms: list[str]) -> bool:
    """Whether these are one number, written and rounded in several ways."""
    values = []
    for form in forms:
        above, _, below = form.partition("/")
        if (value := number(above)) is None or not (divisor := number(below or "1")):
            return False
        values.append(value / divisor)
    return max(values) - min(values) <= 0.02 * abs(values[0]) and (
        len(set(values)) == 1 or any(value % 1 for value in values)
    )


def gives_key(cell: Any, item: Item) -> bool:
    """Whether a cell is just the item's key, in any of the ways in which files write keys."""
    keys = {item.answer, *item.answer.split("/"), *item.extras.get("other_keys", ())}
    if item.options:
        for letter in re.split("[/+]", item.answer):
            at = LETTERS.index(letter)
            keys |= {
                letter,
                item.options[at],
                f"{letter}. {item.options[at]}",
                f"{at}",
                f"{at + 1}",
            }
        keys |= {item.answer.replace("+", joint) for joint in ("", ",", ", ")}
    texts = [str(form) for form in listed_forms(cell) or [cell]]
    return not {*map(_bare, keys)}.isdisjoint(_bare(final_answer(t) or t) for t in texts)


def _bare(text: str) -> object:
    text = folded(text).strip("()[]'\"")
    return text if (value := number(text)) is None else value
