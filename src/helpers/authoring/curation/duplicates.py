"""Items that repeat another, word for word or nearly."""

import re
import unicodedata
from collections.abc import Sequence

import numpy as np
import pandas as pd
from rapidfuzz.distance import Indel
from rapidfuzz.process import cpdist

from helpers.authoring.curation.neighbours import candidate_pairs
from helpers.errors import UserError
from helpers.records import LETTERS, Item

THRESHOLD = 0.9
LOWEST = 0.8  # below this the candidates from MinHash would miss many pairs
TYPO = 6  # characters put in or left out that never make a line another one
_COLUMNS = {"id": "str", "repeats": "str", "kind": "str", "similarity": "float64", "clash": "bool"}


def find_duplicates(items: Sequence[Item], threshold: float = THRESHOLD) -> pd.DataFrame:
    """One row for each item that repeats an earlier one: id, repeats, kind, similarity, clash.

    "exact" ignores case, spacing and the order of the options. "near" has the same media, and a
    context, a question and options that are each at least `threshold` alike. `clash` marks every
    copy in a set of exact copies whose keys do not all agree.
    """
    first, near = likenesses(items, threshold)
    copies = [(at, original) for at, original in enumerate(first) if at != original]
    clashing = {original for at, original in copies if _key(items[at]) != _key(items[original])}
    rows = {at: (original, "exact", 1.0, original in clashing) for at, original in copies}
    for earlier, later, similarity in sorted(near, key=lambda pair: -pair[2]):
        rows.setdefault(later, (earlier, "near", similarity, False))
    named = [(items[at].id, items[other].id, *rest) for at, (other, *rest) in sorted(rows.items())]
    return pd.DataFrame(named, columns=list(_COLUMNS)).astype(_COLUMNS)


def likenesses(
    items: Sequence[Item], threshold: float
) -> tuple[list[int], list[tuple[int, int, float]]]:
    """The position of each item's first copy, and the near pairs among those first copies."""
    if not isinstance(threshold, int | float) or not LOWEST <= threshold <= 1:
        raise UserError(f'threshold "{threshold}" is not a similarity from {LOWEST} to 1.')
    seen: dict[tuple[object, ...], int] = {}
    media: dict[tuple[object, ...], int] = {}
    first, distinct, parts, classes = [], [], [], []
    for at, item in enumerate(items):
        context, question = plain(item.context), plain(item.question)
        options = "\n".join(sorted(map(plain, item.options)))
        shown = tuple(part.key for part in (*item.images, item.audio) if part)
        shown += (item.id,) if item.extras.get("image_missing") else ()  # it may well differ
        stem = f"{context} {question}".strip()
        # Items whose content is withheld are not known to be alike.
        content = (stem, options, shown) if stem or options or any(shown) else (at,)
        first.append(seen.setdefault(content, at))
        if first[-1] == at and (stem or options):
            distinct.append(at)
            parts.append((context, question, options))
            classes.append(media.setdefault(shown, len(media)))
    pairs = candidate_pairs([" ".join(part) for part in parts], classes)
    similarity = np.ones(len(pairs))
    # Part by part, or questions on one long passage would all count as near. Short parts first.
    for column in np.array(parts, dtype=object).reshape(-1, 3).T[[2, 1, 0]]:
        if len(pairs):
            a, b = column[pairs[:, 0]], column[pairs[:, 1]]
            scores = cpdist(
                a,
                b,
                scorer=Indel.normalized_similarity,
                score_cutoff=threshold - 0.01,
                dtype=np.float64,
            )
            close = scores >= threshold - 1e-9
            pairs, similarity = pairs[close], np.minimum(similarity, scores)[close]
    near = zip(pairs.tolist(), similarity.round(4).tolist(), strict=True)
    return first, [
        (distinct[a], distinct[b], score)
        for (a, b), score in near
        if not _line_replaced(items[distinct[a]], items[distinct[b]])
    ]


def _line_replaced(a: Item, b: Item) -> bool:
    """A long passage hides that the one line after it, such as a hypothesis, is another."""
    ours, theirs = (f"{item.context}\n{item.question}".splitlines() for item in (a, b))
    shared = set(ours) & set(theirs)
    x, y = (plain(" ".join(s for s in lines if s not in shared)) for lines in (ours, theirs))
    return bool(x and y) and Indel.distance(x, y) > max(TYPO, (len(x) + len(y)) * (1 - LOWEST))


def plain(text: str) -> str:
    text = text if text.isascii() else unicodedata.normalize("NFC", text)
    return " ".join(text.casefold().split())


def _key(item: Item) -> set[str]:
    """What is right, in words: the same letter means another thing once options have moved."""
    if item.options:
        texts = dict(zip(LETTERS, item.options, strict=False))
        right = {plain(texts.get(letter, letter)) for letter in re.split("[/+]", item.answer)}
        return right | ({"+"} & set(item.answer))
    return set(map(plain, item.answer.split("/") if item.kind == "phrase" else [item.answer]))
