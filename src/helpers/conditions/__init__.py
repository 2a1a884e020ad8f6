"""Conditions: each is a function from an item to messages, and declares what it needs."""

from helpers.conditions import ablations, modality, protocol
from helpers.conditions.condition import Condition, Setting
from helpers.errors import UserError, suggest

__all__ = ["CONDITIONS", "Condition", "Setting", "find_condition"]

CONDITIONS: dict[str, Condition] = {
    condition.name: condition
    for condition in (*protocol.CONDITIONS, *ablations.CONDITIONS, *modality.CONDITIONS)
}


def find_condition(name: str) -> Condition:
    if name not in CONDITIONS:
        raise UserError(f'There is no condition "{name}". {suggest(name, CONDITIONS)}')
    return CONDITIONS[name]
