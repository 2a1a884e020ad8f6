"""The rebus paper's ablations, with a control for each, for any benchmark that has their needs."""

import random
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from helpers.conditions.condition import Setting, condition
from helpers.conditions.examples import few_shot, without_examples
from helpers.conditions.prompt import instruction, plain, problem_text, question, without
from helpers.conditions.templates import Templates
from helpers.records import LETTERS, Item, Messages, assistant, user, user_about

RETRIES = 5
SHOTS = {"in_context": 1} | {f"in_context_{k}": k for k in range(2, 9)}
ROTATIONS = {f"rotate_{steps}": steps for steps in range(1, len(LETTERS))}

Build = Callable[[Item, Setting], Messages]


def caption_request(item: Item, templates: Templates) -> Messages:
    return (user(*item.images, templates.fill("caption_request", item)),)


def write_captions(items: list[Item], setting: Setting) -> list[Item]:
    asks = [caption_request(item, setting.templates) for item in items]
    captions = setting.ask_role("captioner", items, asks)
    return [
        replace(item, caption=caption.strip())
        for item, caption in zip(items, captions, strict=True)
        if caption is not None
    ]


@condition(
    "model_caption",
    "A caption by the study's captioner in place of the image",
    ["image"],
    prepare=write_captions,
)
@condition("caption_only", "The supplied caption in place of the image", ["caption"])
def caption_only(item: Item, setting: Setting) -> Messages:
    preface = setting.templates.fill("caption_given", item, caption=item.caption)
    return (question(without(item, "image"), setting, preface=preface),)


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


@condition(
    "wrong_skills", "Skills that the item does not need are named", ["skills"], prepare=swap_skills
)
@condition("skill_guided", "The skills that the item needs are named", ["skills"])
def skill_guided(item: Item, setting: Setting) -> Messages:
    names = setting.benchmark.extras.get("skill_names", {})
    skills = ", ".join(names.get(skill, skill) for skill in item.skills)
    return (question(item, setting, hint=setting.templates.fill("skills", item, skills=skills)),)


def try_again(item: Item, messages: Messages, reply: str, setting: Setting) -> Messages:
    retry = setting.templates.fill("retry", item, instruction=instruction(item, setting))
    return (*messages, assistant(reply), user(retry))


def start_afresh(item: Item, messages: Messages, reply: str, setting: Setting) -> Messages:
    return messages


def worded(template: str) -> Build:
    def build(item: Item, setting: Setting) -> Messages:
        return (question(item, setting, hint=setting.templates.fill(template, item)),)

    return build


def patient(item: Item, setting: Setting) -> Messages:
    """Where the format would be JSON with the reasoning, it is JSON with the answer alone."""
    hint = setting.templates.fill("wording_patient", item)
    if setting.format_for(item) != "json" or item.options:
        return (question(item, setting, hint=hint),)
    bare = setting.templates.fill("format_answer_only", item)
    return (user_about(item, f"{problem_text(item, setting)}\n{hint}\n{bare}"),)


def rotated(steps: int) -> Callable[[list[Item], Setting], list[Item]]:
    """Every option moves `steps` places down. Items with too few options for that are left out."""

    def rotate(item: Item) -> Item:
        count = len(item.options)
        moved = str.maketrans(LETTERS[:count], LETTERS[steps:count] + LETTERS[:steps])
        keys = ["+".join(sorted(key.split("+"))) for key in item.answer.translate(moved).split("/")]
        options = item.options[-steps:] + item.options[:-steps]
        return replace(item, options=options, answer="/".join(sorted(keys)))

    return lambda items, setting: [rotate(item) for item in items if len(item.options) > steps]


def _retrying(suffix: str, build: Build, baseline: str, opening: str = "") -> None:
    """Refinement and its control, which share their first attempt's prompt with `baseline`."""
    retrying = partial(condition, retries=RETRIES, baseline=baseline)
    told = f"Told when wrong, with the whole conversation, up to five times{opening}"
    afresh = f"Asked afresh when wrong, up to five times{opening}"
    retrying(f"refinement{suffix}", told, follow_up=try_again)(build)
    retrying(f"resampling{suffix}", afresh, follow_up=start_afresh, temperature=1.0)(build)


for _name, _k in SHOTS.items():
    condition(_name, f"Worked examples first: {_k}", prepare=without_examples(_k))(few_shot(_k))
_retrying("", plain, "base")
condition("prompt_explained", "The kind of task is explained")(worded("wording_explained"))
condition("prompt_tips", "Tips for solving are given")(worded("wording_tips"))
# The rebus paper opens its refinement with a prompt of this kind, and not with its main one.
condition("prompt_patient", "Asked to think until it is sure")(patient)
_retrying("_patient", patient, "prompt_patient", ", after prompt_patient")
for _name, _steps in ROTATIONS.items():
    condition(_name, f"Options moved down by {_steps}", ["options"], prepare=rotated(_steps))(plain)
