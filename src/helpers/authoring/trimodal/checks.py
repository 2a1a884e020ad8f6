"""What rules can tell about a model's work. Each check gives the fault in words, or ""."""

import re
from decimal import Decimal

import json_repair

from helpers.media.speech import is_chinese
from helpers.media.spoken_numbers import numbers_in
from helpers.records import Item

PARTS = ("descriptive", "supplementary", "question")
_VERDICT = re.compile(
    r"\W*(?:(?:answer|答案)\W*)?(?:(yes\b(?! or no|/no)|true\b|1\b(?!\.\d)|是(?!否))"
    r"|(no\b|false\b|0\b(?!\.\d)|否|不(?!确定|知道)))",
    re.IGNORECASE,
)


def read_yes_or_no(reply: str) -> bool | None:
    """None for a reply that opens with neither."""
    found = _VERDICT.match(reply)
    return bool(found[1]) if found else None


def read_parts(reply: str) -> tuple[str, ...] | None:
    """The three parts of a split, or None if the reply has no question."""
    if "{" not in reply:
        return None
    try:
        content = json_repair.loads(reply[reply.index("{") :])
    except (ValueError, RecursionError):
        return None
    if not isinstance(content, dict):
        return None
    named = {str(key).lower().strip().split(" ")[0]: value for key, value in content.items()}
    parts = tuple(_text(named.get(part)) for part in PARTS)
    return parts if parts[-1] else None


def _text(value: object) -> str:
    if isinstance(value, list):
        return " ".join(filter(None, map(_text, value)))
    if value is None or isinstance(value, dict):
        return ""
    # LaTeX with single backslashes is valid JSON: \frac arrives as a form feed and "rac".
    escapes = {"\f": r"\f", "\b": r"\b", "\t": r"\t", "\r": r"\r"}
    text = re.sub(r"[\f\b\t\r](?=[a-z])", lambda found: escapes[found[0]], str(value))
    return re.sub(r"\n(?=(?:eq?|ot|u|abla)\b)", r"\\n", text).strip()


def _numbers(text: str) -> set[Decimal]:
    return set(numbers_in(text))


def _in_digits(text: str) -> set[Decimal]:
    """Words such as "one" come and go in any rewording, and an exponent becomes "squared"."""
    return _numbers(re.sub(r"[^\W\d]+|\^\{?[23]\b", " ", text))


def _named(numbers: set[Decimal]) -> str:
    return ", ".join(map(str, sorted(numbers)))


def invented_numbers(text: str, source: str) -> str:
    new = _in_digits(text) - _numbers(source)
    return f"it brings in {_named(new)}" if new else ""


def changed_facts(text: str, source: str) -> str:
    """Whether a rewording lost or invented a number, or changed the language."""
    if is_chinese(text) != is_chinese(source):
        return "it changes the language"
    lost = _in_digits(source) - _numbers(text)
    return f"it loses {_named(lost)}" if lost else invented_numbers(text, source)


def unspeakable(speech: str) -> str:
    if not re.search(r"\w", speech):
        return "there is nothing to say"
    markup = re.search(r"\\[a-zA-Z]+|[\^_{}]|\$[^$]*[=+][^$]*\$", speech)
    return f'"{markup[0]}" cannot be read aloud' if markup else ""


def answer_in_words(item: Item) -> str:
    return " or ".join(map(item.option, item.answer.split("/"))) if item.options else item.answer


def gives_answer_away(speech: str, item: Item) -> str:
    """Whether the speech holds an answer that the problem's own text does not."""
    given = f"{item.context} {item.question}"
    if re.search(r"(?i)\b(answer|correct (option|choice)) is\b|答案", speech):
        return "it speaks of the answer"
    for answer in map(item.option, item.answer.split("/")) if item.options else [item.answer]:
        values = _in_digits(answer)
        said = values <= _numbers(speech) and not values <= _numbers(given)
        if not values and len(answer) > 1:  # one letter only points at a picture
            edge = "" if is_chinese(answer) else r"\b"
            words = re.compile(edge + re.escape(answer.strip("$ .")) + edge, re.IGNORECASE)
            said = bool(words.search(speech) and not words.search(given))
        if said:
            return f'it says "{answer}", which is the answer'
    return ""
