"""The parts from which every condition puts its messages together."""

import json
from dataclasses import replace
from typing import Any

from helpers.conditions.condition import Setting
from helpers.records import LETTERS, Item, Message, Messages, assistant, user_about


def label(item: Item, letter: str) -> str:
    return str(LETTERS.index(letter) + 1) if item.numbered else letter


def without(item: Item, *inputs: str) -> Item:
    """The item with these fields emptied, such as "image" or "question"."""
    emptied: dict[str, Any] = {name: None if name in ("image", "audio") else "" for name in inputs}
    return replace(item, **emptied)


def options_text(item: Item) -> str:
    lettered = zip(LETTERS, item.options, strict=False)
    return "\n".join(f"{label(item, letter)}. {text}" for letter, text in lettered)


def problem_text(item: Item, setting: Setting) -> str:
    """The context, the question and the options, with no instruction."""
    question = item.question or setting.templates.fill("question", item)
    return "\n".join(filter(None, [item.context, question, options_text(item)]))


def instruction(item: Item, setting: Setting) -> str:
    """How to give the answer."""
    shape = ("number" if item.numbered else "letter") if item.options else item.kind
    wanted = setting.templates.fill(f"wanted_{shape}", item)
    return setting.templates.fill(f"format_{setting.format_for(item)}", item, wanted=wanted)


def question(item: Item, setting: Setting, *, preface: str = "", hint: str = "") -> Message:
    # Media first and hints last: conditions then share a long opening, which engines reuse.
    lines = [preface, problem_text(item, setting), hint, instruction(item, setting)]
    return user_about(item, "\n".join(filter(None, lines)))


def plain(item: Item, setting: Setting) -> Messages:
    return (question(item, setting),)


def worked_answer(item: Item, setting: Setting) -> Message:
    """The reply that an example should have had, in the format that is being asked for."""
    if as_released := item.extras.get("as_example"):  # in a prompt whose replies are stored
        item = replace(item, **as_released)
    answer = item.answer.split("/")[0].strip()  # the first of its alternatives
    if item.options:
        answer = "+".join(label(item, letter) for letter in answer.split("+"))
    elif item.kind == "math":
        answer = item.answer.strip()
    match setting.format_for(item):
        case "json":
            text = json.dumps({"answer": answer, "reasoning": item.reasoning}, ensure_ascii=False)
        case "tags":
            text = f"<think>{item.reasoning}</think>\n<answer>{answer}</answer>"
        case "cot":
            text = f"{item.reasoning}\nAnswer: {answer}"
        case _:
            text = f"Answer: {answer}\n{item.reasoning}"
    return assistant(text.strip())
