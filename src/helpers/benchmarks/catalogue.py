"""The benchmarks that a study can name. To add one, write its loader and add a line here."""

from collections.abc import Callable
from importlib import import_module
from pathlib import Path

from helpers.benchmarks.multiple_choice import as_multiple_choice
from helpers.records import Benchmark
from helpers.study import BenchmarkSpec

Loader = Callable[[BenchmarkSpec, Path], Benchmark]


def _public(module: str, *arguments: str) -> Loader:
    """`load(raw, *arguments)` of a module in this folder. `raw` is where downloads are kept."""
    return lambda spec, raw: import_module(f"helpers.benchmarks.{module}").load(raw, *arguments)


def _generated(module: str, *arguments: str) -> Loader:
    """`generate(*arguments, seed=, size=)` of a generator. It needs no download."""
    return lambda spec, raw: import_module(f"helpers.generators.{module}").generate(
        *arguments, seed=spec.seed, size=spec.size
    )


def _as_choice(loader: Loader) -> Loader:
    return lambda spec, raw: as_multiple_choice(loader(spec, raw), spec.seed)


CATALOGUE: dict[str, Loader] = {
    "builtin-logic": _generated("logic"),
    "builtin-rebus": _generated("rebus"),
    "builtin-rebus-mc": _as_choice(_generated("rebus")),
    "builtin-math": _generated("maths"),
    "lsat-lr": _public("agieval", "lsat-lr"),
    "lsat-ar": _public("agieval", "lsat-ar"),
    "logiqa-en": _public("agieval", "logiqa-en"),
    "logiqa-zh": _public("agieval", "logiqa-zh"),
    "reasoning-gym": _public("reasoning_gym"),
    "ragni-syllogisms": _public("ragni"),
    "chaosnli-alphanli": _public("chaosnli", "alphanli"),
    "chaosnli-snli": _public("chaosnli", "snli"),
    "chaosnli-mnli": _public("chaosnli", "mnli"),
    "rebus": _public("rebus"),
    "rebus-mc": _as_choice(_public("rebus")),
    "columbus": _public("columbus"),
    "rebus-2024": _public("rebus_2024"),
    "mathv": _public("mathv", "test"),
    "mathv-mini": _public("mathv", "testmini"),
}
