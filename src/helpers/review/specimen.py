"""One real item under several conditions, shown in a notebook and never in the report."""

from collections.abc import Collection

import numpy as np
import pandas as pd
from IPython.display import display

from helpers.book import Book
from helpers.errors import UserError
from helpers.media.images import open_image
from helpers.records import Item, Media
from helpers.stats.clusters import codes_of

MOST_CHARACTERS, MOST_CONDITIONS = 700, 4


def show_specimen(book: Book, scores: pd.DataFrame, conditions: Collection[str] = ()) -> None:
    """The item that one model met under most of `conditions`: what it was sent, and its replies."""
    rows = scores[scores["condition"].isin(conditions)] if conditions else scores
    rows = rows[rows["status"] != "error"]
    if rows.empty:
        return
    if not conditions:  # the study's order says what comes first
        first = min(rows["benchmark"].unique(), key=list(book.benchmarks).index)
        rows = rows[rows["benchmark"] == first]
    trial = codes_of(rows, ["benchmark", "model", "id", "repeat"])
    rows = rows[trial == np.bincount(trial).argmax()].drop_duplicates("condition", keep="last")
    rows = rows.sort_index().head(MOST_CONDITIONS)
    show_item(book.item(*rows[["benchmark", "id"]].iloc[0]))
    replies = book.replies(["prompt", "response"], rows=rows.index).to_dict("records")
    for row, reply in zip(rows.itertuples(), replies, strict=True):
        print(f"\n=== {row.condition}")
        for role, parts in book.messages(reply["prompt"]):
            words = [f"<{part.kind}>" if isinstance(part, Media) else part for part in parts]
            print(f"[{role}]", _cut(" ".join(words)))
        print(f"[{row.model}: {row.status}]", _cut(reply["response"]))


def show_item(item: Item) -> None:
    answer = item.option(item.answer[0]) if item.options else item.answer
    print(f"Item {item.id}:", _cut(f"{item.context}\n{item.question}".strip()))
    print(f"Answer key: {_cut(answer)}", *(f"Skill: {skill}" for skill in item.skills), sep="\n")
    if item.image:
        try:
            picture = open_image(item.image)
        except UserError as error:  # stored replies are analysed without their images
            print(error)
        else:
            picture.thumbnail((240, 240))
            display(picture)


def _cut(text: str) -> str:
    half = MOST_CHARACTERS // 2
    return text if len(text) <= MOST_CHARACTERS else f"{text[:half]} [...] {text[-half:]}"
