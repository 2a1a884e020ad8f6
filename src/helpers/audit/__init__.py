"""Checks of a published table against itself. docs/published-tables.md gives the methods."""

from helpers.audit.arithmetic import changes, fractions, repeats, totals, weighted_means
from helpers.audit.causes import matters, with_causes
from helpers.audit.printed_tables import Paper, read_papers
from helpers.audit.uncertainty import gains, intervals

__all__ = [
    "Paper",
    "changes",
    "fractions",
    "gains",
    "intervals",
    "matters",
    "read_papers",
    "repeats",
    "totals",
    "weighted_means",
    "with_causes",
]
