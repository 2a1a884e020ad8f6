"""Which columns of a file of replies, or of people's answers, hold the answers.

Headings alone cannot tell: `answer` is as often the key as the reply. So the opening rows are
compared with the items, and where a doubt remains the user is asked.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import accumulate, compress
from operator import or_

from helpers.benchmarks.files import wide_sheets
from helpers.benchmarks.files.answering import ItemFinder
from helpers.benchmarks.files.columns import Layout
from helpers.benchmarks.files.entry_tables import Table
from helpers.benchmarks.files.layouts import ITEMS, KEY_NAMES, REPLY_NAMES, VERDICT_NAMES
from helpers.benchmarks.files.option_columns import option_columns, read_options
from helpers.benchmarks.files.remarks import listing, roles, setting
from helpers.benchmarks.files.rows import TRUTHS, Row, as_word
from helpers.benchmarks.files.sheet import Sheet
from helpers.errors import UserError
from helpers.study.file_specs import AnswersEntry

Readings = dict[str, list[str]]  # each way in which files were read, with their names

_FIELDS = {"seed": "repeat", "run": "repeat"}  # in a path
_EITHER_SIDE = (
    "output",
    "answer",
    "final_answer",
    "text",
    "content",
)  # or the key, or the question
_OF_ITEMS = {*ITEMS.synonyms, *" ".join(ITEMS.synonyms.values()).split()}
_BOOKKEEPING = re.compile(
    r"(unnamed|n|num)_.*|(.+_)?(id|time|timestamp|date|latency|duration|seconds|ms|tokens|cost|seed"
    r"|status|temperature|top_p|notes?|comments?|remarks?|confidence|logprobs?|version|split|source"
    r"|dataset|task|benchmark|subject|topic|category|difficulty|level|type|instruction|total|mean"
    r"|average)"
)
_LIKE_A_KEY = re.compile(
    r"(gt|true|truth|gold|right|correct|actual|ref|reference|key|solution|label)"
    r"(_(answer|label|option|choice))?"
)
_LIKE_A_REPLY = re.compile("answer|pred|resp|repl|output|generat|complet|guess|result|llm|gpt")


def answer_rows(
    found: list[Table], layout: Layout, entry: AnswersEntry, finder: ItemFinder, readings: Readings
) -> Iterator[Row]:
    """One row an answer, by the layout's own names. `readings` is told how each file was read."""
    who = "model" if "model" in layout.synonyms else "person"
    for table in found:
        fields = {_FIELDS.get(name, name): value for name, value in table.fields.items()}
        # One of many files with no model in it, or in its path, is named after its model.
        stem = {"model": table.name.rpartition(".")[0]} if len(found) > 1 else {}
        named = who in fields or bool(getattr(entry, "model", None))
        rows, reading = _answers(Sheet(table.rows, entry, finder), layout, who, named)
        readings.setdefault(reading, []).append(table.name)
        if fields or stem:
            rows = (Row(row.source, row.number, stem | row.values | fields) for row in rows)
        yield from rows


