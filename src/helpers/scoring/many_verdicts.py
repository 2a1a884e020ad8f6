"""Reading many replies: a long one only once, and on every core where there are enough."""

import multiprocessing
import os
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from operator import attrgetter

from helpers.records import Item, Reply
from helpers.scoring.verdict import Verdict, score_reply
from helpers.study.run_context import end_with_parent

WORTH_WORKERS = 3_000  # long replies; fewer are read before a worker has started
_MOST_WORKERS = 8
_CHUNK = 200
_LONG = 60  # a shorter reply is read as quickly as it is looked up or sent to a worker
_all_that_is_read = attrgetter(
    "benchmark", "id", "response", "finish_reason", "error", "options", "answer", "numbered"
)


class Readers:
    """`workers` processes with this one, or one for each core. They start only if needed."""

    def __init__(self, workers: int | None) -> None:
        self._workers = workers or min(_MOST_WORKERS, os.cpu_count() or 1)
        self._pool: ProcessPoolExecutor | None = None

    def close(self) -> None:
        if self._pool:
            self._pool.shutdown(cancel_futures=True)

    def verdicts(
        self, items: Sequence[Item], replies: Sequence[Reply], is_read: Sequence[bool]
    ) -> list[Verdict]:
        long = {
            at: _all_that_is_read(reply)
            for at, reply in enumerate(replies)
            if len(reply.response) >= _LONG and is_read[at]
        }
        # Repeats often say the same. An item's replies go together, and so share its reader.
        distinct = sorted({case: at for at, case in long.items()}.values(), key=long.__getitem__)
        chunks = [distinct[start : start + _CHUNK] for start in range(0, len(distinct), _CHUNK)]
        work = [[(items[at], replies[at]) for at in chunk] for chunk in chunks]
        if self._workers > 1 and not self._pool and len(distinct) >= WORTH_WORKERS:
            context = multiprocessing.get_context("spawn")  # a kernel has threads, so no fork
            self._pool = ProcessPoolExecutor(self._workers - 1, context, end_with_parent)
        sent = [self._pool.submit(_score, cases) if self._pool else None for cases in work]
        rest = {  # read here while the workers work
            at: score_reply(item, reply)
            if read
            else Verdict("error" if reply.error else "unparsed")
            for at, (item, reply, read) in enumerate(zip(items, replies, is_read, strict=True))
            if at not in long
        }
        by_case: dict[object, Verdict] = {}
        # The others work from the front. This process takes back from the end what they have left.
        for chunk, cases, future in reversed(list(zip(chunks, work, sent, strict=True))):
            found = future.result() if future and not future.cancel() else _score(cases)
            by_case.update(zip(map(long.get, chunk), found, strict=True))
        return [by_case[long[at]] if at in long else rest[at] for at in range(len(replies))]


def _score(cases: list[tuple[Item, Reply]]) -> list[Verdict]:
    return [score_reply(item, reply) for item, reply in cases]
