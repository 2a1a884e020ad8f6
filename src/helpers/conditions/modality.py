"""Conditions that remove or exchange a modality."""

from dataclasses import replace

from helpers.conditions.condition import Condition, Setting
from helpers.conditions.prompt import plain
from helpers.records import Item, Messages


def text_only(item: Item, setting: Setting) -> Messages:
    return plain(replace(item, image=None, audio=None), setting)


CONDITIONS = (Condition("text_only", "The text without image or audio", text_only, ("image",)),)
