"""Stage 1: a reply cut down to its own answer: no thinking, no made-up question, no sign-off."""

from collections.abc import Callable
from itertools import islice
from typing import NamedTuple

from helpers.scoring.markup import lower_case
from helpers.scoring.question import numbers, stems
from helpers.scoring.wording import WORDS, declines


class Visible(NamedTuple):
    text: str  # as long as the response, so that positions in it hold for the response
    still_thinking: bool = False


def visible_part(response: str) -> Visible:
    if "<" not in response and "[" not in response and "◁" not in response:
        return Visible(response)
    text = ""
    for end in WORDS.thinking_ends.finditer(response):
        start = WORDS.thinking.search(response, len(text), end.start())
        if start or not end["forgot"]:  # some chat templates put the opening tag in the prompt
            text = text + response[len(text) : start.start()] if start else ""
            text = text.ljust(end.end() - 1 - len(end["forgot"] or "")) + "\n"
    start = WORDS.thinking.search(response, len(text))
    text += response[len(text) : start.start() if start else None]
    text = WORDS.end_token.sub(lambda token: " " * len(token[0]), text)
    return Visible(text.ljust(len(response)), start is not None)


def own_answer(text: str, question: str, answers: Callable[[str, bool], bool]) -> str:
    """`answers(text, explicitly)` says whether a part of the reply holds an answer."""
    for heading in islice(WORDS.next_question.finditer(f"\n{text}"), 5):
        head, words = text[: heading.start()], stems(asks := heading["asks"])
        known = len(words & stems(question)) / (len(words) or 1)
        is_own = known > 0.8 and all(" " in n for n in numbers(asks) - numbers(question))
        if is_own or WORDS.to_itself.match(asks):
            continue
        # After a mere introduction, this may be its own question, translated or read from an image.
        is_all = len(words) > 2 and WORDS.stands_alone.match(question)
        is_task = known < 0.3 and WORDS.sets_a_task.match(asks)
        is_new = is_task and (is_all or not WORDS.introduces.match(head))
        if is_new or answers(head, known > 0.7 and len(words) > 2) or declines(head[-300:]):
            text = head
            break
    sign_off = WORDS.sign_offs.search(lower_case(tail := text[-500:]))
    head = text[: len(text) - len(tail) + sign_off.start() + 1] if sign_off else ""
    return text if head.rstrip("* \n")[-1:] in ("", ":") else head
