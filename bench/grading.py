"""Grading MATH-V's published replies: our scorer beside Math-Verify, on the same replies."""

import logging
import re
import time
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
from helpers.records import Benchmark, Item, Reply
from helpers.scoring import markup, question, wording
from helpers.scoring import verdict as verdicts
from helpers.scoring.frames import score_replies
from helpers.scoring.maths import compare, equivalent, notation, units
from helpers.study import BenchmarkSpec
from helpers.workspace import Workspace

Case = tuple[Item, Reply]

_VALUES = [LatexExtractionConfig(), ExprExtractionConfig()]
_LETTERS = [StringExtractionConfig(strings=tuple("ABCDE")), *_VALUES]


def ours(cases: Sequence[Case]) -> list[str]:
    """As the notebooks score, but in one process."""
    for module in (compare, notation, units, question, verdicts, markup):
        for cached in filter(
            lambda value: hasattr(type(value), "cache_clear"), vars(module).values()
        ):
            if cached is not units._registry:  # a library, and no result
                cached.cache_clear()
    items = list({item.id: item for item, _ in cases}.values())
    replies = [reply for _, reply in cases]
    return list(score_replies({"mathv": Benchmark("mathv", items)}, replies)["status"])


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
    equivalent("\\binom{2}{1} cm", "2 m")
    equivalent("1 cm", "2 m")
    for name in re.findall(
        r"(?m)^(\w+) =", Path(wording.__file__).with_suffix(".ini").read_text("utf-8")
    ):
        getattr(wording.WORDS, name)
    verify(parse("$x+1$"), parse("$1+x$"))

    rates = {}
    for name, grade in [("reasonbook", ours), ("Math-Verify", math_verify)]:
        started = time.perf_counter()
        grade(cases)
        rates[name] = len(cases) / (time.perf_counter() - started)
        print(f"{name}: {rates[name]:,.0f} replies a second on {len(cases):,} replies", flush=True)
    print(f"Ratio: {(ratio := rates['reasonbook'] / rates['Math-Verify']):.1f}")

    fast = ours(cases)
    compare.FAST_PATH = False
    slow = ours(cases)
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
