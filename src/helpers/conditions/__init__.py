"""Conditions: each is a function from an item to messages, and declares what it needs."""

from helpers.conditions.condition import CONDITIONS, Condition, Setting
from helpers.conditions.own_conditions import baseline_of, define_conditions

__all__ = [
    "CONDITIONS",
    "Condition",
    "Setting",
    "baseline_of",
    "define_conditions",
    "find_condition",
]

find_condition = CONDITIONS.find
