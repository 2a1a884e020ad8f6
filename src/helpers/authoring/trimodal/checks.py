"""What rules can tell about a model's work. Each check gives the fault in words, or ""."""

import re
from decimal import Decimal
from json import JSONDecoder

from helpers.media.speech import is_chinese
from helpers.media.spoken_numbers import numbers_in
from helpers.records import Item

PARTS = ("descriptive", "supplementary", "question")
_VERDICT = re.compile(
    r"\W*(?:(?:answer|答案)\W*)?(?:(yes\b(?! or no|/no)|true\b|1\b(?!\.\d)|是(?!否))"
    r"|(no\b|false\b|0\b(?!\.\d)|否|不(?!确定|知道)))",
    re.IGNORECASE,
)
# A backslash that opens LaTeX. Left single, \frac would be read as a form feed and "rac".
_LATEX = re.compile(r'\\(?:(["\\/]|u[\dA-Fa-f]{4}|[bfrt](?![a-z])|n(?!(?:eq?|ot|u|abla)\b)))?')


def read_yes_or_no(reply: str) -> bool | None:
    """None for a reply that opens with neither."""
    found = _VERDICT.match(reply)
    return bool(found[1]) if found else None


def read_parts(reply: str) -> tuple[str, ...] | None:
    """The three parts of a split, or None if the reply has no question."""
    text = _LATEX.sub(lambda found: found[0] if found[1] else "\\\\", reply.partition("{")[2])
    try:
        content, _ = JSONDecoder(strict=False).raw_decode("{" + re.sub(r",\s*}", "}", text))
    except (ValueError, RecursionError):
        return None
    named = {str(key).lower().strip().split(" ")[0]: value for key, value in content.items()}
    parts = tuple(_text(named.get(part)) for part in PARTS)
    return parts if parts[-1] else None


def _text(value: object) -> str:
    if isinstance(value, list):
        return " ".join(filter(None, map(_text, value)))
    return "" if value is None or isinstance(value, dict) else str(value).strip()


def _in_digits(text: str) -> set[Decimal]:
    """Words such as "one" come and go in any rewording, and an exponent becomes "squared"."""
    return set(numbers_in(re.sub(r"[^\W\d]+|\^\{?[23]\b", " ", text)))


def _lacking(text: str, other: str) -> str:
    return ", ".join(map(str, sorted(_in_digits(text).difference(numbers_in(other)))))


def invented_numbers(text: str, source: str) -> str:
    return f"it brings in {new}" if (new := _lacking(text, source)) else ""


def changed_facts(text: str, source: str) -> str:
    """Whether a rewording lost or invented a number, or changed the language."""
    if is_chinese(text) != is_chinese(source):
        return "it changes the language"
    return (
        f"it loses {lost}" if (lost := _lacking(source, text)) else invented_numbers(text, source)
    )


def unspeakable(speech: str) -> str:
    if not re.search(r"\w", speech):
        return "there is nothing to say"
    markup = re.search(r"\\[a-zA-Z]+|[\^_{}]|\$[^$]*[=+][^$]*\$", speech)
    return f'"{markup[0]}" cannot be read aloud' if markup else ""


def answer_in_words(item: Item) -> str:
    if not item.options:
        return item.answer
    keys = item.answer.split("/")
    return " or ".join(" and ".join(map(item.option, key.split("+"))) for key in keys)


def gives_answer_away(speech: str, item: Item) -> str:
    """Whether the speech holds an answer that the problem's own text does not."""
    given = f"{item.context} {item.question}"
    if re.search(r"(?i)\b(answer|correct (option|choice)) is\b|答案", speech):
        return "it speaks of the answer"
    for answer in (
        map(item.option, re.split("[/+]", item.answer)) if item.options else [item.answer]
    ):
        said = not _lacking(answer, speech) and bool(_lacking(answer, given))
        if not _in_digits(answer) and len(answer) > 1:  # one letter only points at a picture
            edge = "" if is_chinese(answer) else r"\b"
            words = re.compile(edge + re.escape(answer.strip("$ .")) + edge, re.IGNORECASE)
            said = bool(words.search(speech) and not words.search(given))
        if said:
            return f'it says "{answer}", which is the answer'
    return ""
