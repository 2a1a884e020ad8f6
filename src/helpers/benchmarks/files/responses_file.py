"""A responses file: replies that were collected elsewhere."""

import json
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from helpers.benchmarks.files.answer_columns import Readings, answer_rows
from helpers.benchmarks.files.answering import ItemFinder, index_as_letter
from helpers.benchmarks.files.entry_tables import Tabular, files_of, tables
from helpers.benchmarks.files.key_cells import NO_KEY
from helpers.benchmarks.files.layouts import RESPONSES
from helpers.benchmarks.files.logs import log_responses
from helpers.benchmarks.files.number_columns import DECIMAL_COMMA, EITHER, with_point
from helpers.benchmarks.files.remarks import (
    counted,
    file_names,
    listing,
    note,
    remarks_on,
    setting,
    warn,
)
from helpers.benchmarks.files.rows import SHEET_ERRORS, Row, brief, folded, number
from helpers.records import LETTERS, Benchmark, Item, Reply
from helpers.study import ResponsesSpec
from helpers.study.garbage import collector_paused

Run = tuple[str, str, int, int]  # model, condition, repeat, turn

_DETAILS = {*RESPONSES.synonyms, "shown options", "verdict only"}
_DETAILS -= {"id", "model", "response", "condition", "repeat", "turn"}
_NO_ERROR = ("false", "no", "ok", "success", "no error", "<na>", "()", "''", '""')
_FAILURE = re.compile(r"error|exception|fail|timed? ?out|limit|too many|unavailable", re.IGNORECASE)
_ENVELOPES = [  # the field that leads to the text, and others that show what the record is
    ("body", ["status_code"]),
    ("choices", ["object", "created", "usage"]),
    ("message", ["index", "finish_reason"]),
    ("content", ["role"]),
    ("text", ["type", "finish_reason"]),
]
_FINISHES = dict.fromkeys(["max_tokens", "max_output_tokens", "model_length"], "length")
_SHORT, _SHARED = 40, 100_000


def read_responses(
    spec: ResponsesSpec, benchmark: Benchmark, table: "Tabular | None" = None
) -> list[Reply]:
    """One reply a row, in order. An empty response is a reply that says nothing."""
    given = spec.path if table is None else table
    files = files_of(given) if isinstance(given, Path) else given
    finder = ItemFinder(benchmark)
    readings: Readings = {}

    def rows() -> Iterator[Row]:
        if isinstance(files, dict) and (logged := log_responses(files)):
            return iter(logged)
        return answer_rows(tables(files, RESPONSES, spec), RESPONSES, spec, finder, readings)

    with remarks_on(benchmark), collector_paused():
        replies = _replies(rows, spec, benchmark, finder)
        _describe(replies, readings, benchmark)
    # Our first turn is 0.
    if replies and replies[0].turn and min(reply.turn for reply in replies) == 1:
        for reply in replies:
            reply.turn -= 1
    return replies


def _describe(replies: list[Reply], readings: Readings, benchmark: Benchmark) -> None:
    for reading, names in readings.items():
        note(f"{file_names(names)}: {reading}")
    conditions = listing(reply.condition for reply in replies)
    note(
        f"That makes {counted(len(replies), 'reply', 'replies')} from "
        f"{listing((reply.model for reply in replies), 20)}"
        + f", under {conditions}" * (conditions != "base")
        + "."
    )
    if any(reply.verdict_only for reply in replies):
        benchmark.scorer = "published"
    title = listing((names[0] for names in readings.values()), 2)
    if title and (both := [r.error for r in replies if r.error and r.response.strip()]):
        warn(
            f'{title}: an error such as "{brief(both[0])}" stands beside '
            f"{counted(len(both), 'reply', 'replies')}, left out of n as failed calls. If the "
            f"column means something else, give {setting('ignore', 'error')}."
        )
    if benchmark.extras.get("shuffled") and not any(r.options or r.verdict_only for r in replies):
        warn(
            f"{benchmark.name}: the order of the options is our own, so a letter in a reply from "
            "elsewhere may mean another option. Save the `options` as they were shown beside each "
            f"reply, or use {setting('scorer', 'published')}."
        )


def _replies(
    rows: Callable[[], Iterator[Row]], spec: ResponsesSpec, benchmark: Benchmark, finder: ItemFinder
) -> list[Reply]:
    find, name, base = finder.find, benchmark.name, benchmark.extras.get("index_base")
    answered: dict[Run, set[str]] = {}
    for known in benchmark.published:
        answered.setdefault((known.model, known.condition, known.repeat, known.turn), set()).add(
            known.id
        )
    spellings = {folded(model): model for model, *_ in answered}
    runs: dict[tuple[Any, ...], tuple[Run, set[str]]] = {}  # by the cells, which repeat a lot
    texts: dict[str, str] = {}  # one copy of each short response
    replies, with_commas = [], []
    for row in rows():
        item, cell = find(row), row.values.get
        cells = (cell("model"), cell("condition"), cell("repeat"), cell("turn"))
        try:
            run, ids = runs[cells]
        except (KeyError, TypeError):
            run = _run(row, spec, spellings)
            ids = answered.setdefault(run, set())
            runs[cells] = run, ids
        if item.id in ids:  # the rows are read again, so that none need be kept for this message
            same = (r for r in rows() if find(r) is item and _run(r, spec, spellings) == run)
            raise _repeated(row, item, run, next(same))
        ids.add(item.id)
        if type(text := cell("response")) is not str or (text[:1] == "#" and text in SHEET_ERRORS):
            text = _response(row)
        if "\r" in text and not row.source.typed:
            text = text.replace("\r\n", "\n").replace("\r", "\n")
        if len(text) < _SHORT and len(texts) < _SHARED:
            text = texts.setdefault(text, text)
        reply = Reply(name, item.id, run[0], text, run[1], run[2], run[3])
        if not _DETAILS.isdisjoint(row.values) or item.answer == NO_KEY:
            _add_details(reply, row, item)
        if base is not None and (lettered := index_as_letter(text, item, base)) != text:
            reply.response, reply.notes = lettered, f"its option number, from {base}, made a letter"
        if row.source.semicolons and "," in text[:_SHORT] and "," not in item.answer:
            with_commas.append(reply)
        replies.append(reply)
    if any(DECIMAL_COMMA.fullmatch(reply.response) for reply in with_commas):
        for reply in with_commas:
            if DECIMAL_COMMA.fullmatch(reply.response) or EITHER.fullmatch(reply.response):
                reply.response = with_point(reply.response)
                reply.notes = "decimal comma made a point"
    return replies


