"""Does curation grow in step with the number of items, and what does the shortcut miss?

python bench/curation_scale.py [ITEMS]
"""

import random
import sys
import time
from dataclasses import replace

from rapidfuzz.distance import Indel

from helpers.authoring.curation import check_items, find_duplicates, split_items
from helpers.authoring.generators.logic import generate
from helpers.records import Item

POOL = 1500


def with_typo(item: Item, rng: random.Random) -> Item:
    at = rng.randrange(len(item.question))
    return replace(
        item, id=f"{item.id}-typo", question=item.question[:at] + item.question[at + 1 :]
    )


def crowd(pool: list[Item], size: int, rng: random.Random) -> list[Item]:
    """Templated text, which is the hard case: parts of generated items, recombined."""
    return [
        replace(rng.choice(pool), id=str(n), options=rng.choice(pool).options, answer="A")
        for n in range(size)
    ]


def seconds(items: list[Item]) -> float:
    start = time.process_time()
    find_duplicates(items)
    check_items(items)
    return time.process_time() - start


def main() -> None:
    size, rng = int(sys.argv[1]) if len(sys.argv) > 1 else 100_000, random.Random(0)
    pool = generate(size=POOL).items
    items = crowd(pool, size, rng)
    small, large = seconds(items[: size // 10]), seconds(items)
    print(f"{size:,} items: {large:.1f} CPU-s, {large / small:.1f} times the cost of a tenth.")
    start = time.process_time()
    split_items(items[: size // 10])
    print(f"Splitting {size // 10:,}: {time.process_time() - start:.1f} CPU-s.")

    typos = [with_typo(item, rng) for item in pool]
    pairs = [(a.question, b.question) for a, b in zip(pool, typos, strict=True)]
    due = {
        t.id
        for t, pair in zip(typos, pairs, strict=True)
        if Indel.normalized_similarity(*pair) >= 0.9
    }
    found = due & set(find_duplicates(pool + typos)["id"])
    print(f"Planted typos found: {len(found):,} of {len(due):,}.")


if __name__ == "__main__":
    main()
