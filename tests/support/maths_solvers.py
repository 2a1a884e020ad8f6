"""A second solver for each family of built-in maths items.

Each reads only the item's English words, and works by search, simulation or coordinates where the
generator has a formula.
"""

import re
import statistics
from datetime import datetime, timedelta
from fractions import Fraction
from itertools import count

import numpy as np


def numbers(text):
    return [int(found) for found in re.findall(r"\d+", text)]


def meant(item, *names):
    """The place among `names` of the one that the speech names."""
    (place,) = [at for at, name in enumerate(names) if name in item.transcript]
    return place


def read_off(*names):
    """The caption gives a number for each name, in this order."""

    def solve(item):
        assert sorted(names, key=item.caption.lower().index) == list(names)
        return numbers(item.caption)[
            meant(item._replace(transcript=item.transcript.lower()), *names)
        ]

    return solve


def word_after(pattern):
    return lambda item: re.search(
        pattern.format(("red", "blue")[meant(item, "red", "blue")]), item.caption
    )[1]


def of_numbers(solve):
    return lambda item: solve(*numbers(" ".join(item)))


def third_angle(left, dotted):
    apex = np.linalg.solve(
        [[np.tan(np.radians(left)), -1], [np.tan(np.radians(dotted)), 1]],
        [0, np.tan(np.radians(dotted))],
    )
    first, second = -apex, np.array([1, 0]) - apex
    return round(np.degrees(np.arccos(first @ second / np.hypot(*first) / np.hypot(*second))))


def trapezium(top, bottom, height, scale):
    x, y = scale * np.array([(0, 0), (bottom, 0), (top + 1, height), (1, height)]).T
    return Fraction(int(x @ np.roll(y, -1) - y @ np.roll(x, -1)), 2)


def cevian(left, right, base, ratio):
    x = Fraction(left**2 - right**2 + base**2, 2 * base)
    height_squared = left**2 - x**2
    assert height_squared > 0
    return (x - Fraction(base, ratio + 1)) ** 2 + height_squared


def filled_can(radius, height, percent):
    x = np.linspace(-radius, radius, 200_001)
    disc = np.trapezoid(2 * np.sqrt(radius**2 - x**2), x)
    return Fraction(disc * height * percent / 100 / np.pi).limit_denominator(100)


def diagonal_cubes(length, width, height, edge):
    sides = [Fraction(side, edge) for side in (length, width, height)]
    return len({step / side for side in sides for step in range(int(side))})  # where it enters one


def pie_votes(item):
    *percents, voters = numbers(" ".join(item))
    assert sum(percents) == 100
    shares = zip(("red", "blue", "green"), percents, strict=True)
    return sum(Fraction(voters * share, 100) for name, share in shares if name not in item.question)


def variance(one, two, three, ones, twos, threes, late, mark):
    marks = [one] * ones + [two] * twos + [three] * threes + [mark] * late
    return statistics.pvariance(map(Fraction, marks))


def through(points, x):
    return round(np.polyval(np.polyfit(*zip(*points, strict=True), len(points) - 1), x))


def orbit_sum(_from, _to, *rest):
    *values, term, terms = rest
    total = 0
    for _ in range(terms):
        total, term = total + term, values[term - 1]
    return total


def extended(terms, length, order):
    """The sequence carried on so that its differences of this order stay the same."""
    terms = list(terms)
    assert len(set(np.diff(terms, order))) == 1
    bend = terms[2] - 2 * terms[1] + terms[0] if order == 2 else 0
    while len(terms) < length:
        terms.append(2 * terms[-1] - terms[-2] + bend)
    return terms[:length]


def slow_clock(minute, hour, slow, target):
    now = datetime(2000, 1, 1, hour, minute) + timedelta(minutes=slow)
    return next(n for n in count() if now + timedelta(minutes=n) == datetime(2000, 1, 1, target))


def hands_angle(minute, hour, wait, speed):
    then = datetime(2000, 1, 1, hour, minute) + speed * timedelta(minutes=wait)
    turns = np.exp(2j * np.pi * np.array([(then.hour + then.minute / 60) / 12, then.minute / 60]))
    return Fraction(abs(np.angle(turns[0] / turns[1], deg=True))).limit_denominator(10)


SOLVERS = {
    "written-area": read_off("circle", "square", "triangle"),
    "count-sides": read_off("red", "blue"),
    "third-angle": of_numbers(third_angle),
    "trapezium": of_numbers(trapezium),
    "cevian": of_numbers(cevian),
    "name-solid": word_after(r"{} (\w+)"),
    "written-volume": read_off("cube", "cylinder", "cone"),
    "box-volume": of_numbers(lambda *sides: np.ones(sides).size),
    "filled-can": of_numbers(filled_can),
    "diagonal-cubes": of_numbers(diagonal_cubes),
    "read-bar": read_off("apples", "lemons", "grapes"),
    "read-table": read_off("monday", "tuesday", "friday"),
    "growing-bar": of_numbers(lambda red, blue, growth: next(iter(range(red, 99)[growth:]))),
    "pie-votes": pie_votes,
    "variance": of_numbers(variance),
    "value-table": of_numbers(lambda *n: dict(zip(n[:3], n[3:6], strict=True))[n[6]]),
    "trend": word_after(r"{} line (?:is )?(\w+)"),
    "line-value": of_numbers(lambda y0, x0, y1, x1, x: through([(x0, y0), (x1, y1)], x)),
    "parabola": of_numbers(lambda low, high, a, x: round(a * np.polyval(np.poly([low, high]), x))),
    "orbit-sum": of_numbers(orbit_sum),
    "count-shapes": read_off("circles", "squares"),
    "read-term": lambda item: numbers(item.caption)[
        meant(item, "first", "second", "third", "last")
    ],
    "later-term": of_numbers(lambda *n: extended(n[:4], n[4], 1)[-1]),
    "growing-dots": of_numbers(
        lambda first, growth, stage, cost: cost * extended([first, first + growth], stage, 1)[-1]
    ),
    "quadratic-sum": of_numbers(lambda *n: sum(extended(n[:4], n[4], 2)) % n[5]),
    "price-tag": read_off("book", "shirt", "ticket"),
    "read-weight": read_off("red", "blue", "green"),
    "ruler": of_numbers(lambda start, end, added: len(range(start, end + added))),
    "slow-clock": of_numbers(slow_clock),
    "hands-angle": of_numbers(hands_angle),
}