def _run(row: Row, spec: ResponsesSpec, spellings: dict[str, str]) -> Run:
    if not (model := spec.model or row.text("model")):
        raise row.problem(
            'no model is named. Fill in a column "model", or name it for all rows with '
            f"{setting('model')}."
        )
    condition = spec.condition or row.text("condition")
    condition = "base" if folded(condition) in ("", "base") else condition
    for what, key, name in [("model", "", model), ("condition", "\0", condition)]:
        if (other := spellings.setdefault(key + folded(name), name)) != name:
            raise row.problem(
                f'the {what} "{brief(name)}" is also spelt "{brief(other)}". Use one spelling, '
                "or names that differ more."
            )
    return model, condition, row.whole("repeat") or 0, row.whole("turn") or 0


def _repeated(row: Row, item: Item, run: Run, first: Row) -> Exception:
    where = "an earlier file" if first.place == row.place else first.place
    return row.problem(
        f'duplicate response of "{run[0]}" to the id "{brief(item.id)}" under {run[1]}: {where} '
        'has one too. Remove one, or tell them apart by "repeat", "condition" or "model", '
        "in a column or as {fields} in the path."
    )


def _response(row: Row) -> str:
    if not ("response" in row.values or "verdict only" in row.values or _error(row)):
        raise row.problem(
            'the row ends before its "response". If the model said nothing, leave the cell empty; '
            'if a reply has line breaks, put it in "quotes".'
        )
    value = _within_envelope(row.values.get("response"))
    if isinstance(value, dict):  # a reply in JSON, saved as it was parsed
        return json.dumps(value, ensure_ascii=False, default=str)
    return row.as_text(value, "response")


def _within_envelope(value: Any) -> Any:
    """The text of a chat, a message, or an endpoint's whole answer, saved in place of the reply."""
    if isinstance(value, list) and value:
        is_chat = isinstance(value[-1], dict) and value[-1].get("role") == "assistant"
        return _within_envelope(value[-1]) if is_chat or len(value) == 1 else value
    if isinstance(value, dict):
        for inner, beside in _ENVELOPES:
            if inner in value and not value.keys().isdisjoint(beside):
                return _within_envelope(value[inner])
    return value


def _says_something(value: Any) -> bool:
    parts = list(value.values()) if isinstance(value, dict) else value
    return any(map(_says_something, parts)) if isinstance(parts, list) else bool(value)


def _error(row: Row) -> str:
    if isinstance(error := row.structure("error"), dict | list):
        return json.dumps(error, ensure_ascii=False, default=str) if _says_something(error) else ""
    text, status = row.text("error"), str(row.values.get("status")).casefold()
    if (code := number(text)) is not None and (reply := row.values.get("response")):
        # A number may be a flag, a status code, or the reply's distance from the key.
        return text if code and _FAILURE.search(str(reply)[:80]) else ""
    if row.is_blank("error") or code == 0 or text.casefold() in _NO_ERROR:
        return status if _FAILURE.match(status) and not row.values.get("response") else ""
    return text


def _add_details(reply: Reply, row: Row, item: Item) -> None:
    values = row.values
    if values.get("finish_reason"):
        finish = row.text("finish_reason").casefold()
        reply.finish_reason = _FINISHES.get(finish, finish)
    if values.get("error") or "status" in values:
        reply.error = _error(row)
    if values.get("reasoning"):
        reply.reasoning = row.exact("reasoning")
    if prompt := values.get("prompt"):
        reply.prompt = json.dumps(_messages(prompt), ensure_ascii=False)
    if "is_correct" in values:
        reply.published = row.truth("is_correct")
    reply.verdict_only = "verdict only" in values or item.answer == NO_KEY
    if "input_tokens" in values or "output_tokens" in values:
        reply.input_tokens, reply.output_tokens = map(row.whole, ["input_tokens", "output_tokens"])
    shown = tuple(values.get("shown options", ()))
    if shown != item.options and shown and sorted(shown) == sorted(item.options):
        joint = "+" if "+" in item.answer else "/"
        right = [item.option(letter) for letter in re.split("[/+]", item.answer)]
        reply.options = shown
        reply.answer = joint.join(at for at, o in zip(LETTERS, shown, strict=False) if o in right)


def _messages(prompt: Any) -> list[tuple[str, list[str]]]:
    """A text or a list of chat messages, as `Reply.prompt` holds them."""
    turns = prompt if isinstance(prompt, list) else [prompt]
    chat = [turn if isinstance(turn, dict) else {"content": turn} for turn in turns]
    return [(str(turn.get("role", "user")), [str(turn.get("content", ""))]) for turn in chat]
