"""The review list: a CSV file of what failed a check, in which the user has the last word."""

import csv
import zlib
from collections.abc import Iterable
from pathlib import Path

from helpers.authoring.trimodal.draft import Draft
from helpers.benchmarks.files.table_file import read_rows
from helpers.errors import UserError, suggest

ACCEPT, DROP, SUITABLE = DECISIONS = ("accept", "drop", "suitable")
EDITED = ("question", "transcript")
COLUMNS = ("id", "decision", "failed", *EDITED, "original", "answer", "proposal")

Entry = dict[str, str]


def read_review(path: Path) -> dict[str, Entry]:
    """The rows by id. A file that does not exist yet has none."""
    entries: dict[str, Entry] = {}
    for row in read_rows(path) if path.is_file() else []:
        if missing := [name for name in ("id", "decision", *EDITED) if name not in row.values]:
            raise UserError(f'{row.place}: the column "{missing[0]}" is gone. Put it back.')
        entry = {name: _unguarded(row.text(name)) for name in row.values}
        entry["decision"] = decision = entry["decision"].lower()
        if decision not in ("", *DECISIONS):
            raise UserError(
                f'{row.place}: "{decision}" is not a decision. {suggest(decision, DECISIONS)}'
            )
        if decision == ACCEPT and (empty := [name for name in EDITED if not entry[name]]):
            raise UserError(
                f'{row.place}: "accept" needs a {empty[0]}. Write one, or decide "suitable" to '
                "have the models draft it."
            )
        if entry["id"] in entries:
            raise UserError(f"{row.place}: {entry['id']} is listed twice. Delete one row.")
        entries[entry["id"]] = entry
    return entries


def decided(entries: dict[str, Entry], *decisions: str) -> set[str]:
    return {id_ for id_, entry in entries.items() if entry["decision"] in decisions}


def update_review(path: Path, drafts: Iterable[Draft]) -> None:
    """List the drafts that failed. What the user has decided or typed is never overwritten."""
    entries = read_review(path)
    for draft in drafts:
        id_ = draft.item.id
        old = entries.get(id_, {})
        is_theirs = bool(old) and (
            old["decision"] in (ACCEPT, DROP) or old.get("proposal") != _fingerprint(old)
        )
        if not draft.failed and not is_theirs and not any(map(old.get, _notes(old))):
            entries.pop(id_, None)
            continue
        texts = {"question": draft.question, "transcript": draft.transcript}
        entries[id_] = {
            **old,
            "id": id_,
            "failed": "; ".join(f"{step}: {why}" for step, why in draft.failed.items()),
            "original": f"{draft.item.context}\n{draft.item.question}".strip(),
            "answer": draft.item.answer,
            **({} if is_theirs else {**texts, "proposal": _fingerprint(texts)}),
        }
    if not entries:
        path.unlink(missing_ok=True)
        return
    columns = dict.fromkeys([*COLUMNS, *(name for entry in entries.values() for name in entry)])
    path.parent.mkdir(parents=True, exist_ok=True)
    draft_file = path.with_suffix(".draft")
    with draft_file.open("w", encoding="utf-8-sig", newline="") as file:  # Excel needs the mark
        writer = csv.DictWriter(file, columns, restval="")
        writer.writeheader()
        writer.writerows({k: _guarded(v) for k, v in entry.items()} for entry in entries.values())
    try:
        draft_file.replace(path)
    except PermissionError:
        raise UserError(f"{path} is open in another program. Close it and run again.") from None


def _notes(entry: Entry) -> list[str]:
    """The columns that only the user fills: the decision, and any of their own."""
    return [name for name in entry if name == "decision" or name not in COLUMNS]


def _fingerprint(texts: Entry) -> str:
    words = [texts[name].split() for name in EDITED]
    return f"x{zlib.crc32(repr(words).encode()):08x}"  # the letter keeps it text in a spreadsheet


def _guarded(text: str) -> str:
    """A spreadsheet would run a model's "=..." as a formula."""
    return f"'{text}" if text.lstrip("'").startswith(("=", "+", "-", "@")) else text


def _unguarded(text: str) -> str:
    return text[1:] if text.startswith("'") and _guarded(text) != text else text
