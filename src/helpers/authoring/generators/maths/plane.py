"""Plane geometry."""

from fractions import Fraction

from helpers.authoring.generators.maths.family import Family, Words, each, read_off
from helpers.authoring.generators.maths.figure_scene import Scene, arc, around


def _areas(scene: Scene, **areas: int) -> None:
    scene.circle((92, 96), 60)
    scene.box((36, 200), 112, 112)
    scene.shape([(92, 356), (156, 472), (28, 472)])
    for y, (shape, area) in zip((96, 256, 416), areas.items(), strict=True):
        scene.label((330, y), f"{shape}: {area}", 50)


def _polygons(scene: Scene, red: int, blue: int) -> None:
    for x, colour, sides in [(132, "red", red), (380, "blue", blue)]:
        corners = [around((x, 256), 108, 270 + 360 * (at + 0.5) / sides) for at in range(sides)]
        scene.shape(corners, colour, filled=True)


def _triangle(scene: Scene, left: int) -> None:
    scene.shape([(50, 400), (465, 400), (270, 100)])
    scene.line(*arc((50, 400), 55, 0, 54), width=3)
    scene.label((160, 362), f"{left}°", 44)
    scene.dot((415, 374))
    scene.label((268, 168), "x", 44)
    scene.label((256, 465), "not to scale", 24)


def _trapezium(scene: Scene, top: int, bottom: int) -> None:
    scene.shape([(150, 160), (340, 160), (460, 360), (50, 360)])
    scene.label((245, 122), top, 48)
    scene.label((255, 402), bottom, 48)
    scene.label((256, 470), "not to scale", 24)


def _cevian(scene: Scene, left: int, right: int) -> None:
    scene.shape([(60, 380), (450, 380), (220, 90)])
    scene.line((220, 90), (180, 380))
    for place, text in [((220, 58), "A"), ((45, 412), "B"), ((465, 412), "C"), ((180, 415), "D")]:
        scene.label(place, text, 36)
    scene.label((95, 220), left, 44)
    scene.label((380, 220), right, 44)
    scene.label((256, 475), "not to scale", 24)


def _stewart(left: int, right: int, base: int, ratio: int) -> Fraction:
    parts = ratio + 1
    return Fraction((ratio * left**2 + right**2) * parts - ratio * base**2, parts**2)


FAMILIES = (
    read_off(
        "written-area",
        Words(
            "The circle has area {circle}, the square {square}, the triangle {triangle}.",
            "Look at the {shape}.",
            "What is the area of that shape?",
            "The {shape} is meant, and its area is given as {answer}.",
        ),
        _areas,
        values=(12, 16, 18, 24, 25, 32, 36, 45),
        shape="circle square triangle",
    ),
    read_off(
        "count-sides",
        Words(
            "The red shape has {red} corners, the blue shape {blue}.",
            "Look at the {colour} shape.",
            "How many sides does that shape have?",
            "The {colour} shape has {answer} corners, and as many sides.",
        ),
        _polygons,
        values=range(3, 7),
        colour="red blue",
    ),
    Family(
        "third-angle",
        2,
        Words(
            "A triangle has angles of {left} degrees, x, and one with a dot.",
            "The dotted angle is {dotted} degrees.",
            "Find x in degrees.",
            "A triangle's angles sum to 180, so x = 180 - {left} - {dotted} = {answer}.",
        ),
        _triangle,
        lambda left, dotted: 180 - left - dotted,
        image=each(left=range(35, 80, 5)),
        audio=each(dotted=range(35, 80, 5)),
        chinese=Words(
            "三角形的一个角是{left}度，一个角标有圆点，还有一个角是x。",
            "标有圆点的角是{dotted}度。",
            "x是多少度？",
            "三角形内角和是180度，所以x = 180 - {left} - {dotted} = {answer}。",
        ),
    ),
    Family(
        "trapezium",
        3,
        Words(
            "A trapezoid has parallel sides of {top} and {bottom}.",
            "The height is {height} units.",
            "Every length is multiplied by {scale}. Find the new area.",
            "The area ({top} + {bottom}) × {height} / 2 grows by {scale}², which gives {answer}.",
        ),
        _trapezium,
        lambda top, bottom, height, scale: (top + bottom) * height * scale**2 // 2,
        image=each(top=range(3, 8), bottom=range(9, 14)),
        audio=each(height=range(4, 14, 2)),
        text=each(scale=range(2, 6)),
    ),
    Family(
        "cevian",
        4,
        Words(
            "In triangle ABC, AB is {left}, AC is {right}, and D lies on the base.",
            "The base is {base} units long.",
            "DC is {ratio} times BD. Find the square of AD exactly.",
            "Stewart's theorem with sides {left}, {right}, base {base} and ratio 1:{ratio} "
            "gives {answer}.",
        ),
        _cevian,
        _stewart,
        image=each(left=range(7, 11), right=range(11, 15)),
        audio=each(base=range(9, 16)),
        text=each(ratio=range(2, 5)),
    ),
)
