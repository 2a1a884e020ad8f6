"""Solid geometry."""

from math import gcd

from helpers.authoring.generators.maths.family import Family, Words, each, read_off
from helpers.authoring.generators.maths.figure_scene import Point, Scene, arc


def _cuboid(scene: Scene, corner: Point, size: tuple[float, float, float], colour: str) -> None:
    (x, y), (width, height, depth) = corner, size
    right, bottom = x + width, y + height
    scene.box(corner, width, height, colour)
    scene.line(
        (x, y),
        (x + depth, y - depth),
        (right + depth, y - depth),
        (right + depth, bottom - depth),
        (right, bottom),
        colour=colour,
    )
    scene.line((right, y), (right + depth, y - depth), colour=colour)


def _solid(scene: Scene, kind: str, centre: Point, reach: float, colour: str = "black") -> None:
    x, y = centre
    radius, top, bottom = 0.75 * reach, y - 0.8 * reach, y + 0.8 * reach
    if kind == "cube":
        size = (1.3 * reach, 1.3 * reach, 0.5 * reach)
        _cuboid(scene, (x - 0.9 * reach, y - 0.35 * reach), size, colour)
    elif kind == "sphere":
        scene.circle(centre, reach, colour)
        scene.line(*arc(centre, reach, 180, 360, 0.3), colour=colour, width=3)
        scene.line(*arc(centre, reach, 0, 180, 0.3), colour=colour, width=1)
    else:
        scene.line(*arc((x, bottom), radius, 180, 360, 0.3), colour=colour)
        scene.line(*arc((x, bottom), radius, 0, 180, 0.3), colour=colour, width=1)
        if kind == "cylinder":
            scene.line(*arc((x, top), radius, squash=0.3), colour=colour)
        for side in (-radius, radius):
            upper = (x + side, top) if kind == "cylinder" else (x, y - reach)
            scene.line((x + side, bottom), upper, colour=colour)


def _two_solids(scene: Scene, red: str, blue: str) -> None:
    _solid(scene, red, (135, 256), 105, "red")
    _solid(scene, blue, (377, 256), 105, "blue")


def _volumes(scene: Scene, **volumes: int) -> None:
    for y, (kind, volume) in zip((92, 256, 420), volumes.items(), strict=True):
        _solid(scene, kind, (88, y), 64)
        scene.label((325, y), f"{kind}: {volume}", 50)


def _box(scene: Scene, length: int, width: int) -> None:
    _cuboid(scene, (60, 190), (270, 190, 95), "black")
    scene.label((195, 420), length, 48)
    scene.label((418, 362), width, 48)
    scene.label((256, 480), "not to scale", 24)


def _can(scene: Scene, radius: int) -> None:
    _solid(scene, "cylinder", (256, 246), 190)
    scene.line((256, 94), (398, 94))
    scene.dot((256, 94))
    scene.label((310, 76), radius, 32)
    scene.label((256, 480), "not to scale", 24)


def _cubes_crossed(length: int, width: int, height: int, edge: int) -> int:
    a, b, c = length // edge, width // edge, height // edge
    return a + b + c - gcd(a, b) - gcd(b, c) - gcd(a, c) + gcd(a, b, c)


FAMILIES = (
    read_off(
        "name-solid",
        Words(
            "There is a red {red} and a blue {blue}.",
            "Look at the {colour} solid.",
            "What kind of solid is that one?",
            "The {colour} solid is a {answer}.",
        ),
        _two_solids,
        values=("cube", "cylinder", "cone", "sphere"),
        colour="red blue",
    ),
    read_off(
        "written-volume",
        Words(
            "The cube has volume {cube}, the cylinder {cylinder}, the cone {cone}.",
            "Look at the {solid}.",
            "What is the volume of that solid?",
            "The {solid} is meant, and its volume is given as {answer}.",
        ),
        _volumes,
        values=(21, 27, 35, 42, 48, 56, 64, 72),
        solid="cube cylinder cone",
    ),
    Family(
        "box-volume",
        2,
        Words(
            "A box is {length} long and {width} wide.",
            "The box is {height} units high.",
            "Find its volume.",
            "The volume is {length} × {width} × {height} = {answer}.",
        ),
        _box,
        lambda length, width, height: length * width * height,
        image=each(length=range(5, 10), width=range(2, 5)),
        audio=each(height=range(3, 10)),
        chinese=Words(
            "长方体的长是{length}，宽是{width}。",
            "长方体的高是{height}。",
            "它的体积是多少？",
            "体积是{length} × {width} × {height} = {answer}。",
        ),
    ),
    Family(
        "filled-can",
        3,
        Words(
            "A cylinder has a radius of {radius}.",
            "The cylinder is {height} units high.",
            "Water fills {percent} percent of it. Find the water's volume divided by pi.",
            "{percent} percent of {radius}² × {height} is {answer}.",
        ),
        _can,
        lambda radius, height, percent: radius**2 * height * percent // 100,
        image=each(radius=range(2, 14, 2)),
        audio=each(height=range(5, 13)),
        text=each(percent=(25, 50, 75)),
    ),
    Family(
        "diagonal-cubes",
        4,
        Words(
            "A block is {length} long and {width} wide.",
            "The block is {height} units high.",
            "It is made of cubes of edge {edge}. How many does its space diagonal pass through?",
            "Count the cubes along each edge of {length} × {width} × {height}, add the three, take "
            "off each pair's greatest common divisor and add that of all three: {answer}.",
        ),
        _box,
        _cubes_crossed,
        image=each(length=range(36, 66, 6), width=range(12, 36, 6)),
        audio=each(height=range(18, 54, 6)),
        text=each(edge=(1, 2, 3)),
    ),
)
