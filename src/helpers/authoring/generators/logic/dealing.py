"""Choosing and placing the options, so that neither length nor position gives the key away."""

from collections import defaultdict

from helpers.authoring.generators.logic.question_drafts import Draft, Structure, Writer

TRIES = 30
SLACK = 1.0  # how many items a rule of thumb may run ahead of chance, or behind it

Options = tuple[str, ...]


class Dealer:
    """Keeps count over a whole set: of its questions, its keys' places and their lengths."""

    def __init__(self) -> None:
        self._seen: set[tuple[str, ...]] = set()
        self._places: dict[int, list[int]] = defaultdict(list)
        self._leads: dict[tuple[Structure, str], list[float]] = defaultdict(lambda: [0.0] * 3)

    def deal(self, structure: Structure, writer: Writer) -> tuple[Draft, Options] | None:
        """A new question with its options in order, unless none could be found."""
        leads = self._leads[structure, writer.language]
        best: tuple[float, list[float], Draft, Options] | None = None
        for _ in range(TRIES):
            if (draft := structure.write(writer)) is None:
                continue
            for options in _choices(draft, writer):
                if _content(draft, options) in self._seen:
                    continue
                after = [a + b for a, b in zip(leads, _gains(draft.right, options), strict=True)]
                worst = max(SLACK, *map(abs, after))
                if best is None or worst < best[0]:
                    best = worst, after, draft, options
            if best and best[0] <= SLACK:
                break
        if best is None:
            return None
        _, leads[:], draft, options = best
        self._seen.add(_content(draft, options))
        return draft, draft.order or self._placed(options, writer)

    def _placed(self, options: Options, writer: Writer) -> Options:
        places = self._places[len(options)]
        if not places:  # each place comes up once before any comes up again
            places += writer.shuffled(range(len(options)))
        placed = writer.shuffled(options[1:])
        placed.insert(places.pop(), options[0])
        return tuple(placed)


def _content(draft: Draft, options: Options) -> tuple[str, ...]:
    return draft.context, draft.question, *sorted(options)


def _choices(draft: Draft, writer: Writer) -> list[Options]:
    """Sets of options, the key first. The most tempting leads; the rest vary the key's rank."""
    if draft.order:
        return [draft.order]
    needed, size = writer.options - 1, len(draft.right)
    wrong = [text for text in dict.fromkeys(draft.wrong) if text != draft.right]
    shorter = [text for text in wrong if len(text) < size]
    others = [text for text in wrong if len(text) >= size]
    sets = [wrong[:needed]]
    sets += [shorter[:k] + others[: needed - k] for k in writer.shuffled(range(needed + 1))]
    return [(draft.right, *chosen) for chosen in sets if len(chosen) == needed]


def _gains(right: str, options: Options) -> list[float]:
    """Over chance: picking the longest, picking the shortest, and leaning towards the longer."""
    sizes, size = [len(option) for option in options], len(right)
    share, chance = 1 / sizes.count(size), 1 / len(sizes)
    lean = sum((size > other) - (size < other) for other in sizes) * chance / 2
    return [share * (size == max(sizes)) - chance, share * (size == min(sizes)) - chance, lean]
