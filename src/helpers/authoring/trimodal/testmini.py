"""A small set with the same mix of subjects as the whole."""

import random
from collections.abc import Sequence

from helpers.errors import UserError
from helpers.records import Item


def stratified_sample(
    items: Sequence[Item], size: int, *, by: str = "subject", seed: int = 0
) -> list[Item]:
    """Each group gets its share of `size`, to within one item. The items keep their order."""
    if size < 1:
        raise UserError(f"A sample needs at least one item, not {size}.")
    if size >= len(items):
        return list(items)
    groups: dict[str, list[int]] = {}
    for position, item in enumerate(items):
        groups.setdefault(item.groups.get(by, ""), []).append(position)
    draws = random.Random(seed)
    shares = {name: divmod(size * len(group), len(items)) for name, group in groups.items()}
    spare = size - sum(whole for whole, _ in shares.values())
    rounded_up = sorted(shares, key=lambda name: (-shares[name][1], draws.random()))[:spare]
    chosen = []
    for name, group in groups.items():
        shuffled = sorted(group, key=lambda _: draws.random())
        chosen += shuffled[: shares[name][0] + (name in rounded_up)]
    return [items[position] for position in sorted(chosen)]
