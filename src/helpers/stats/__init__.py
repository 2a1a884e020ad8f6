"""Accuracy with intervals, and paired comparisons. docs/statistics.md gives the methods."""

from helpers.stats.accuracy import accuracy
from helpers.stats.intervals import bootstrap_mean, wilson
from helpers.stats.paired import against_baseline, all_pairs, holm, paired_difference
from helpers.stats.pass_at_k import pass_at_k

__all__ = [
    "accuracy",
    "against_baseline",
    "all_pairs",
    "bootstrap_mean",
    "holm",
    "paired_difference",
    "pass_at_k",
    "wilson",
]
