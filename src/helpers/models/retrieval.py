"""Where a contrastive model ranks each picture's answer among all the benchmark's answers."""

import hashlib
import json
import re
import uuid
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from helpers.errors import UserError
from helpers.records import Benchmark, Item
from helpers.study import RetrievalSpec
from helpers.study.extras import require_extra
from helpers.study.run_context import stored_only
from helpers.workspace import DATA, Workspace

FORMAT = 1
METRICS = ["r_at_1", "r_at_5", "p_at_1", "mrr", "ndcg"]
_ROWS_AT_ONCE = 1024


class NotRecorded(UserError):
    """The ranks are not recorded, and no model may be run."""


def candidate(item: Item) -> str:
    """The answer as the text tower reads it. Words lose case and punctuation, as in SigLIP's
    training. Values keep theirs: -1.5 is not 15."""
    text = item.option(item.answer[0]) if item.options else item.answer
    if item.kind != "math" and re.search(r"[^\W\d_]{2}", text):
        text = re.sub(r"[^\w\s]", "", text)
    return " ".join(text.lower().split())


def find_ranks(
    spec: RetrievalSpec, benchmark: Benchmark, workspace: Workspace, *, use_recordings: bool = True
) -> pd.DataFrame:
    """One row an item with an image: how many of the `candidates` score `above` its answer, and
    how many others are `tied` with it. The model is run only if these ranks are not recorded."""
    items = [item for item in benchmark.items if item.image]
    name = _file_name(spec, items)
    folders = [workspace.replies, *([DATA / "replies"] if use_recordings else [])]
    recorded = [path for folder in folders for path in (folder / "retrieval").glob(name)]
    if recorded:
        ranks = _read(recorded[0], items)
    elif not items:
        ranks = []
    elif stored_only():
        raise NotRecorded(
            f"{spec.model} has no recorded ranks on {benchmark.name}, and is not run."
        )
    else:
        ranks = _measure(spec, items)
        _write(workspace.replies / "retrieval" / name, spec, items, ranks)
    frame = pd.DataFrame(ranks, columns=["above", "tied"], dtype="int64")
    return frame.assign(id=[i.id for i in items], candidates=len(set(map(candidate, items))))


def count_rivals(
    images: NDArray[np.float32], texts: NDArray[np.float32], right: Sequence[int]
) -> list[tuple[int, int]]:
    """For each image, the texts more like it than text number `right`, and the others as like."""
    counts: list[tuple[int, int]] = []
    # Texts that a tokenizer cannot tell apart must tie exactly, wherever they stand in a product.
    distinct, place, times = np.unique(texts, axis=0, return_inverse=True, return_counts=True)
    for start in range(0, len(images), _ROWS_AT_ONCE):
        likeness = images[start : start + _ROWS_AT_ONCE] @ distinct.T
        own = likeness[np.arange(len(likeness)), place[right[start : start + _ROWS_AT_ONCE]], None]
        above, level = (likeness > own) @ times, (likeness == own) @ times
        counts += zip(above.tolist(), (level - 1).tolist(), strict=True)
    return counts


def rank_metrics(above: ArrayLike, tied: ArrayLike) -> pd.DataFrame:
    """Each item's METRICS. A tie scores the mean over the ranks that it spans."""
    first = np.asarray(above, dtype=int)
    span = np.asarray(tied, dtype=int) + 1
    rank = np.arange(1, (first + span).max(initial=0) + 1)
    gains = [rank <= 1, rank <= 5, rank <= 1, 1 / rank, 1 / np.log2(rank + 1)]
    totals = [np.concatenate([[0], np.cumsum(gain)]) for gain in gains]
    return pd.DataFrame(
        {
            metric: (total[first + span] - total[first]) / span
            for metric, total in zip(METRICS, totals, strict=True)
        }
    )


def _file_name(spec: RetrievalSpec, items: Sequence[Item]) -> str:
    """A rank depends on every other answer, so the name covers the model and all the items."""
    content = sorted((item.id, item.image and item.image.key, candidate(item)) for item in items)
    key = hashlib.sha256(json.dumps([spec.model, spec.revision, content]).encode()).hexdigest()
    return f"{re.sub(r'[^A-Za-z0-9]+', '-', Path(spec.model).name)[:60]}-{key[:16]}.json"


def _measure(spec: RetrievalSpec, items: Sequence[Item]) -> list[tuple[int, int]]:
    from helpers.media.images import check_image

    require_extra("local", f'Retrieval with "{spec.model}"')
    images = [item.image for item in items if item.image]
    for image in images:
        check_image(image)
    from helpers.models.local.embedding import Embedder

    places = {text: at for at, text in enumerate(sorted(set(map(candidate, items))))}
    embedder = Embedder(spec.model, spec.revision)
    right = [places[candidate(item)] for item in items]
    return count_rivals(embedder.images(images), embedder.texts(list(places)), right)


def _write(
    path: Path, spec: RetrievalSpec, items: Sequence[Item], ranks: Sequence[tuple[int, int]]
) -> None:
    by_id = {item.id: rank for item, rank in zip(items, ranks, strict=True)}
    record = {"format": FORMAT, **spec.model_dump(), "above_and_tied": by_id}
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f"{uuid.uuid4().hex}.draft")
    draft.write_text(json.dumps(record, separators=(",", ":")) + "\n", encoding="utf-8")
    draft.replace(path)


def _read(path: Path, items: Sequence[Item]) -> list[tuple[int, int]]:
    try:
        record = json.loads(path.read_bytes())
        if record["format"] > FORMAT:
            raise UserError(f"{path} was written by a later release. Upgrade reasonbook.")
        pairs = [record["above_and_tied"][item.id] for item in items]
        return [(int(above), int(tied)) for above, tied in pairs]
    except (ValueError, KeyError, TypeError):
        raise UserError(f"{path} is damaged. Delete it, and the ranks are made again.") from None
