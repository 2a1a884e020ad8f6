"""Grading MATH-V's published replies: our scorer beside Math-Verify, on the same replies."""

import logging
import time
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from math_verify import (
    ExprExtractionConfig,
    LatexExtractionConfig,
    StringExtractionConfig,
    parse,
    verify,
)

from bench.measure import verdict
from helpers.benchmarks import load_benchmark
from helpers.records import Item, Reply
from helpers.scoring import score_reply
from helpers.scoring import verdict as verdict_module
from helpers.scoring.maths import compare, equivalent
from helpers.study import BenchmarkSpec
from helpers.workspace import Workspace

Case = tuple[Item, Reply]

_TURN = 1000  # replies
_VALUES = [LatexExtractionConfig(), ExprExtractionConfig()]
_LETTERS = [StringExtractionConfig(strings=tuple("ABCDE")), *_VALUES]


def ours(cases: Sequence[Case]) -> list[str]:
    return [score_reply(item, reply).status for item, reply in cases]


def math_verify(cases: Sequence[Case]) -> list[bool]:
    right = []
    for item, reply in cases:
        key = parse(item.answer, _LETTERS) if item.options else parse(f"${item.answer.strip('$')}$")
        right.append(verify(key, parse(reply.response, _LETTERS if item.options else _VALUES)))
    return right


def main() -> int:
    logging.getLogger("math_verify").setLevel(logging.CRITICAL)
    benchmark = load_benchmark(BenchmarkSpec(name="mathv"), Workspace(Path.cwd()))
    items = {item.id: item for item in benchmark.items}
    cases = [(items[reply.id], reply) for reply in benchmark.published]

    # Both sides load their libraries before the clock starts.
    equivalent("\\log_2 4", "2")
    equivalent("1 cm", "2 m")
    verify(parse("$x+1$"), parse("$1+x$"))

    # In turns, so that a machine that slows down does so for both.
    seconds, verdicts = defaultdict[str, float](float), defaultdict[str, list[object]](list)
    for start in range(0, len(cases), _TURN):
        for name, grade in [("reasonbook", ours), ("Math-Verify", math_verify)]:
            started = time.perf_counter()
            verdicts[name] += grade(cases[start : start + _TURN])
            seconds[name] += time.perf_counter() - started
    for name, taken in seconds.items():
        print(f"{name}: {len(cases) / taken:,.0f} replies a second on {len(cases):,} replies")
    print(f"Ratio: {(ratio := seconds['Math-Verify'] / seconds['reasonbook']):.1f}", flush=True)

    for cached in (compare._same, compare._values, verdict_module._extract_once):
        cached.cache_clear()
    compare.FAST_PATH = False
    fast, slow = verdicts["reasonbook"], ours(cases)
    compare.FAST_PATH = True
    changed = [(case, a, b) for case, a, b in zip(cases, fast, slow, strict=True) if a != b]
    print(f"Verdicts changed by the fast path: {len(changed)}")
    for (item, reply), with_it, without in changed:
        print(
            f"  item {item.id}, {reply.model}, {reply.condition}: {with_it}, without it {without}"
        )
    return verdict("ten times as fast, with no verdict changed", ratio >= 10 and not changed)


if __name__ == "__main__":
    raise SystemExit(main())
