"""One real item under several conditions, shown in a notebook and never in the report."""

from collections.abc import Collection, Iterator
from typing import Any

import pandas as pd
import pyarrow.parquet as pq
from IPython.display import display

from helpers.book import Book
from helpers.errors import UserError
from helpers.media.images import open_image
from helpers.records import Item, Media

MOST_CHARACTERS = 700


def show_specimen(book: Book, scores: pd.DataFrame, conditions: Collection[str]) -> None:
    """The item that one model met under most of `conditions`: what it was sent, and its replies."""
    rows = scores[scores["condition"].isin(conditions) & (scores["status"] != "error")]
    if rows.empty:
        return
    keys = ["benchmark", "model", "id", "repeat"]
    trial = rows.groupby(keys, sort=False).size().idxmax()
    rows = rows[(rows[keys] == list(trial)).all(axis=1)].drop_duplicates("condition", keep="last")
    rows = rows.sort_index()
    show_item(book.item(*trial[::2]))
    for row, reply in zip(rows.itertuples(), _replies(book, rows.index), strict=True):
        print(f"\n=== {row.condition}")
        for role, parts in book.messages(reply["prompt"]):
            words = [f"<{part.kind}>" if isinstance(part, Media) else part for part in parts]
            print(f"[{role}]", _cut(" ".join(words)))
        print(f"[{row.model}: {row.status}]", _cut(reply["response"]))


def show_item(item: Item) -> None:
    answer = item.option(item.answer[0]) if item.options else item.answer
    print(f"Item {item.id}. Answer: {answer}. Skills: {', '.join(item.skills) or 'none given'}.")
    if item.image:
        try:
            picture = open_image(item.image)
        except UserError as error:  # stored replies are analysed without their images
            print(error)
        else:
            picture.thumbnail((240, 240))
            display(picture)


def _replies(book: Book, positions: pd.Index) -> Iterator[dict[str, Any]]:
    """Only the row groups that hold these replies are read: all the text may be gigabytes."""
    with (book.build.folder / "replies.parquet").open("rb") as file:
        table, start = pq.ParquetFile(file), 0
        for group in range(table.num_row_groups):
            end = start + table.metadata.row_group(group).num_rows
            if inside := [at - start for at in positions if start <= at < end]:
                rows = table.read_row_group(group, ["prompt", "response"])
                yield from rows.take(inside).to_pylist()
            start = end


def _cut(text: str) -> str:
    half = MOST_CHARACTERS // 2
    return text if len(text) <= MOST_CHARACTERS else f"{text[:half]} [...] {text[-half:]}"
