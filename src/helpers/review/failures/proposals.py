"""Error types proposed by the study's `error_labeller`."""

import hashlib
import re
from collections.abc import Sequence

import pandas as pd

from helpers.book import Book
from helpers.records import LETTERS, Messages, user
from helpers.review.failures.casebook import Case
from helpers.review.labels import ERROR_TYPES
from helpers.review.labels.reply_labels import IDENTITY
from helpers.scoring.thinking import visible_part

UNREADABLE = "unreadable"
LONGEST_REPLY = 12_000  # characters; the middle of a longer reply is left out
CHOICES = ERROR_TYPES | {"cannot tell": "the reply shows too little to name a cause"}
_NAMES = {
    name: re.compile(r"\b" + r"[\s_-]*".join(re.split("[ -]", name)), re.I) for name in CHOICES
}


def sample(failures: pd.DataFrame, size: int) -> pd.DataFrame:
    """At most `size` for each benchmark and model. The draw hangs on a reply's name alone, so a
    study that grows asks again only about replies that are new to the sample.
    """
    names = zip(*(failures[column].tolist() for column in IDENTITY), strict=True)
    lots = [hashlib.sha256(repr(name).encode()).hexdigest() for name in names]
    drawn = failures.assign(lot=lots).sort_values("lot").groupby(["benchmark", "model"]).head(size)
    return failures.loc[drawn.index.sort_values()]


def propose(book: Book, labeller: str, cases: Sequence[Case]) -> list[str | None]:
    """One of CHOICES for each case, UNREADABLE, or None where the call failed."""
    takes = book.study.model(labeller).modalities or ("text", "image")
    completions = book.ask(
        labeller,
        [_request(book, case, takes) for case in cases],
        purpose="error_labeller",
        ids=[case.item.id for case in cases],
        brief=True,
    )
    return [None if done.error else read_proposal(done.response) for done in completions]


def read_proposal(response: str) -> str:
    """The one type on the last "Type:" line, or else in the whole text. Two are no answer."""
    text, _ = visible_part(response)
    stated = re.findall(r"(?im)^\W*(?:error )?(?:type|answer)\W*:\W*(.*)", text)
    named = [name for name, form in _NAMES.items() if form.search(stated[-1] if stated else text)]
    return named[0] if len(named) == 1 else UNREADABLE


def _request(book: Book, case: Case, takes: Sequence[str]) -> Messages:
    item, reply = case.item, case.reply
    image, audio = (m if m and m.kind in takes else None for m in (item.image, item.audio))
    options = reply.options or item.options
    labels = [str(at + 1) for at in range(len(options))] if reply.numbered else LETTERS
    key = reply.answer or item.answer
    if options:
        joints = {"/": " or ", "+": " and "}
        key = "".join(joints.get(sign) or labels[LETTERS.index(sign)] for sign in key)
    lines = [
        f"[Image: {item.caption or 'not shown here'}]" if item.image and not image else "",
        f"[Audio: {item.transcript or 'not played here'}]" if item.audio and not audio else "",
        item.context,
        item.question or book.templates.fill("question", item),
        *(f"{label}. {text}" for label, text in zip(labels, options, strict=False)),
    ]
    said, half = f"{reply.reasoning}\n{reply.response}".strip(), LONGEST_REPLY // 2
    text = book.templates.fill(
        "error_label",
        item,
        problem="\n".join(filter(None, lines)),
        key=key,
        reply=said if len(said) <= LONGEST_REPLY else f"{said[:half]}\n[...]\n{said[-half:]}",
        types="\n".join(f"- {name}: {meaning}" for name, meaning in CHOICES.items()),
    )
    return (user(*(item.images if image else ()), audio, text),)
