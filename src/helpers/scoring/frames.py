"""Many verdicts at once, as the long frames that the notebooks work on."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import closing
from functools import lru_cache
from itertools import islice

import numpy as np
import pandas as pd
import pyarrow as pa

from helpers.records import Benchmark, Item, Reply
from helpers.scoring.answer_keys import options_of
from helpers.scoring.many_verdicts import Readers
from helpers.scoring.scorers import SCORERS
from helpers.scoring.verdict import Verdict, score_reply
from helpers.study.garbage import collector_paused

Items = Mapping[tuple[str, str], Item]
TRIAL = ["benchmark", "id", "model", "condition", "repeat"]
_BATCH = 50_000
_OURS = ("rules", "strict", "lenient")


def score_replies(
    benchmarks: Mapping[str, Benchmark],
    replies: Iterable[Reply],
    chosen: Mapping[str, str] | None = None,
    *,
    workers: int | None = 1,
) -> pd.DataFrame:
    """One row a reply, in order, with a column for each scorer. `correct` is that of `rules`.

    `final` marks the last turn of each conversation. A benchmark that rules cannot grade is not
    read by them where its `chosen` scorer is the one that it asks for. Long replies are read by
    `workers` processes; None is one for each core.
    """
    items = {name: {item.id: item for item in b.items} for name, b in benchmarks.items()}
    # In a user's files, which have notes, each reply says for itself whether rules can grade it.
    ungradable = {n for n, b in benchmarks.items() if b.scorer == "published" and not b.notes}
    unread = {name for name in ungradable if (chosen or {}).get(name) == "published"}
    replies = iter(replies)
    parts: list[pa.Table] = []
    with collector_paused(), closing(Readers(workers)) as readers:
        while not parts or len(parts[-1]) == _BATCH:
            batch = list(islice(replies, _BATCH))
            asked = [items[reply.benchmark][reply.id] for reply in batch]
            is_read = [not (reply.verdict_only or reply.benchmark in unread) for reply in batch]
            parts.append(_table(asked, batch, readers.verdicts(asked, batch, is_read), is_read))
    scores: pd.DataFrame = pa.concat_tables(parts).to_pandas().rename_axis("reply")
    has_turns = scores["turn"].any()
    last_turn = scores.groupby(TRIAL, sort=False)["turn"].transform("max") if has_turns else 0
    return scores.assign(final=scores["turn"] == last_turn, scorer="rules")


def _table(
    items: Sequence[Item],
    replies: Sequence[Reply],
    verdicts: Sequence[Verdict],
    is_read: Sequence[bool],
) -> pa.Table:
    def texts(values: list[str]) -> pa.Array:
        return pa.array(values, pa.large_string())

    said = {
        name: np.array(list(map(score, items, replies, verdicts)), float)
        for name, score in SCORERS.items()
    }
    for name in _OURS:
        said[name][~np.array(is_read, bool)] = np.nan
    keys = [reply.answer or item.answer for item, reply in zip(items, replies, strict=True)]
    return pa.table(
        {
            "benchmark": texts([reply.benchmark for reply in replies]),
            "id": texts([item.id for item in items]),
            "model": texts([reply.model for reply in replies]),
            "condition": texts([reply.condition for reply in replies]),
            "repeat": pa.array([reply.repeat for reply in replies], pa.int32()),
            "extracted": texts([verdict.extracted for verdict in verdicts]),
            "status": texts([verdict.status for verdict in verdicts]),
            "correct": (said["rules"] == 1).astype("int64"),
            "answer": texts(keys),
            "chosen": texts([verdict.chosen for verdict in verdicts]),
            "turn": pa.array([reply.turn for reply in replies], pa.int32()),
            "origin": texts([reply.origin for reply in replies]),
            "chance": np.fromiter(
                map(_chance, map(len, map(options_of, items, replies)), keys), float
            ),
            "lenient": said.pop("lenient"),
            "published": said.pop("published"),
            "final": np.ones(len(replies), bool),
            "rule": texts([verdict.rule for verdict in verdicts]),
            "cluster": texts([item.cluster or item.id for item in items]),
            **said,
        }
    )


@lru_cache(maxsize=1 << 10)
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
