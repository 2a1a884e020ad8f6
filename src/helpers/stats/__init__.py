"""Accuracy with intervals, paired comparisons and ranks. docs/statistics.md gives the methods."""

from helpers.stats.accuracy import accuracy
from helpers.stats.intervals import bootstrap_mean, wilson
from helpers.stats.paired import against_baseline, all_pairs, holm, paired_difference
from helpers.stats.pass_at_k import pass_at_k
from helpers.stats.ranking import ranks
from helpers.stats.standing import main_runs, run_standings

__all__ = [
    "accuracy",
    "against_baseline",
    "all_pairs",
    "bootstrap_mean",
    "holm",
    "main_runs",
    "paired_difference",
    "pass_at_k",
    "ranks",
    "run_standings",
    "wilson",
]
