"""Items as well-known benchmarks publish them, put into the columns of a plain items file."""

import random
import re
from collections.abc import Sequence
from itertools import compress

from helpers.benchmarks.files.columns import plain_name
from helpers.benchmarks.files.option_columns import Letters
from helpers.benchmarks.files.remarks import listing, setting
from helpers.benchmarks.files.rows import Row, Source, brief, folded, number, tidy
from helpers.records import LETTERS

Posed = tuple[tuple[str, ...], str]  # options and key

_WRONG = re.compile(r"((incorrect|wrong|false)_?(answer|option|choice)|distractor)(s|_?\d+)")
SHUFFLED = "The right answer and the wrong ones are options, in an order drawn from `seed`."


def wrong_answer_columns(names: Sequence[str]) -> list[str]:
    return sorted(filter(_WRONG.fullmatch, names))


def unnest(row: Row, as_inference: bool) -> None:
    """ARC keeps the options inside the question, TruthfulQA and BIG-bench inside the key."""
    values = row.values
    if isinstance(asked := values.get("question"), dict) and "stem" in asked:
        values |= {"question": asked["stem"], "options": asked.get("choices")}
    if isinstance(key := values.get("answer"), dict):
        options, marks = key.get("choices", list(key)), key.get("labels", list(key.values()))
        if len(marks) > 1 and all(mark in (0, 1) for mark in marks):
            right = "/".join(compress(LETTERS, marks))
            values |= {"options": options, "answer": right and Letters(right)}
    if isinstance(values.get("options"), str):
        values["options"] = row.structure("options")
    if as_inference and not values.get("options"):
        for ours, name in [("context", "Premise"), ("question", "Hypothesis")]:
            values[ours] = row.prose(ours) and f"{name}: {row.prose(ours)}"


def is_inference(source: Source) -> bool:
    asked, key = (plain_name(source.heading(name)) for name in ("question", "answer"))
    return asked == "hypothesis" or (asked, key) == ("sentence2", "gold_label")


def has_no_label(row: Row) -> bool:
    """SNLI marks the pairs on which its annotators did not agree, and test splits hide keys."""
    is_marked = str(row.values.get("answer")) in ("-1", "-")
    return is_marked and ("answer" in row.source.classes or is_inference(row.source))


def inference_labels(rows: Sequence[Row]) -> list[str]:
    """A premise and a hypothesis ask nothing until the labels are offered."""
    if not is_inference(rows[0].source) or rows[0].values.get("options"):
        return []
    labels = sorted({folded(row.text("answer")) for row in rows})
    if {*labels} <= {*(usual := ["entailment", "neutral", "contradiction"])}:
        return usual
    if {*labels} <= {"0", "1", "2", "-1"} and "answer" not in rows[0].source.classes:
        raise rows[0].problem(
            "the keys are numbers, and the file does not name their classes. Name them from 0, as "
            f"with {setting('labels', *usual)}."
        )
    return labels if 2 <= len(labels) <= 4 and all(len(label) > 2 for label in labels) else []


def with_wrong_answers(row: Row, columns: Sequence[str], seed: int) -> Posed | None:
    """GPQA's and SciQ's options. The order depends on the item alone, not on its place."""
    listed = [row.values.get(column) for column in columns]
    if columns[0].endswith("s"):
        listed = cell if isinstance(cell := row.structure(columns[0]), list) else []
    wrong = [text for cell in listed if (text := tidy(row.as_text(cell, "options")))]
    if not wrong or len(wrong) >= len(LETTERS) or not (right := row.text("answer")):
        return None
    options = [right, *wrong]
    random.Random(f"{seed} {row.text('question')} {right}").shuffle(options)
    return tuple(options), Letters(LETTERS[options.index(right)])


def with_classes(row: Row, options: tuple[str, ...], classes: Sequence[str]) -> Posed:
    """A key that counts classes from 0. They are the options of an item that has none."""
    text, names = row.text("answer"), [folded(name) for name in classes]
    is_count = type(row.values["answer"]) is int and "answer" in row.source.classes
    at = names.index(folded(text)) if folded(text) in names and not is_count else number(text)
    if at is None or at not in range(len(classes)):
        raise row.problem(
            f'answer "{brief(text)}" is not one of the {len(classes)} classes, counting from 0 '
            f"({listing(classes)}). Correct it, or the list in {setting('labels')}."
        )
    name = classes[int(at)]
    if not options:
        fits = 2 <= len(classes) <= len(LETTERS) and not all(len(c) == 1 for c in classes)
        return (tuple(classes), Letters(LETTERS[int(at)])) if fits else ((), name)
    if sorted(classes) == sorted(options) and len(name) > 1:
        return options, Letters(LETTERS[options.index(name)])
    return options, Letters(LETTERS[int(at)]) if at < len(options) else name
