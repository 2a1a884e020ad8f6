"""Stage 1: a reply without the question that it went on to make up, and without its sign-off."""

from collections.abc import Callable
from itertools import islice

from helpers.scoring.markup import lower_case
from helpers.scoring.question import numbers, stems
from helpers.scoring.wording import WORDS, declines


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
        is_new = known < 0.3 and (is_all or not WORDS.introduces.match(head))
        is_task = is_new and WORDS.sets_a_task.match(asks)
        if is_task or answers(head, known >= 0.5) or declines(head[-300:]):
            text = head
            break
    for _ in range(4):
        sign_off = WORDS.sign_off.search(lower_case(tail := text[-300:]))
        head = text[: len(text) - len(tail) + sign_off.start() + 1] if sign_off else ""
        if head.rstrip("* \n")[-1:] in ("", ":"):
            break
        text = head
    return text
