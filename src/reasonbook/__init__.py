"""From a reasoning benchmark to a paper's figures and tables. docs/api.md describes these names."""

import helpers

if not hasattr(helpers, "_moved"):
    raise ImportError(
        f"{getattr(helpers, '__file__', None) or helpers} hides reasonbook's own package of that "
        "name. Rename it, or import reasonbook from another folder."
    )

from typing import TYPE_CHECKING, Any

from helpers.errors import UserError
from helpers.records import Benchmark, Item, Media, Message, Reply
from helpers.study.registry import benchmark

if TYPE_CHECKING:
    from helpers.book import open_book
    from helpers.conditions.condition import condition
    from helpers.report.exhibits.from_frames import to_figure, to_latex
    from helpers.report.exhibits.results_cells import results_table
    from helpers.scoring.score_tables import score
    from helpers.scoring.scorers import scorer
    from helpers.stats import accuracy
    from helpers.stats.comparing import compare

# These bring pandas or Matplotlib with them, which a plug-in should not wait for.
_LATE = {
    "accuracy": "helpers.stats",
    "compare": "helpers.stats.comparing",
    "condition": "helpers.conditions.condition",
    "open_book": "helpers.book",
    "results_table": "helpers.report.exhibits.results_cells",
    "score": "helpers.scoring.score_tables",
    "scorer": "helpers.scoring.scorers",
    "to_figure": "helpers.report.exhibits.from_frames",
    "to_latex": "helpers.report.exhibits.from_frames",
}
__all__ = [
    "Benchmark",
    "Item",
    "Media",
    "Message",
    "Reply",
    "UserError",
    "accuracy",
    "benchmark",
    "compare",
    "condition",
    "open_book",
    "results_table",
    "score",
    "scorer",
    "to_figure",
    "to_latex",
]


def __getattr__(name: str) -> Any:
    from importlib import import_module

    if name not in _LATE:
        raise AttributeError(f"module 'reasonbook' has no attribute '{name}'")
    return getattr(import_module(_LATE[name]), name)


def __dir__() -> list[str]:
    return __all__
