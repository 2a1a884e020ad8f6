"""A figure as strokes and labels on a square of 512, from which both its pictures are made."""

import math
from collections.abc import Sequence
from typing import NamedTuple

SIDE = 512
Point = tuple[float, float]


class Stroke(NamedTuple):
    points: tuple[tuple[int, int], ...]
    colour: str
    width: int
    filled: bool


class Label(NamedTuple):
    centre: tuple[int, int]
    text: str
    size: int
    colour: str


def _whole(point: Point) -> tuple[int, int]:
    # The marks go into a key, and the last bit of a sine differs between machines.
    return math.floor(point[0] + 0.503), math.floor(point[1] + 0.503)


def around(centre: Point, radius: float, degrees: float, squash: float = 1) -> Point:
    """Anticlockwise from the right, as in a textbook."""
    angle = math.radians(degrees)
    return centre[0] + radius * math.cos(angle), centre[1] - radius * squash * math.sin(angle)


def arc(
    centre: Point, radius: float, start: float = 0, end: float = 360, squash: float = 1
) -> list[Point]:
    steps = 8 if radius < 12 else 16 if radius < 30 else 40
    angles = (start + (end - start) * step / steps for step in range(steps + 1))
    return [around(centre, radius, angle, squash) for angle in angles]


class Scene:
    def __init__(self) -> None:
        self.marks: list[Stroke | Label] = []

    def line(self, *points: Point, colour: str = "black", width: int = 4) -> None:
        self.marks.append(Stroke(tuple(map(_whole, points)), colour, width, False))

    def shape(
        self, points: Sequence[Point], colour: str = "black", *, filled: bool = False
    ) -> None:
        self.marks.append(Stroke(tuple(map(_whole, [*points, points[0]])), colour, 4, filled))

    def box(
        self,
        corner: Point,
        width: float,
        height: float,
        colour: str = "black",
        filled: bool = False,
    ) -> None:
        x, y = corner
        corners = [(x, y), (x + width, y), (x + width, y + height), (x, y + height)]
        self.shape(corners, colour, filled=filled)

    def circle(
        self, centre: Point, radius: float, colour: str = "black", filled: bool = False
    ) -> None:
        self.shape(arc(centre, radius)[:-1], colour, filled=filled)

    def dot(self, centre: Point, colour: str = "black") -> None:
        self.line(*arc(centre, 4), colour=colour, width=9)

    def label(self, centre: Point, text: object, size: int = 40, colour: str = "black") -> None:
        self.marks.append(Label(_whole(centre), str(text), size, colour))

    def table(self, rows: Sequence[Sequence[object]]) -> None:
        """Two columns, the first row being the heading."""
        top, height = 256 - 45 * len(rows), 90
        self.box((30, top), 452, height * len(rows))
        self.line((280, top), (280, top + height * len(rows)))
        for at, (left, right) in enumerate(rows):
            if at:
                self.line((30, top + at * height), (482, top + at * height))
            self.label((155, top + (at + 0.5) * height), left, 44 if at else 38)
            self.label((381, top + (at + 0.5) * height), right, 48 if at else 38)

    def axes(self, origin: Point) -> None:
        x, y = origin
        self.line((30, y), (485, y), width=3)
        self.line((473, y - 8), (485, y), (473, y + 8), width=3)
        self.line((x, 480), (x, 30), width=3)
        self.line((x - 8, 42), (x, 30), (x + 8, 42), width=3)
        self.label((485, y + 26), "x", 28)
        self.label((x - 26, 30), "y", 28)
