"""Benchmarks, conditions and scorers by name. Ours arrive just as a user's plug-ins do."""

import inspect
import pkgutil
from collections.abc import Callable, Iterator, Mapping
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from helpers.errors import UserError, suggest
from helpers.records import Benchmark
from helpers.study.plugins import blaming

if TYPE_CHECKING:
    from helpers.study.file_specs import BenchmarkSpec

Entry = TypeVar("Entry")
Function = TypeVar("Function", bound=Callable[..., Any])


class Registry(Mapping[str, Entry], Generic[Entry]):
    """`shipped` names the modules, or packages of modules, that register reasonbook's own."""

    def __init__(self, kind: str, *shipped: str) -> None:
        self.kind, self._shipped = kind, shipped
        self._entries: dict[str, Entry] = {}

    def add(self, name: str, entry: Entry) -> None:
        """A later entry replaces one of its name, so a user's stands in for ours."""
        self._entries[name] = entry

    def discard(self, name: str) -> None:
        self._entries.pop(name, None)

    def find(self, name: str) -> Entry:
        if name not in self:
            raise UserError(f'There is no {self.kind} "{name}". {suggest(name, self)}')
        return self[name]

    def _all(self) -> dict[str, Entry]:
        if self._shipped:
            earlier = dict(self._entries)
            for module in map(import_module, self._shipped):
                for inner in pkgutil.iter_modules(getattr(module, "__path__", [])):
                    import_module(f"{module.__name__}.{inner.name}")
            self._entries |= earlier
            self._shipped = ()
        return self._entries

    def __getitem__(self, name: str) -> Entry:
        return self._all()[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._all())

    def __len__(self) -> int:
        return len(self._all())


BENCHMARKS: Registry[Callable[["BenchmarkSpec", Path], Benchmark]] = Registry(
    "benchmark", "helpers.benchmarks.catalogue", "helpers.authoring.builtin"
)


def benchmark(name: str, /, **fixed: Any) -> Callable[[Function], Function]:
    """Register a function that returns a `Benchmark` or its items.

    It is given those of `raw` (the folder for downloads), `seed` and `size` that it asks for,
    and `fixed`, so that one function can serve several names.
    """

    def register(function: Function) -> Function:
        def load(spec: "BenchmarkSpec", raw: Path) -> Benchmark:
            offered = {"raw": raw, "seed": spec.seed, "size": spec.size}
            wanted = offered.keys() & inspect.signature(function).parameters
            made = function(**{key: offered[key] for key in wanted}, **fixed)
            return made if isinstance(made, Benchmark) else Benchmark(name, list(made))

        BENCHMARKS.add(name, blaming(function, load))
        return function

    return register
