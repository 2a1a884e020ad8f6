"""Many verdicts at once, as the long frames that the notebooks work on."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from operator import attrgetter

import pandas as pd

from helpers.records import Benchmark, Item, Reply
from helpers.scoring.answer_keys import options_of
from helpers.scoring.scorers import SCORERS
from helpers.scoring.verdict import Verdict, score_reply
from helpers.study.garbage import collector_paused

Items = Mapping[tuple[str, str], Item]
TRIAL = ["benchmark", "id", "model", "condition", "repeat"]
_BATCH, _REMEMBERED = 50_000, 10_000
_LONG = 60  # shorter replies are read as quickly as they are looked up
_all_that_is_read = attrgetter(
    "benchmark", "id", "response", "finish_reason", "error", "options", "answer", "numbered"
)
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
    "rule": "str",
    "cluster": "str",
}
_OURS = ("rules", "strict", "lenient")


def score_replies(
    benchmarks: Mapping[str, Benchmark],
    replies: Iterable[Reply],
    chosen: Mapping[str, str] | None = None,
) -> pd.DataFrame:
    """One row a reply, in order, with a column for each scorer. `correct` is that of `rules`.

    `final` marks the last turn of each conversation. A benchmark that rules cannot grade is not
    read by them where its `chosen` scorer is the one that it asks for.
    """
    items = {(name, item.id): item for name, b in benchmarks.items() for item in b.items}
    types = _COLUMNS | dict.fromkeys(SCORERS, "float64")
    # In a user's files, which have notes, each reply says for itself whether rules can grade it.
    ungradable = {n for n, b in benchmarks.items() if b.scorer == "published" and not b.notes}
    unread = {name for name in ungradable if (chosen or {}).get(name) == "published"}
    rows = _rows(items, replies, unread)
    parts: list[pd.DataFrame] = []
    with collector_paused():
        while not parts or len(parts[-1]) == _BATCH:
            columns = list(zip(*islice(rows, _BATCH), strict=True)) or [()] * len(types)
            series = (pd.Series(c, dtype=t) for c, t in zip(columns, types.values(), strict=True))
            parts.append(pd.DataFrame(dict(zip(types, series, strict=True))))
    scores = pd.concat(parts, ignore_index=True).rename_axis("reply")
    has_turns = scores["turn"].any()
    last_turn = scores.groupby(TRIAL, sort=False)["turn"].transform("max") if has_turns else 0
    scores = scores.assign(final=scores["turn"] == last_turn, scorer="rules")
    released = [*list(_COLUMNS)[:13], "lenient", "published", "final"]
    return scores[[*released, *scores.columns.difference(released, sort=False)]]


def _rows(items: Items, replies: Iterable[Reply], unread: set[str]) -> Iterator[tuple[object, ...]]:
    scorers = list(SCORERS.items())
    lately: dict[object, Verdict] = {}  # repeats and retries often say the same
    for reply in replies:
        item = items[reply.benchmark, reply.id]
        if not (is_read := not (reply.verdict_only or reply.benchmark in unread)):
            verdict = Verdict("error" if reply.error else "unparsed")
        elif len(reply.response) < _LONG:
            verdict = score_reply(item, reply)
        else:
            lately = lately if len(lately) < _REMEMBERED else {}
            case = _all_that_is_read(reply)
            verdict = lately[case] = lately.get(case) or score_reply(item, reply)
        key = reply.answer or item.answer
        yield (
            reply.benchmark,
            item.id,
            reply.model,
            reply.condition,
            reply.repeat,
            verdict.extracted,
            verdict.status,
            verdict.status == "correct",
            key,
            verdict.chosen,
            reply.turn,
            reply.origin,
            _chance(len(options_of(item, reply)), key),
            verdict.rule,
            item.cluster or item.id,
            *[
                score(item, reply, verdict) if is_read or name not in _OURS else None
                for name, score in scorers
            ],
        )


def _chance(options: int, key: str) -> float:
    if options and "+" in key:  # any set of options but the empty one could have been named
        return float(1 / (2**options - 1))
    return (key.count("/") + 1) / options if options else 0.0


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
            lenient = int(right or verdict.lenient)
            rows.append((*said, verdict.chosen, int(right), lenient, item.cluster or item.id))
    columns = ["benchmark", "id", "person", "response", "count", "chosen", "correct", "lenient"]
    columns += ["cluster"]
    numbers = dict.fromkeys(["count", "correct", "lenient"], "int64")
    return pd.DataFrame(rows, columns=columns).astype(dict.fromkeys(columns, "str") | numbers)
