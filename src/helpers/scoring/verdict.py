"""One reply's verdict."""

import re
from typing import Literal, NamedTuple, get_args

from helpers.records import LETTERS, Item, Reply

Status = Literal["correct", "wrong", "unparsed", "truncated", "refused", "error"]
STATUSES: tuple[Status, ...] = get_args(Status)


class Verdict(NamedTuple):
    status: Status
    extracted: str = ""  # the answer as read: a letter as shown, a phrase or a value
    chosen: str = ""  # the option picked, by its letter in the item's own order
    lenient: bool = False  # right under the lenient rules, which only phrases have
    span: tuple[int, int] = (0, 0)  # where in the response the answer was read


def score_reply(item: Item, reply: Reply) -> Verdict:
    if reply.error:
        return Verdict("error")
    text = re.split(r"(?i)answer:|<answer>", reply.response)[-1].replace("</answer>", "").strip()
    key, options = reply.answer or item.answer, reply.options or item.options
    if options:
        found = re.match(r"\(?([A-J])\b", text)
        if not found or found[1] not in LETTERS[: len(options)]:
            return Verdict("unparsed")
        right, shown = found[1] in key.split("/"), options[LETTERS.index(found[1])]
        chosen = LETTERS[item.options.index(shown)] if shown in item.options else ""
        return Verdict("correct" if right else "wrong", found[1], chosen, right)
    right = text.lower().rstrip(".") in [form.strip().lower() for form in key.split("/")]
    return Verdict("correct" if right else "wrong" if text else "unparsed", text, "", right)


def is_right(item: Item, reply: Reply) -> bool:
    return score_reply(item, reply).status == "correct"
