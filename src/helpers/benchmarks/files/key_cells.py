"""What a key cell can hold besides the key: a worked solution, or several right forms."""

import re
from typing import Any

from helpers.benchmarks.files.rows import folded, number
from helpers.records import LETTERS, Item

NO_KEY = "(no key)"

_FUNCTIONS = r"\b(?:sqrt|sin|cos|tan|log|ln|exp|pi)\b"
_QUANTITY = r"[-−+$€£¥]?\d[\d.,/]* ?(?:%|°\w?|(?:[kcm]?[mgl]|s|h|min)(?:\^?[23²³]|/[sh])?|degrees)"
_THOUSANDS = re.compile(r"\s*[-−+]?[1-9]\d{0,2}(,\d{3})+(\.\d+)?\s*")
_CLOSING = re.compile(
    r"(?:####|\nA:|(?:\n|[.!] (?:So,? |Therefore, )?)(?:The )?(?:final )?answer(?: is:?|:))"
    r"[ \t]*(\S[^\n]{0,80}?)\.?\s*\Z",
    re.IGNORECASE,
)
BOX = re.compile(r"\\(?:boxed|fbox|framebox)\s*(?:\{|([^\s${][^$]*))")
COULD_BE_VALUE = re.compile(  # 12 apples, 9 (apples), p - q
    r"[-−$€£¥]?\d[\d.,/ ]*(?: \(?[^\W\d][\w/^.-]*\)?){1,3}|-?[a-z]{1,2}(?: [-*/] [a-z]{1,2})+"
)


def final_answer(solution: str) -> str:
    """The key in which a worked solution ends, as those of GSM8K and MATH do; else nothing."""
    boxes = list(BOX.finditer(solution))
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
        parts = [cell[name] for name in ("value", "text", "answer", "aliases") if name in cell]
        return [form for part in parts for form in listed_forms(part) or [part]] or None
    if not isinstance(cell, list | tuple):
        return None
    return [form for one in cell for form in (type(one) is dict and listed_forms(one)) or [one]]


def several_labels(key: str, question: str) -> str:
    """ "A+C" of the key "AC" or "A, C", where the question holds options with those labels."""
    if not re.fullmatch(r"[A-J](,? ?[A-J])+", key) or key in question:
        return ""
    letters = re.findall("[A-J]", key)
    labels = re.findall(r"(?m)(?:\(|^)([A-J])[.)]", question)
    return "+".join(letters) if letters == sorted({*letters} & {*labels}) else ""


def looks_like_maths(answer: str) -> bool:
    """ "1/2", "2x + 1" and "5 cm" do; "catch 22", "3 blind mice" and "up/down" do not."""
    if answer.isascii() and answer.isdecimal():
        return True
    if re.search(r"\\[A-Za-z{]", answer) or re.fullmatch(_QUANTITY, answer):
        return True
    has_words = re.search(r"[A-Za-z]{3}|[^\W\dA-Za-z_α-ω²³½¼¾]", re.sub(_FUNCTIONS, "", answer))
    return not has_words and bool(re.search(rf"[\d=^+π√∞½¼¾]|{_FUNCTIONS}", answer))


def amount(text: str) -> float | None:
    """The number that a key or an option is. In 1,000 the comma separates thousands."""
    return number(text.replace(",", "") if "," in text and _THOUSANDS.fullmatch(text) else text)


def one_value(forms: list[str]) -> bool:
    """Whether these are one number, written and rounded in several ways."""
    values = []
    for form in forms:
        above, _, below = form.partition("/")
        if (value := amount(above)) is None or not (divisor := amount(below or "1")):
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
            text = item.options[at]
            keys |= {letter, text, f"{letter}. {text}", str(at), str(at + 1)}
        keys |= {item.answer.replace("+", joint) for joint in ("", ",", ", ")}
    texts = [str(form) for form in listed_forms(cell) or [cell]]
    return not {*map(_bare, keys)}.isdisjoint(_bare(final_answer(t) or t) for t in texts)


def by_value(text: str) -> object:
    """What 1, 1.0 and 1,0 have in common."""
    return text if (value := amount(text)) is None else value


def _bare(text: str) -> object:
    return by_value(folded(text).strip("()[]'\""))
