"""Non-geometric reasoning: counts, sequences and growing patterns."""

from math import comb

from helpers.authoring.generators.maths.family import Facts, Family, Words, distinct, each
from helpers.authoring.generators.maths.figure_scene import Scene

LISTED = "The sequence goes {terms[0]}, {terms[1]}, {terms[2]}, {terms[3]}."


def _counters(scene: Scene, circles: int, squares: int) -> None:
    for at in range(circles):
        scene.circle((256 + 118 * (at - (circles - 1) / 2), 160), 44, "red", filled=True)
    for at in range(squares):
        scene.box((214 + 118 * (at - (squares - 1) / 2), 305), 84, 84, "blue", filled=True)


def _cards(scene: Scene, terms: tuple[int, ...]) -> None:
    for at, term in enumerate(terms):
        scene.box((22 + 120 * at, 190), 106, 130)
        scene.label((75 + 120 * at, 255), term, 58)


def _steady(starts: range, steps: range) -> list[Facts]:
    return each(terms=[tuple(range(a, a + 4 * d, d)) for a in starts for d in steps])


def _dots(scene: Scene, first: int, growth: int) -> None:
    for stage in range(3):
        x = 96 + 160 * stage
        cells = [(column, 0, "red") for column in range(first)]
        cells += [(column, row + 1, "blue") for row in range(stage) for column in range(growth)]
        for column, row, colour in cells:
            scene.circle((x - 48 + 32 * column, 290 - 42 * row), 11, colour, filled=True)
        scene.line((x - 66, 322), (x + 66, 322), width=3)
        scene.label((x, 358), f"stage {stage + 1}", 30)


def _quadratic_sum(terms: tuple[int, ...], count: int, divisor: int) -> int:
    a, b, c, _ = terms
    return (count * a + comb(count, 2) * (b - a) + comb(count, 3) * (c - 2 * b + a)) % divisor


FAMILIES = (
    Family(
        "count-shapes",
        1,
        Words(
            "Red circles: {circles}. Blue squares: {squares}.",
            "Count only the {kind}.",
            "How many of those are there?",
            "Counting the {kind} gives {answer}.",
        ),
        _counters,
        lambda kind, **counts: counts[kind.split()[1]],
        image=distinct("circles squares", range(1, 5)),
        audio=each(kind=("red circles", "blue squares")),
    ),
    Family(
        "read-term",
        1,
        Words(
            LISTED,
            "We want the {place} number.",
            "Which number of the sequence is that?",
            "The {place} number is {answer}.",
        ),
        _cards,
        lambda terms, place: terms[{"first": 0, "second": 1, "last": 3}[place]],
        image=_steady(range(11, 19), range(2, 6)),
        audio=each(place=("first", "second", "last")),
    ),
    Family(
        "later-term",
        2,
        Words(
            LISTED,
            "We want term number {place}.",
            "The pattern goes on. What is that term?",
            "Each step adds {terms[1]} - {terms[0]}, so term {place} is {answer}.",
        ),
        _cards,
        lambda terms, place: terms[0] + (place - 1) * (terms[1] - terms[0]),
        image=_steady(range(1, 7), range(2, 6)),
        audio=each(place=range(5, 10)),
        chinese=Words(
            "数列的前四项是{terms[0]}、{terms[1]}、{terms[2]}、{terms[3]}。",
            "我们要找第{place}项。",
            "按这个规律，这一项是多少？",
            "每一步增加{terms[1]} - {terms[0]}，所以第{place}项是{answer}。",
        ),
    ),
    Family(
        "growing-dots",
        3,
        Words(
            "A pattern starts with {first} dots, and each stage adds {growth}.",
            "We build stage number {stage}.",
            "Each dot costs {cost} cents. How many cents does that stage cost?",
            "It has {first} + {growth} × ({stage} - 1) dots at {cost} cents each: {answer}.",
        ),
        _dots,
        lambda first, growth, stage, cost: (first + growth * (stage - 1)) * cost,
        image=each(first=range(2, 5), growth=range(2, 5)),
        audio=each(stage=range(6, 13)),
        text=each(cost=range(2, 7)),
    ),
    Family(
        "quadratic-sum",
        4,
        Words(
            LISTED,
            "Add up the first {count} terms.",
            "The second differences are constant. Find the sum's remainder on division by "
            "{divisor}.",
            "The sum is {count} times the first term, plus C({count}, 2) times the first "
            "difference, plus C({count}, 3) times the second. Modulo {divisor} that is {answer}.",
        ),
        _cards,
        _quadratic_sum,
        image=each(
            terms=[
                tuple(a + b * n + c * comb(n, 2) for n in range(4))
                for a in range(1, 5)
                for b in range(2, 6)
                for c in range(2, 5)
            ]
        ),
        audio=each(count=range(21, 29)),
        text=each(divisor=(37, 41, 43)),
    ),
)
