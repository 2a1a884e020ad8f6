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
    text, opened = "", None
    for tag in WORDS.thinking.finditer(response):
        if tag["open"]:
            opened = tag.start() if opened is None else opened
        else:  # some chat templates put the opening tag in the prompt
            text = "" if opened is None else text + response[len(text) : opened]
            text, opened = text + "\n".rjust(tag.end() - len(text)), None
    text += response[len(text) : opened]
    # A reply that ends in a closed answer tag only forgot to close its thinking.
    answer = response.rfind("<answer>") if response.rstrip().endswith("</answer>") else -1
    if opened is not None and answer > opened:
        text, opened = text.ljust(answer - 1) + "\n" + response[answer:], None
    text = WORDS.end_token.sub(lambda token: " " * len(token[0]), text)
    return Visible(text.ljust(len(response)), opened is not None)


def own_answer(text: str, question: str, answers: Callable[[str, bool], bool]) -> str:
    """`answers(text, explicitly)` says whether a part of the reply holds an answer."""
    for heading in islice(WORDS.next_question.finditer(f"\n{text}"), 5):
        head, words = text[: heading.start()], stems(asks := heading["asks"])
        known = len(words & stems(question)) / (len(words) or 1)
        is_own = known > 0.8 and {n[1] for n in numbers(asks)} <= {n[1] for n in numbers(question)}
        if is_own or WORDS.to_itself.match(asks):
            continue
        # After a mere introduction, this may be its own question, translated or read from an image.
        is_all = len(words) > 2 and WORDS.stands_alone.match(question)
        is_task = known < 0.3 and WORDS.sets_a_task.match(asks)
        is_new = is_task and (is_all or not WORDS.introduces.match(head))
        if is_new or answers(head, known >= 0.5) or declines(head[-300:]):
            text = head
            break
    sign_off = WORDS.sign_offs.search(lower_case(tail := text[-500:]))
    head = text[: len(text) - len(tail) + sign_off.start() + 1] if sign_off else ""
    return text if head.rstrip("* \n")[-1:] in ("", ":") else head
