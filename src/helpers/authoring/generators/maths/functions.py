"""Functions."""

from itertools import permutations

from helpers.authoring.generators.maths.family import Family, Words, distinct, each, read_off
from helpers.authoring.generators.maths.figure_scene import Scene

RISES = {"increasing": 130, "decreasing": -130, "constant": 0}


def _two_lines(scene: Scene, red: str, blue: str) -> None:
    scene.axes((60, 440))
    for colour, trend in [("red", red), ("blue", blue)]:
        scene.line((95, 240 + RISES[trend]), (455, 240 - RISES[trend]), colour=colour, width=8)


def _line(scene: Scene, first: int, second: int) -> None:
    scene.axes((110, 430))
    scene.line((50, 390), (430, 86), colour="blue")
    for x, y, text in [(110, 342, f"(0, {first})"), (280, 206, f"(1, {second})")]:
        scene.dot((x, y))
        scene.label((x + 95, y + 22), text, 38)


def _parabola(scene: Scene, low: int, high: int) -> None:
    scene.axes((70, 300))
    curve = [(x, 400 - (x - 280) ** 2 / 100) for x in range(110, 451, 10)]
    scene.line(*curve, colour="blue")
    for x, side, root in [(180, -22, low), (380, 22, high)]:
        scene.dot((x, 300))
        scene.label((x + side, 335), root, 40)


def _mapping(scene: Scene, values: tuple[int, ...]) -> None:
    for step in range(1, 6):
        scene.line((80 + 72 * step, 430), (80 + 72 * step, 55), colour="grey", width=2)
        scene.line((80, 430 - 72 * step), (455, 430 - 72 * step), colour="grey", width=2)
        scene.label((80 + 72 * step, 460), step, 30)
        scene.label((52, 430 - 72 * step), step, 30)
    scene.axes((80, 430))
    for x, y in enumerate(values, 1):
        scene.dot((80 + 72 * x, 430 - 72 * y), "red")


def _orbit_sum(values: tuple[int, ...], start: int, terms: int) -> int:
    cycle = [start]
    while (following := values[cycle[-1] - 1]) != start:
        cycle.append(following)
    rounds, rest = divmod(terms, len(cycle))
    return rounds * sum(cycle) + sum(cycle[:rest])


FAMILIES = (
    Family(
        "value-table",
        1,
        Words(
            "The inputs 3, 5 and 7 give {at_3}, {at_5} and {at_7}.",
            "The input number is {x}.",
            "What is the output for that input?",
            "The row for the input {x} has the output {answer}.",
        ),
        lambda scene, **outputs: scene.table(
            [("Input", "Output"), *zip((3, 5, 7), outputs.values(), strict=True)]
        ),
        lambda x, **outputs: outputs[f"at_{x}"],
        image=distinct("at_3 at_5 at_7", (10, 12, 18, 22, 26, 31, 38, 44)),
        audio=each(x=(3, 5, 7)),
    ),
    read_off(
        "trend",
        Words(
            "The red line is {red}, the blue line {blue}.",
            "Look at the {colour} line.",
            "How does that function behave?",
            "From left to right, the {colour} line is {answer}.",
        ),
        _two_lines,
        values=RISES,
        colour="red blue",
    ),
    Family(
        "line-value",
        2,
        Words(
            "A line has height {first} at 0 and height {second} at 1.",
            "The input number is {x}.",
            "Find the line's height at that input.",
            "The slope is {second} - {first}, so at {x} the line has reached {answer}.",
        ),
        _line,
        lambda first, second, x: first + (second - first) * x,
        image=each(first=range(1, 5), second=range(5, 10)),
        audio=each(x=range(3, 10)),
        chinese=Words(
            "一条直线在0处的值是{first}，在1处的值是{second}。",
            "自变量的值是{x}。",
            "这时函数的值是多少？",
            "斜率是{second} - {first}，所以在{x}处的值是{answer}。",
        ),
    ),
    Family(
        "parabola",
        3,
        Words(
            "A parabola has the roots {low} and {high}.",
            "The leading coefficient is {leading}.",
            "Find the value of this quadratic at {x}.",
            "The value is {leading} × ({x} - {low}) × ({x} - {high}) = {answer}.",
        ),
        _parabola,
        lambda low, high, leading, x: leading * (x - low) * (x - high),
        image=each(low=range(1, 4), high=range(4, 8)),
        audio=each(leading=range(3, 10)),
        text=each(x=range(8, 13)),
    ),
    Family(
        "orbit-sum",
        4,
        Words(
            "The function sends 1 to 5, in order, to {values[0]}, {values[1]}, {values[2]}, "
            "{values[3]}, {values[4]}.",
            "The first term is {start}.",
            "Each next term is the function's value at the last. Sum the first {terms} terms.",
            "From {start} the terms run in a cycle. Whole cycles and the rest, {terms} terms in "
            "all, sum to {answer}.",
        ),
        _mapping,
        _orbit_sum,
        image=each(
            values=[p for p in permutations(range(1, 6)) if all(y != x for x, y in enumerate(p, 1))]
        ),
        audio=each(start=range(1, 6)),
        text=each(terms=(101, 203, 307, 419)),
    ),
)
