"""Examples for few-shot prompts, taken out of the items so that they give no item away."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from helpers.authoring.curation.duplicates import THRESHOLD, likenesses, plain
from helpers.errors import UserError
from helpers.records import Item

MOST_ON_A_PASSAGE = 20  # a context that more items share is an instruction, not a passage


class Split(NamedTuple):
    dev: list[Item]
    test: list[Item]
    set_aside: list[Item]  # too close to an example to be scored


def split_items(
    items: Sequence[Item],
    *,
    examples: int = 5,
    by: str = "format",
    seed: int = 0,
    threshold: float = THRESHOLD,
) -> Split:
    """`examples` items from each group of `by`, but no group loses more than half of its items.

    Items that stand alone go first, then keys that the group's examples lack, so that the
    examples do not teach one letter.
    """
    if not isinstance(examples, int) or examples < 0:
        raise UserError(f'examples "{examples}" is not a whole number from 0. The usual one is 5.')
    relatives = _relatives(items, threshold)
    groups = [item.groups.get(by, "") for item in items]
    spare = {group: size // 2 for group, size in Counter(groups).items()}
    # Drawn by id, so that the order of the file's rows does not matter.
    lots = [hashlib.sha256(f"{seed}:{item.id}".encode()).digest() for item in items]
    candidates = defaultdict(list)
    for at in sorted(range(len(items)), key=lambda at: (sum(map(len, relatives[at])), lots[at])):
        candidates[groups[at]].append(at)

    dev: list[int] = []
    gone: set[int] = set()
    for group in sorted(candidates):
        keys: Counter[str] = Counter()
        pool = candidates[group][: 20 * examples]
        while pool and keys.total() < examples:
            at = min(pool, key=lambda at: (bool(relatives[at]), keys[items[at].answer]))
            pool.remove(at)
            leaving = {at}.union(*relatives[at]) - gone
            losses = Counter(groups[other] for other in leaving)
            if at in gone or any(lost > spare[name] for name, lost in losses.items()):
                continue
            spare |= {name: spare[name] - lost for name, lost in losses.items()}
            gone |= leaving
            keys[items[at].answer] += 1
            dev.append(at)
    return Split(
        [items[at] for at in dev],
        [item for at, item in enumerate(items) if at not in gone],
        [items[at] for at in sorted(gone - set(dev))],
    )


def _relatives(items: Sequence[Item], threshold: float) -> list[list[list[int]]]:
    """For each item, the sets of items that are its copies, are near it, or share its material."""
    first, near = likenesses(items, threshold)
    copies, sharing = defaultdict(list), defaultdict(list)
    for at, item in enumerate(items):
        copies[first[at]].append(at)
        for material in filter(None, [plain(item.context), *item.images, item.audio]):
            sharing[material if isinstance(material, str) else material.key].append(at)
    close = defaultdict(list, {at: [same] for at, same in copies.items() if len(same) > 1})
    for a, b, _ in near:
        close[a].append(copies[b])
        close[b].append(copies[a])
    relatives = [list(close.get(original, ())) for original in first]
    for members in sharing.values():
        if 1 < len(members) <= MOST_ON_A_PASSAGE:
            for at in members:
                relatives[at].append(members)
    return relatives
