"""Scoring in bulk gives each reply the verdict that it gets alone."""

import random

import pytest

from helpers.records import Benchmark, Item, Reply
from helpers.scoring import frames, many_verdicts, score_reply


@pytest.mark.parametrize("workers", [1, 2])
def test_batches_repeats_and_workers_change_no_verdict(workers, monkeypatch):
    monkeypatch.setattr(many_verdicts, "WORTH_WORKERS", 1)
    monkeypatch.setattr(frames, "_BATCH", 100)
    dice = random.Random(0)
    items = {str(n): Item(str(n), "AB"[n % 2], "choice", options=("up", "down")) for n in range(9)}
    replies = [
        Reply(
            "b",
            dice.choice(list(items)),
            "m",
            dice.choice(["", "Let me think it over. " * 4])
            + dice.choice(["Answer: A", "Answer: down", ""]),
            repeat=repeat,
            finish_reason=dice.choice(["stop", "length"]),
            error=dice.choice(["", "", "", "timed out"]),
            options=dice.choice([(), ("down", "up")]),
        )
        for repeat in range(300)
    ]
    benchmarks = {"b": Benchmark("b", list(items.values()))}
    scores = frames.score_replies(benchmarks, replies, workers=workers)
    alone = [score_reply(items[reply.id], reply) for reply in replies]
    for column in ["status", "extracted", "chosen", "rule", "strict"]:
        assert list(scores[column]) == [getattr(verdict, column) for verdict in alone]
    assert set(scores["status"]) == {"correct", "wrong", "unparsed", "truncated", "error"}
