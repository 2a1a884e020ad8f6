"""Many verdicts at once, as the long frames that the notebooks work on."""

from collections.abc import Iterable, Mapping

import pandas as pd

from helpers.records import Benchmark, Item, Reply
from helpers.scoring.verdict import Verdict, score_reply

TRIAL = ["benchmark", "id", "model", "condition", "repeat"]


def score_replies(benchmarks: Mapping[str, Benchmark], replies: Iterable[Reply]) -> pd.DataFrame:
    """One row a reply, in order. `final` marks the last turn of each conversation."""
    items = {(name, item.id): item for name, b in benchmarks.items() for item in b.items}
    names: dict[str, str] = {}  # one copy of each, however many replies there are
    columns: dict[str, list[object]] = {name: [] for name in _COLUMNS}
    appenders = [column.append for column in columns.values()]
    for reply in replies:
        item = items[reply.benchmark, reply.id]
        verdict = score_reply(item, reply)
        key = reply.answer or item.answer
        row = (
            names.setdefault(reply.benchmark, reply.benchmark),
            item.id,
            names.setdefault(reply.model, reply.model),
            names.setdefault(reply.condition, reply.condition),
            reply.repeat,
            verdict.extracted,
            verdict.status,
            verdict.status == "correct",
            key,
            verdict.chosen,
            reply.turn,
            names.setdefault(reply.origin, reply.origin),
            _chance(item, reply, key),
            verdict.lenient,
            reply.published,
        )
        for append, value in zip(appenders, row, strict=True):
            append(value)
    scores = pd.DataFrame(
        {name: pd.Series(columns[name], dtype=kind) for name, kind in _COLUMNS.items()}
    )
    last_turn = scores.groupby(TRIAL, sort=False)["turn"].transform("max")
    return scores.assign(final=scores["turn"] == last_turn).rename_axis("reply")


_COLUMNS = {
    "benchmark": "str",
    "id": "str",
    "model": "str",
    "condition": "str",
    "repeat": "int32",
    "extracted": "str",
    "status": "str",
    "correct": "int64",
    "answer": "str",
    "chosen": "str",
    "turn": "int32",
    "origin": "str",
    "chance": "float64",
    "lenient": "int64",
    "published": "float64",
}


def _chance(item: Item, reply: Reply, key: str) -> float:
    options = reply.options or item.options
    return (key.count("/") + 1) / len(options) if options else 0.0


def score_humans(benchmarks: Mapping[str, Benchmark]) -> pd.DataFrame:
    """One row for `count` people who gave one answer, read by the same rules as a model's."""
    rows = []
    for name, benchmark in benchmarks.items():
        items = {item.id: item for item in benchmark.items}
        seen: dict[tuple[str, str], Verdict] = {}
        for answer in benchmark.humans:
            item, case = items[answer.id], (answer.id, answer.response)
            if case not in seen:
                seen[case] = score_reply(item, Reply(name, answer.id, "", answer.response))
            verdict = seen[case]
            right = verdict.status == "correct" if answer.correct is None else answer.correct
            said = (name, answer.id, answer.person, answer.response, answer.count)
            rows.append((*said, verdict.chosen, int(right), int(right or verdict.lenient)))
    columns = ["benchmark", "id", "person", "response", "count", "chosen", "correct", "lenient"]
    numbers = dict.fromkeys(["count", "correct", "lenient"], "int64")
    return pd.DataFrame(rows, columns=columns).astype(dict.fromkeys(columns, "str") | numbers)
