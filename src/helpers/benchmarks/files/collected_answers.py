"""The answers that the annotation page stores in data/labels/humans/BENCHMARK/."""

import hashlib
import json
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from helpers.benchmarks.files.rows import Row, Source
from helpers.records import LETTERS, Benchmark, HumanAnswer, Item
from helpers.workspace import Workspace, declare_input

NO_ANSWER = "?"  # scored as not correct: leaving hard items out would flatter people
_ONLY_LETTERS = re.compile(r"[A-Z](?:[ ,+]+[A-Z])*")


def person_key(name: str) -> str:
    """Names that differ in case or spacing are one person's."""
    return " ".join(unicodedata.normalize("NFC", name).casefold().split())


def can_be_answered(item: Item) -> bool:
    shown = (item.context, item.question, item.options, item.image, item.audio, item.transcript)
    return any(shown) and not item.extras.get("image_missing")


def as_shown(item: Item) -> dict[str, Any]:
    """What ties an answer to its item. The key is left out, so that correcting it rescores."""
    media = [part.key for part in (*item.images, item.audio) if part]
    content = json.dumps([item.context, item.question, sorted(item.options), media])
    return {
        "options": list(item.options),
        "fingerprint": hashlib.sha256(content.encode()).hexdigest()[:16],
    }


def collected_answers(
    benchmark: Benchmark, workspace: Workspace
) -> tuple[list[HumanAnswer], list[str]]:
    """The answers that stand, and a warning for each reason for which others do not."""
    folder = workspace.labels / "humans" / benchmark.name
    declare_input(folder)
    spellings: dict[str, str] = {}
    latest = {}
    for row in (row for path in sorted(folder.glob("*.jsonl")) for row in _rows(path)):
        person = spellings.setdefault(person_key(row.text("person")), row.text("person"))
        latest[person, row.text("id")] = row  # a change of mind is a later line
    items = {item.id: item for item in benchmark.items} if latest else {}
    answers, set_aside = [], Counter[str]()
    for (person, id_), row in latest.items():
        if not row.text("response"):
            continue  # withdrawn
        if id_ not in items:
            set_aside["is no longer in the benchmark"] += 1
        elif not can_be_answered(items[id_]):
            set_aside["could not be shown whole"] += 1
        elif response := _as_of_now(row, items[id_]):
            answers.append(HumanAnswer(id_, response, person))
        else:
            set_aside["has changed since"] += 1
    return answers, [
        f"{benchmark.name}: {n:,} {'answer by a person is' if n == 1 else 'answers by people are'} "
        f"set aside, as the item {reason}. Nothing is deleted from data/labels/humans/."
        for reason, n in set_aside.items()
    ]


def _as_of_now(row: Row, item: Item) -> str:
    """The response, with its letters following options that have moved. "" if it no longer fits."""
    response, now = row.text("response"), as_shown(item)
    # The first release stored no fingerprint. Its answers are taken to be to the item as it is.
    if row.values.get("fingerprint", now["fingerprint"]) != now["fingerprint"]:
        return ""
    shown = row.values.get("options", now["options"])
    if shown == now["options"] or response == NO_ANSWER:
        return response
    if not _ONLY_LETTERS.fullmatch(response) or len(set(shown)) < len(shown):
        return ""
    letters = dict(zip(item.options, LETTERS, strict=False))
    moved = {letter: letters.get(text, "") for letter, text in zip(LETTERS, shown, strict=False)}
    return "".join(moved.get(char, char) for char in response)


def _rows(path: Path) -> Iterator[Row]:
    source = Source(f"{path.parent.name}/{path.name} line", typed=True)
    for number, line in enumerate(path.read_bytes().splitlines(), 1):
        row = Row(source, number, {"person": path.stem})
        try:
            row.values |= json.loads(line)
        except (ValueError, TypeError, RecursionError):
            # A crash tears the line being written; later answers may have followed it.
            if line.rstrip().endswith(b'"}'):
                raise row.problem("not a valid JSON record. Correct or remove the line.") from None
        else:
            yield row
