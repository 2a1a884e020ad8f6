"""The rebus paper's ablations, with a control for each, for any benchmark that has their needs."""

import random
from collections.abc import Callable
from dataclasses import replace

from helpers.conditions.condition import Condition, Setting
from helpers.conditions.examples import few_shot, without_examples
from helpers.conditions.prompt import instruction, plain, question
from helpers.conditions.templates import Templates
from helpers.records import LETTERS, Item, Messages, assistant, user

RETRIES = 5


def caption_only(item: Item, setting: Setting) -> Messages:
    preface = setting.templates.fill("caption_given", item, caption=item.caption)
    return (question(replace(item, image=None), setting, preface=preface),)


def caption_request(item: Item, templates: Templates) -> Messages:
    return (user(item.image, templates.fill("caption_request", item)),)


def write_captions(items: list[Item], setting: Setting) -> list[Item]:
    asks = [caption_request(item, setting.templates) for item in items]
    captions = setting.ask_role("captioner", items, asks)
    return [
        replace(item, caption=caption.strip())
        for item, caption in zip(items, captions, strict=True)
        if caption is not None
    ]


def skill_guided(item: Item, setting: Setting) -> Messages:
    names = setting.benchmark.extras.get("skill_names", {})
    skills = ", ".join(names.get(skill, skill) for skill in item.skills)
    return (question(item, setting, hint=setting.templates.fill("skills", item, skills=skills)),)


def swap_skills(items: list[Item], setting: Setting) -> list[Item]:
    """As many skills as the item has, drawn from those it does not have."""
    known = {skill for item in setting.benchmark.items for skill in item.skills}
    known.update(setting.benchmark.extras.get("skill_names", ()))  # the same under any `limit`
    swapped = []
    for item in items:
        if others := sorted(known - set(item.skills)):
            drawn = random.Random(item.id).sample(others, min(len(others), len(item.skills)))
            swapped.append(replace(item, skills=tuple(drawn)))
    return swapped


def try_again(item: Item, messages: Messages, reply: str, setting: Setting) -> Messages:
    retry = setting.templates.fill("retry", item, instruction=instruction(item, setting))
    return (*messages, assistant(reply), user(retry))


def start_afresh(item: Item, messages: Messages, reply: str, setting: Setting) -> Messages:
    return messages


def worded(template: str) -> Callable[[Item, Setting], Messages]:
    def build(item: Item, setting: Setting) -> Messages:
        return (question(item, setting, hint=setting.templates.fill(template, item)),)

    return build


def rotated(steps: int) -> Callable[[list[Item], Setting], list[Item]]:
    """Every option moves `steps` places down. Items with too few options for that are left out."""

    def rotate(item: Item) -> Item:
        count = len(item.options)
        letters = [LETTERS[(LETTERS.index(key) + steps) % count] for key in item.answer.split("/")]
        options = item.options[-steps:] + item.options[:-steps]
        return replace(item, options=options, answer="/".join(sorted(letters)))

    return lambda items, setting: [rotate(item) for item in items if len(item.options) > steps]


CONDITIONS = (
    Condition(
        "caption_only", "The supplied caption in place of the image", caption_only, ("caption",)
    ),
    Condition(
        "model_caption",
        "A caption by the study's captioner in place of the image",
        caption_only,
        ("image",),
        prepare=write_captions,
    ),
    Condition(
        "skill_guided", "The skills that the item needs are named", skill_guided, ("skills",)
    ),
    Condition(
        "wrong_skills",
        "Skills that the item does not need are named",
        skill_guided,
        ("skills",),
        prepare=swap_skills,
    ),
    *(
        Condition(
            "in_context" if k == 1 else f"in_context_{k}",
            f"Worked examples first: {k}",
            few_shot(k),
            prepare=without_examples(k),
        )
        for k in range(1, 9)
    ),
    Condition(
        "refinement",
        "Told when wrong, with the whole conversation, up to five times",
        plain,
        follow_up=try_again,
        retries=RETRIES,
    ),
    Condition(
        "resampling",
        "Asked afresh when wrong, up to five times",
        plain,
        temperature=1.0,
        follow_up=start_afresh,
        retries=RETRIES,
    ),
    Condition("prompt_explained", "The kind of task is explained", worded("wording_explained")),
    Condition("prompt_tips", "Tips for solving are given", worded("wording_tips")),
    *(
        Condition(
            f"rotate_{steps}",
            f"Options moved down by {steps}",
            plain,
            ("options",),
            prepare=rotated(steps),
        )
        for steps in range(1, len(LETTERS))
    ),
)
