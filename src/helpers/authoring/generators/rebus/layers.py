"""Transparent layers of ink, and ways of putting them together."""

from collections.abc import Sequence
from typing import NamedTuple

from PIL import Image, ImageDraw

from helpers.media.fonts import font_for

INK = "#111111"
Layer = Image.Image


class Pen(NamedTuple):
    size: int = 72
    colour: str = INK
    stroke: int = 0
    hollow: bool = False


def blank(width: float, height: float) -> Layer:
    return Image.new("RGBA", (round(width), round(height)), (255, 255, 255, 0))


def trimmed(layer: Layer) -> Layer:
    return layer.crop(layer.getbbox())


def written(text: str, pen: Pen) -> Layer:
    font, fill = font_for(text, pen.size), "white" if pen.hollow else pen.colour
    layer = blank(font.getlength(text) + 2 * pen.size, 3 * pen.size)
    ImageDraw.Draw(layer).text(
        (pen.size, pen.size), text, fill, font, stroke_width=pen.stroke, stroke_fill=pen.colour
    )
    return trimmed(layer)


def bar(width: float) -> Layer:
    return Image.new("RGBA", (round(width), 5), INK)


def frame(width: float, height: float, colour: str = INK) -> Layer:
    layer = blank(width, height)
    ImageDraw.Draw(layer).rectangle((0, 0, layer.width - 1, layer.height - 1), None, colour, 4)
    return layer


def placed(layers: Sequence[tuple[Layer, float, float]]) -> Layer:
    """Each layer with its centre at (x, y)."""
    corners = [(x - layer.width / 2, y - layer.height / 2) for layer, x, y in layers]
    left, top = min(x for x, _ in corners), min(y for _, y in corners)
    right = max(x + layer.width / 2 for layer, x, _ in layers)
    bottom = max(y + layer.height / 2 for layer, _, y in layers)
    sheet = blank(right - left, bottom - top)
    for (layer, _, _), (x, y) in zip(layers, corners, strict=True):
        sheet.alpha_composite(layer, (round(x - left), round(y - top)))
    return sheet


def row(layers: Sequence[Layer], gap: float = 34, heights: Sequence[float] = ()) -> Layer:
    """Side by side, with their centres at `heights` or else level."""
    x, spots = 0.0, []
    for layer, y in zip(layers, heights or [0.0] * len(layers), strict=True):
        spots.append((layer, x + layer.width / 2, y))
        x += layer.width + gap
    return placed(spots)


def column(layers: Sequence[Layer], gap: float = 22) -> Layer:
    y, spots = 0.0, []
    for layer in layers:
        spots.append((layer, 0.0, y + layer.height / 2))
        y += layer.height + gap
    return placed(spots)
