"""The review list: a CSV file of what failed a check, in which the user has the last word."""

import zlib
from collections.abc import Iterable
from pathlib import Path

import pandas as pd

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
        notes = [text for name, text in old.items() if name == "decision" or name not in COLUMNS]
        if not (draft.failed or is_theirs or any(notes)):
            entries.pop(id_, None)
            continue
        texts = {"question": draft.question, "transcript": draft.transcript}
        entries[id_] = {
            **old,
            "id": id_,
            "failed": "; ".join(f"{step}: {why}" for step, why in draft.failed.items()),
            "original": draft.original,
            "answer": draft.item.answer,
            **({} if is_theirs else {**texts, "proposal": _fingerprint(texts)}),
        }
    if not entries:
        path.unlink(missing_ok=True)
        return
    table = pd.DataFrame(entries.values()).fillna("").map(_guarded)
    table = table.reindex(columns=[*dict.fromkeys([*COLUMNS, *table])], fill_value="")
    path.parent.mkdir(parents=True, exist_ok=True)
    draft_file = path.with_suffix(".draft")
    table.to_csv(draft_file, index=False, encoding="utf-8-sig", lineterminator="\r\n")  # for Excel
    try:
        draft_file.replace(path)
    except PermissionError:
        raise UserError(f"{path} is open in another program. Close it and run again.") from None


def _fingerprint(texts: Entry) -> str:
    words = [texts[name].split() for name in EDITED]
    return f"x{zlib.crc32(repr(words).encode()):08x}"  # the letter keeps it text in a spreadsheet


def _guarded(text: str) -> str:
    """A spreadsheet would run a model's "=..." as a formula."""
    return f"'{text}" if text.lstrip("'").startswith(("=", "+", "-", "@")) else text


def _unguarded(text: str) -> str:
    return text[1:] if text.startswith("'") and _guarded(text) != text else text
