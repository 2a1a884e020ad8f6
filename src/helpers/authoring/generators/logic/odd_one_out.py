"""Words, pairs of words, numbers and groups of letters, of which one does not belong."""

from collections.abc import Callable
from math import isqrt
from string import ascii_uppercase

from helpers.authoring.generators.logic.question_drafts import Draft, Structure, Writer

# No property listed here may single out any number but the key.
PROPERTIES: dict[str, Callable[[int], object]] = {
    **{f"multiple_{k}": (lambda n, k=k: n % k == 0) for k in (2, 3, 5, 7, 11, 13)},
    "square": lambda n: isqrt(n) ** 2 == n,
    "prime": lambda n: all(n % k for k in range(2, isqrt(n) + 1)),
    "palindrome": lambda n: str(n) == str(n)[::-1],
    "digit_sum": lambda n: sum(map(int, str(n))),
    "digits": lambda n: len(str(n)),
}


def words(w: Writer) -> Draft:
    family, other = w.some("families", 2)
    # Higher rungs take the stranger from a neighbouring category.
    usual, odd = w.rng.sample(family, 2)
    if w.rung < 3:
        odd = w.rng.choice(other)
    right = w.rng.choice(odd[1:])
    reasoning = w.say("category", odd=right, category=usual[0])
    return Draft("", w.say("which_word"), right, w.shuffled(usual[1:]), reasoning)


def pairs(w: Writer) -> Draft:
    usual, odd = w.some("relations", 2)
    members = w.shuffled(usual[1:])
    right = w.rng.choice(odd[1:])
    if w.rung == 5:  # the same relation, the other way round
        right = "–".join(members.pop().split("–")[::-1])
    reasoning = w.say("relation", odd=right, relation=usual[0])
    return Draft("", w.say("which_pair"), right, members, reasoning)


def _singled_out(values: list[object]) -> int | None:
    lone = [value for value in set(values) if values.count(value) == 1]
    return values.index(lone[0]) if len(set(values)) == 2 and len(lone) == 1 else None


def numbers(w: Writer) -> Draft | None:
    easy, middling = ["multiple_2", "multiple_5"], ["multiple_3", "multiple_7", "square"]
    name = w.rng.choice(w.by_rung(easy, easy, middling, middling, ["prime", "multiple_13"]))
    span = range(10, 100) if w.rung < 4 and name != "square" else range(100, 500)
    has = PROPERTIES[name]
    usual = w.rng.sample([n for n in span if has(n)], w.options - 1)
    odd = w.rng.choice(span)
    for _ in range(20):
        lone = (_singled_out([test(n) for n in [odd, *usual]]) for test in PROPERTIES.values())
        if not has(odd) and all(at in (0, None) for at in lone):
            reasoning = w.say("property", odd=odd, property=w["properties"][name])
            return Draft("", w.say("which_number"), str(odd), list(map(str, usual)), reasoning)
        odd = w.rng.choice(span)
    return None


def letter_groups(w: Writer) -> Draft:
    usual = [w.rng.randint(1, 3) for _ in range(w.by_rung(2, 2, 2, 3, 4))]
    odd, at = list(usual), w.rng.randrange(len(usual))
    odd[at] = w.rng.choice([gap for gap in (1, 2, 3) if gap != usual[at]])
    starts = w.rng.sample(range(26 - max(sum(usual), sum(odd))), w.options)

    def group(start: int, gaps: list[int]) -> str:
        return "".join(ascii_uppercase[start + sum(gaps[:n])] for n in range(len(gaps) + 1))

    right = group(starts[0], odd)
    reasoning = w.say("gaps", odd=right, gaps=", ".join(f"+{gap}" for gap in usual))
    return Draft("", w.say("which_group"), right, [group(s, usual) for s in starts[1:]], reasoning)


STRUCTURES = (
    Structure("words", words, "inductive", (1, 2, 3), proved=False, fewest=3),
    Structure("numbers", numbers, "inductive", (2, 3, 4, 5), fewest=4),
    Structure("pairs", pairs, "analogical", (3, 4, 5), proved=False, fewest=4),
    Structure("letter groups", letter_groups, "inductive", (4, 5), fewest=4),
)
