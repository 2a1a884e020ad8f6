"""Stage 1: a reply without the question that it went on to make up, and without its sign-off."""

import re
from collections.abc import Callable

from helpers.scoring.question import Question, numbers, stems
from helpers.scoring.wording import DECLINES, pattern

_NEXT_QUESTION = re.compile(
    r"[\n.)](?:(?<=\n)| )[ #*\[]{0,40}+(?:(?:(?:Next|New|Another) )?(?:[Qq]uestion|QUESTION|[Pp]roblem|Q"
    r"|Exercise|Puzzle|Human|User|USER|Instruction|Frage|Pregunta|Вопрос|问题|题目)"
    r"(?: ?#?\d{1,3}\**[.):：\n]|\** ?[:：\]]|(?<=[a-z])\**\n)|<\|im_start\|>user"
    r"|The following are multiple.choice)[\s*]*(?P<asks>.{0,400})"
)
_TO_ITSELF = pattern(
    r"\W*(?:wait|but|hmm|(?:(?:why|what|how) )?(?:did|have|am|do|could|should|is|was|does|can) "
    r"(?:i|we|that|this (?:right|correct|really)|it really|my)\b)"
)
_SIGN_OFF = re.compile(
    r"[\n.!?。！][\s*_(]*+(?:(?:please|just|do|and|i|i do) )?(?:let me know|(?:tell|ask|message) me"
    r"|hope(?:fully)?,? (?:th|it|you|i )|feel free|(?:is there )?anything else|(?:would|do) you "
    r"(?:like|want|need|have)|(?:if|should) you(?:['’]d| would)? (?:have|need|want|like|wish)|want me"
    r"|(?:shall|should|can) i |(?:i['’]m |i am )?(?:happy|glad) (?:to|i)|does (?:that|this) (?:help"
    r"|make)|don['’]t hesitate|good luck[.!]|thank(?:s| you)(?: for|[.!])|have a \w+ day|希望|如果?[你您还]"
    r"|如有|欢迎)(?:[^\n.!?。！]|\.\d)*+[\W_]*+\Z"
)


def own_answer(text: str, question: Question, answers: Callable[[str, bool], bool]) -> str:
    """`answers(text, explicitly)` says whether a part of the reply holds an answer."""
    for heading, _ in zip(_NEXT_QUESTION.finditer(text), range(5), strict=False):
        head, words = text[: heading.start() + 1], stems(asks := heading["asks"])
        known = len(words & question.words) / len(words) if words else 0
        if known > 0.8 and {n[1] for n in numbers(asks)} <= {n[1] for n in question.numbers}:
            continue  # its own question, repeated
        if not _TO_ITSELF.match(asks) and (
            answers(head, known >= 0.5) or DECLINES.search(head[-300:])
        ):
            text = head
            break
    for _ in range(4):
        start = max(0, len(text) - 300)
        sign_off = _SIGN_OFF.search(text[start:].replace("İ", "I").lower())
        head = text[: start + sign_off.start() + 1] if sign_off else ""
        if head.rstrip("* \n")[-1:] in ("", ":"):
            break
        text = head
    return text
