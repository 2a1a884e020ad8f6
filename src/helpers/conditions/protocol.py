"""The ways of asking that the three papers use for their main results."""

from dataclasses import replace

from helpers.conditions.condition import Setting, condition
from helpers.conditions.examples import few_shot, without_examples
from helpers.conditions.prompt import plain
from helpers.records import Item


def number_options(items: list[Item], setting: Setting) -> list[Item]:
    return [replace(item, numbered=bool(item.options)) for item in items]


condition("base", "The item as it stands, with a minimal instruction")(plain)
condition("cot", "Step-by-step reasoning before the answer", answer_format="cot")(plain)
condition(
    "cot_two_shot",
    "Step-by-step reasoning, after two worked examples whose media is given in words",
    prepare=without_examples(2),
    answer_format="cot",
)(few_shot(2, with_media=False))
condition(
    "think_answer",
    "Numbered options, with thinking and answer in tags",
    prepare=number_options,
    answer_format="tags",
)(plain)