def _answers(sheet: Sheet, layout: Layout, who: str, named: bool) -> tuple[Iterator[Row], str]:
    """With a sentence on how they were found. `named`: the study says whose answers they are."""
    if wide_sheets.has_items_across(sheet):
        return wide_sheets.by_rows(sheet, who)
    names, id_column = sheet.names, sheet.tie_to_items()
    taken, lettered = {*layout.synonyms, id_column}, option_columns(names)
    if lettered and sheet.share(lettered[0], lambda c, i: (str(c).strip(),) == i.options[:1]) > 0.9:
        taken |= {*lettered}
    spare = [name for name in names if name not in taken and sheet.filled(name)]
    verdicts = [name for name in VERDICT_NAMES if name in spare and sheet.has_verdicts(name)]
    verdict = "is_correct" if "is_correct" in names else next(iter(verdicts), "")
    others = [
        name
        for name in spare
        if name not in (*REPLY_NAMES, *KEY_NAMES, *VERDICT_NAMES)
        and not _BOOKKEEPING.fullmatch(name)
        and not (_LIKE_A_KEY.fullmatch(name) and sheet.share(name) > 0.5)
    ]
    own = [name for name in others if name not in _OF_ITEMS and not sheet.describes_items(name)]
    known = [name for name in REPLY_NAMES if name in names and not _is_copy(sheet, name)]
    if not (named or verdict or known or {who, "response"} & {*names}):
        # In a file that holds the items too, the models follow what describes the items.
        unknown = [name for name in others if name not in _OF_ITEMS]
        answering = (sheet.has_answers(name) or sheet.has_verdicts(name) for name in unknown)
        if columns := own or list(compress(unknown, accumulate(answering, or_))):
            rows, said = wide_sheets.by_columns(sheet, columns, who)
            return rows, said + _not_used(sheet, [n for n in spare if n not in columns])

    reply = "response" if "response" in names else _reply_column(sheet, known, own, others, verdict)
    if who == "model" and len(sheet.filled(reply)) >= 3 and sheet.share(reply) == 1:
        if "response" not in sheet.entry.columns:
            _ask_about(sheet, reply, [n for n in known if 0 < sheet.share(n) < 1])
        sheet.warn(
            f'every reply in "{sheet.heading(reply)}" is just the answer key. If that column '
            f"is the key, name the replies with {setting('columns', response='YOUR_COLUMN')}."
        )
    listed = next((name for name in ("options", "choices") if name in names), "")
    rows = sheet.rows
    if listed or reply != "response" or verdict not in ("", "is_correct"):
        rows = (_by_our_names(row, reply, verdict, listed) for row in rows)
    ours = {name: name for name in layout.synonyms if name != "id" or id_column == "id"}
    ours |= {id_column: "id", reply: "response", verdict: "is_correct"}
    said = f"Columns: {roles({ours[n]: sheet.heading(n) for n in names if n and n in ours})}."
    said += "" if reply else " There are verdicts, and no replies."
    said += "" if id_column else " Rows are numbered from 1."
    return rows, said + _not_used(sheet, [name for name in names if name and name not in ours])


def _is_copy(sheet: Sheet, name: str) -> bool:
    return name in _EITHER_SIDE and (sheet.has_keys(name) or sheet.has_questions(name))


def _reply_column(
    sheet: Sheet, known: list[str], own: list[str], others: list[str], verdict: str
) -> str:
    """`known` are the usual headings, `own` those new to us. Empty if there are only verdicts."""
    if known and known[0] not in _EITHER_SIDE:
        return known[0]
    keys = [name for name in _EITHER_SIDE if sheet.has_keys(name)]
    rivals = [name for name in own if _LIKE_A_REPLY.search(name) or sheet.has_answers(name)]
    if keys and not known:
        answering = [n for n in others if sheet.has_answers(n) and not sheet.has_keys(n)]
        rivals += [name for name in own if not verdict] + answering
        rivals = [name for name in rivals if name not in ("options", "choices")]
    best = next(iter(known or [verdict] * bool(verdict) or keys), "")
    if not best:
        found = listing(map(sheet.heading, sheet.names), 12)
        likely = sheet.heading(next(iter(rivals or own), "YOUR_COLUMN"))
        raise sheet.problem(
            f'there is no column "response" (found: {found}). Name yours with '
            f"{setting('columns', response=likely)}, or a column of verdicts with "
            f"{setting('columns', is_correct='YOUR_COLUMN')}."
        )
    _ask_about(sheet, best, rivals)
    return "" if best == verdict else best


def _ask_about(sheet: Sheet, best: str, rivals: list[str]) -> None:
    for rival in map(sheet.heading, rivals):
        raise sheet.problem(
            f'"{rival}" could be the reply, beside "{sheet.heading(best)}". Name the replies, '
            f"as with {setting('columns', response=rival)}, or give {setting('ignore', rival)}."
        )


def _not_used(sheet: Sheet, names: list[str]) -> str:
    return f" Not used: {listing(map(sheet.heading, names))}." if names else ""


def _by_our_names(row: Row, reply: str, verdict: str, options: str) -> Row:
    if not reply:
        row.values["verdict only"] = True
    elif reply in row.values:
        row.values["response"] = row.named(reply)
    if verdict not in ("", "is_correct"):
        row.values["is_correct"] = TRUTHS.get(as_word(row.values.get(verdict)))
    if options:  # a run may have shuffled them, and saved them beside the reply
        with suppress(UserError):
            listed = Row(row.source, row.number, {"options": row.values.get(options)})
            row.values["shown options"] = read_options(listed, [])
    return row
