"""A scene as a picture, in the font that comes with matplotlib."""

import math
from typing import Any

from PIL import Image, ImageDraw, ImageOps

from helpers.authoring.generators.rebus.layers import (
    Layer,
    Pen,
    bar,
    blank,
    column,
    frame,
    placed,
    row,
    written,
)
from helpers.authoring.generators.rebus.scenes import COLOURS, ICONS, Scene, icon_name, unpack

SIDE, MARGIN = 512, 22
_SMOOTH = Image.Resampling.BICUBIC
_PENS: dict[str, dict[str, Any]] = {
    **{name: {"colour": colour} for name, colour in COLOURS.items()},
    "huge": {"size": 230, "stroke": 3},
    "tiny": {"size": 17},
    "heavy": {"size": 110, "stroke": 5},
    "pale": {"colour": "#DDDDDD"},
    "outlined": {"size": 100, "stroke": 3, "hollow": True},
}
_EDGES = {"top": (0, -1), "bottom": (0, 1), "left": (-1, 0), "corner": (1, 1)}


def picture(scene: Scene) -> Image.Image:
    layer = _draw(scene, Pen())
    layer.thumbnail((SIDE - 2 * MARGIN, SIDE - 2 * MARGIN), Image.Resampling.LANCZOS)
    return placed([(Image.new("RGBA", (SIDE, SIDE), "white"), 0, 0), (layer, 0, 0)]).convert("RGB")


def _draw(scene: Scene, pen: Pen) -> Layer:
    if isinstance(scene, list):
        return row([_draw(part, pen) for part in scene])
    if isinstance(scene, str):
        icon = icon_name(scene)
        return written(ICONS[icon], pen._replace(size=190)) if icon else written(scene, pen)
    name, parts, numbers = unpack(scene)
    if name in _PENS:
        return _draw(parts[0], pen._replace(**_PENS[name]))
    if name in _EDGES:
        return _at_edge(_draw(parts[0], pen._replace(size=46)), *_EDGES[name])
    if name == "within":
        return _within(_draw(parts[0], pen), parts[1], pen)
    if numbers:
        return _repeated(name, _draw(parts[0], pen), *numbers)
    return _lettered(name, parts[0], pen) or _arranged(name, *(_draw(p, pen) for p in parts))


def _lettered(name: str, word: str, pen: Pen) -> Layer | None:
    """The arrangements that move a word's letters one by one."""
    places = range(len(word))

    def letters() -> list[Layer]:
        return [written(letter, pen) for letter in word]

    match name:
        case "downwards" | "upwards":
            return column(letters()[:: 1 if name == "downwards" else -1], 14)
        case "rising" | "falling":
            return row(letters(), 12, [at * (48 if name == "falling" else -48) for at in places])
        case "wavy":
            return row(letters(), 10, [-46 * math.sin(at * math.pi / 2) for at in places])
        case "growing" | "shrinking":
            sizes = [30 + 150 * at // len(word) for at in places][:: 1 if name == "growing" else -1]
            sized = [written(c, pen._replace(size=s)) for c, s in zip(word, sizes, strict=True)]
            return row(sized, 8, [-letter.height / 2 for letter in sized])
        case "looped":
            radius, spots = 11 * len(word) + 30, []
            for at, letter in enumerate(letters()):
                turn = (at / (len(word) + 0.5) - 0.25) * math.tau
                turned = letter.rotate(-math.degrees(turn), _SMOOTH, expand=True)
                spots.append((turned, radius * math.sin(turn), -radius * math.cos(turn)))
            return placed(spots)
        case "crossed":
            steps = [(letter, 68 * (at - len(word) // 2)) for at, letter in enumerate(letters())]
            return placed([(c, x, 0) for c, x in steps] + [(c, 0, y) for c, y in steps if y])
    return None


def _arranged(name: str, first: Layer, second: Layer | None = None) -> Layer:
    width, height = first.size
    match name, second:
        case "over", Layer() as below:
            return column([first, bar(max(width, below.width) + 20), below])
        case "on", Layer() as below:
            return column([first, below], 14)
        case "around", Layer() as middle:
            sides = [first.rotate(90, expand=True), middle, first.rotate(-90, expand=True)]
            return column([first, row(sides), first])
        case "lined", _:
            return column([bar(width + 120), first, bar(width + 120)])
        case "boxed", _:
            return placed([(frame(width + 70, width + 70), 0, 0), (first, 0, 0)])
        case "tall", _:
            return first.resize((width, 8 * height), _SMOOTH)
        case "wide", _:
            return first.resize((3 * width, height), _SMOOTH)
        case "flipped", _:
            return first.rotate(180)
        case "mirrored", _:
            return ImageOps.mirror(first)
        case "tilted", _:
            return first.rotate(72, _SMOOTH, expand=True)
        case "sliced", _:
            upper, lower = (first.crop((0, y, width, y + height // 2)) for y in (0, height // 2))
            return placed([(upper, 0, 0), (lower, 10, height // 2 + 14)])
        case "struck", _:
            cross = blank(width + 30, height + 30)
            for start, end in [(0, cross.height), (cross.height, 0)]:
                ImageDraw.Draw(cross).line((0, start, cross.width, end), COLOURS["red"], 6)
            return placed([(first, 0, 0), (cross, 0, 0)])
        case "cracked", _:
            return _cracked(first)
    raise ValueError(f"no way to draw {name}")


def _cracked(layer: Layer) -> Layer:
    width, height = layer.size
    crack = [(width / 2 + (-12 if at % 2 else 12), height * at / 4) for at in range(5)]
    halves = []
    for edge, lean in [(width, 9), (0, -9)]:
        half = layer.copy()
        ImageDraw.Draw(half).polygon([*crack, (edge, height), (edge, 0)], (255, 255, 255, 0))
        halves.append((half.rotate(lean, _SMOOTH, expand=True), -lean * 1.4, 0.0))
    return placed(halves)


def _within(inner: Layer, text: str, pen: Pen) -> Layer:
    cut = text.rfind(" ") + 1 + len(text.split()[-1]) // 2  # the middle of the last word
    return row([written(text[:cut], pen), inner, written(text[cut:], pen)], 14)


def _at_edge(layer: Layer, across: int, down: int) -> Layer:
    side = SIDE - 2 * MARGIN
    x, y = across * ((side - layer.width) / 2 - 12), down * ((side - layer.height) / 2 - 12)
    return placed([(frame(side, side), 0, 0), (layer, x, y)])


def _repeated(name: str, layer: Layer, count: int, which: int = 0) -> Layer:
    if name == "copies":
        across = count if layer.width < 1.5 * layer.height else 2 if count > 6 else 1
        return column([row([layer] * across, 44 if across == 2 else 18)] * (count // across))
    step = layer.height + 26
    spots = [(layer, 0.0, float(at * step)) for at in range(1, count + 1)]
    if name == "gap":
        spots[which - 1] = (frame(*layer.size, "#999999"), 0, which * step)
    else:
        arrow = written("←", Pen(110, COLOURS["red"], 2))
        spots.append((arrow, layer.width / 2 + 70, which * step))
    return placed(spots)
