"""One real item under several conditions, shown in a notebook and never in the report."""

from collections.abc import Collection

import pandas as pd
import pyarrow.dataset
from IPython.display import display

from helpers.book import Book
from helpers.errors import UserError
from helpers.media.images import open_image
from helpers.records import Item, Media

MOST_CHARACTERS, MOST_CONDITIONS = 700, 4


def show_specimen(book: Book, scores: pd.DataFrame, conditions: Collection[str] = ()) -> None:
    """The item that one model met under most of `conditions`: what it was sent, and its replies."""
    rows = scores[scores["condition"].isin(conditions)] if conditions else scores
    rows = rows[rows["status"] != "error"]
    if rows.empty:
        return
    keys = ["benchmark", "model", "id", "repeat"]
    if not conditions:  # the study's order says what comes first
        place = rows["benchmark"].map(list(book.benchmarks).index).astype(int)
        rows = rows[place == place.min()]
    trial = rows.groupby(keys, sort=False).size().idxmax()
    rows = rows[(rows[keys] == list(trial)).all(axis=1)].drop_duplicates("condition", keep="last")
    rows = rows.sort_index().head(MOST_CONDITIONS)
    show_item(book.item(*trial[::2]))
    # Only these rows are kept in memory: all the text may be gigabytes.
    table = pyarrow.dataset.dataset(book.build.folder / "replies.parquet")
    replies = table.take(rows.index.to_numpy(), columns=["prompt", "response"]).to_pylist()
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
