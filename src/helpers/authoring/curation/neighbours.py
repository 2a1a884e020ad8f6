"""Which texts might be alike, found without comparing every pair: MinHash in bands."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

SHINGLE = 4  # bytes: four letters, or a Chinese character and the start of the next
BINS = 64
BAND = 3
WINDOW = 2  # how many neighbours in a crowded bucket each text is paired with
CHUNK = 500  # texts at a time, to stay in the cache
_ODD = np.uint64(0x9E3779B97F4A7C15)


def candidate_pairs(texts: Sequence[str], classes: Sequence[int]) -> NDArray[np.int64]:
    """Rows of (earlier, later) positions, at most 42 for each text, and never across classes."""
    if len(texts) < 2:
        return np.empty((0, 2), np.int64)
    sketches = np.concatenate(
        [_sketches(texts[start : start + CHUNK]) for start in range(0, len(texts), CHUNK)]
    )
    own = np.asarray(classes, np.uint64)
    keys = []
    for start in range(0, BINS - BAND + 1, BAND):
        key = own
        for column in sketches[:, start : start + BAND].T:
            key = key * _ODD + column
        keys.append(key * _ODD >> np.uint64(40))
    found = []
    for at, key in enumerate(keys):
        # Templated texts crowd a bucket. The next bands bring the closest of them side by side.
        order = np.argsort(key << 40 | keys[at - 1] << 16 | keys[at - 2] >> 8, kind="stable")
        for distance in range(1, WINDOW + 1):
            a, b = order[:-distance], order[distance:]
            same = (key[a] == key[b]) & (own[a] == own[b])
            found.append(np.minimum(a, b)[same] * len(texts) + np.maximum(a, b)[same])
    codes = np.sort(np.concatenate(found))  # np.unique is many times slower at this size
    return np.column_stack(np.divmod(codes[np.diff(codes, prepend=-1) > 0], len(texts)))


def _sketches(texts: Sequence[str]) -> NDArray[np.uint32]:
    """One hash for each shingle. Its top bits choose a bin, which keeps the smallest it sees."""
    encoded = [
        text.encode(errors="replace").ljust(SHINGLE) + b"\0" * (SHINGLE - 1) for text in texts
    ]
    data = b"".join(encoded)
    shingles = np.ndarray(len(data) - SHINGLE + 1, "<u4", data, strides=(1,))
    hashes = shingles * np.uint32(0x9E3779B1)
    hashes = (hashes ^ hashes >> 15) * np.uint32(0x85EBCA6B)
    owners = np.repeat(np.arange(len(texts)) * BINS, list(map(len, encoded)))[: len(hashes)]
    sketches = np.full(len(texts) * BINS, 2**32 - 1, np.uint32)
    np.minimum.at(sketches, owners + (hashes >> 26), hashes)
    return sketches.reshape(-1, BINS)
