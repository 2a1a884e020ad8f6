"""The built-in benchmarks. Generators are slow to import, so each waits until it is named."""

from helpers.benchmarks.multiple_choice import as_multiple_choice
from helpers.records import Benchmark
from helpers.study.registry import benchmark


@benchmark("builtin-logic")
def logic(seed: int, size: int | None) -> Benchmark:
    from helpers.authoring.generators.logic import generate

    return generate(seed=seed, size=size)


@benchmark("builtin-math")
def maths(seed: int, size: int | None) -> Benchmark:
    from helpers.authoring.generators.maths import generate

    return generate(seed=seed, size=size)


@benchmark("builtin-rebus")
def rebus(seed: int, size: int | None) -> Benchmark:
    from helpers.authoring.generators.rebus import generate

    return generate(seed=seed, size=size)


@benchmark("builtin-rebus-mc")
def rebus_with_options(seed: int, size: int | None) -> Benchmark:
    return as_multiple_choice(rebus(seed, size), seed)


@benchmark("builtin-rebus-mc-v2")
def rebus_with_decoys(seed: int, size: int | None) -> Benchmark:
    from helpers.authoring.generators.rebus import generate, with_decoys

    return with_decoys(generate(seed=seed, size=size), seed)
