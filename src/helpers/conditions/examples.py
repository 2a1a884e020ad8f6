"""Worked examples for few-shot prompts. An example is never also scored."""

import re
from collections.abc import Callable

from helpers.conditions.condition import Setting
from helpers.conditions.prompt import question, without, worked_answer
from helpers.records import Item, Messages


def examples_for(item: Item, setting: Setting, k: int) -> list[Item]:
    """The benchmark's own examples, those of the item's format first; else its opening items."""
    pool = setting.benchmark.examples
    if len(pool) < k:
        return [*pool, *setting.benchmark.items[: k - len(pool)]]

    def distance(example: Item) -> list[bool]:
        unlike = [example.groups.get(key) != item.groups.get(key) for key in ("format", "language")]
        return [*unlike, bool(example.options) != bool(item.options)]

    return sorted(pool, key=distance)[:k]


def without_examples(k: int) -> Callable[[list[Item], Setting], list[Item]]:
    def prepare(items: list[Item], setting: Setting) -> list[Item]:
        return [
            item
            for item in items
            if not any(_same_problem(item, example) for example in examples_for(item, setting, k))
        ]

    return prepare


def _same_problem(first: Item, second: Item) -> bool:
    """Copies may differ in case, spacing, the order of their options, or their distractors."""
    if _stem(first) != _stem(second):
        return False
    if sorted(map(_plain, first.options)) == sorted(map(_plain, second.options)):
        return True
    return bool(_solutions(first) & _solutions(second))


def _stem(item: Item) -> tuple[str, ...]:
    seen = item.image.key if item.image else item.caption
    heard = item.audio.key if item.audio else item.transcript
    return _plain(item.context), _plain(item.question), seen, heard


def _solutions(item: Item) -> set[str]:
    forms = re.split("[/+]" if item.options else "/", item.answer)
    return set(map(_plain, map(item.option, forms) if item.options else forms))


def _plain(text: str) -> str:
    return " ".join(text.casefold().split())


def few_shot(k: int, *, with_media: bool = True) -> Callable[[Item, Setting], Messages]:
    def build(item: Item, setting: Setting) -> Messages:
        turns = []
        for example in examples_for(item, setting, k):
            shown = example if with_media else without(example, "image", "audio")
            preface = "" if with_media else _media_in_words(example, setting)
            turns += [question(shown, setting, preface=preface), worked_answer(example, setting)]
        return (*turns, question(item, setting))

    return build


def _media_in_words(item: Item, setting: Setting) -> str:
    fill = setting.templates.fill
    caption = item.caption and fill("caption_given", item, caption=item.caption)
    transcript = item.transcript and fill("transcript_given", item, transcript=item.transcript)
    return "\n".join(filter(None, [caption, transcript]))
