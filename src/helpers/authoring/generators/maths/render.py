"""A scene as a clean figure, or as a teacher would draw it."""

import math
import random
import zlib
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

from PIL import Image, ImageDraw

from helpers.authoring.generators.maths.figure_scene import SIDE, Label, Point, Stroke
from helpers.media.fonts import font_for
from helpers.media.sketch import by_hand

ZOOM = 2  # drawn large and shrunk, for smooth edges
INKS = {
    "black": (0, 0, 0),
    "grey": (190, 190, 190),
    "red": (225, 20, 20),
    "blue": (10, 70, 235),
    "green": (0, 150, 50),
}


def write_clean(marks: Sequence[Stroke | Label], path: Path) -> None:
    sheet = Image.new("RGB", (SIDE * ZOOM, SIDE * ZOOM), "white")
    pen = ImageDraw.Draw(sheet)
    for mark in marks:
        if isinstance(mark, Label):
            font = font_for(mark.text, mark.size * ZOOM)
            pen.text(_zoomed([mark.centre])[0], mark.text, INKS[mark.colour], font, anchor="mm")
            continue
        if mark.filled:
            pen.polygon(_zoomed(mark.points), _tint(mark.colour, 0.65))
        _trace(pen, mark.points, mark)
    sheet.reduce(ZOOM).save(path)


def write_hand_drawn(marks: Sequence[Stroke | Label], path: Path) -> None:
    seed = zlib.crc32(repr(marks).encode())
    hand = random.Random(seed)
    sheet = Image.new("RGB", (SIDE * ZOOM, SIDE * ZOOM), "white")
    for mark in marks:
        if isinstance(mark, Label):
            _handwrite(sheet, mark, hand)
            continue
        if mark.filled:
            _hatch(sheet, mark, hand)
        # A curve is one movement; each straight side is one of its own, and overshoots.
        sides = [_side(start, end, hand) for start, end in pairwise(mark.points)]
        for movement in [mark.points] if len(mark.points) > 8 else sides:
            _trace(ImageDraw.Draw(sheet), movement, mark)
    by_hand(sheet.reduce(ZOOM), seed).save(path)


def _zoomed(points: Sequence[Point]) -> list[Point]:
    return [(x * ZOOM, y * ZOOM) for x, y in points]


def _tint(colour: str, strength: float) -> tuple[int, ...]:
    return tuple(round(255 - (255 - value) * strength) for value in INKS[colour])


def _trace(pen: ImageDraw.ImageDraw, points: Sequence[Point], style: Stroke) -> None:
    pen.line(_zoomed(points), INKS[style.colour], style.width * ZOOM)
    for point in _zoomed(points):
        pen.circle(point, style.width * ZOOM / 2 - 0.5, INKS[style.colour])


def _side(start: Point, end: Point, hand: random.Random) -> list[Point]:
    length = math.dist(start, end) or 1
    along = (end[0] - start[0]) / length, (end[1] - start[1]) / length
    before, after = (hand.uniform(-1, 6) * min(1, length / 120) for _ in range(2))
    bow = hand.uniform(-1, 1) * min(4, length / 40)
    points = []
    for step in range(9):
        ahead = -before + (length + before + after) * step / 8
        aside = bow * math.sin(math.pi * step / 8)
        x = start[0] + ahead * along[0] - aside * along[1]
        points.append((x, start[1] + ahead * along[1] + aside * along[0]))
    return points


def _hatch(sheet: Image.Image, mark: Stroke, hand: random.Random) -> None:
    crayon = Image.new("RGB", sheet.size, _tint(mark.colour, 0.4))
    pen, x = ImageDraw.Draw(crayon), 0.0
    while (x := x + hand.uniform(12, 22)) < 2 * sheet.width:
        end = x - sheet.height + hand.uniform(-14, 14)
        pen.line([(x, 0), (end, sheet.height)], _tint(mark.colour, 0.75), 6)
    inside = Image.new("L", sheet.size)
    ImageDraw.Draw(inside).polygon(_zoomed(mark.points), 255)
    sheet.paste(crayon, mask=inside)


def _handwrite(sheet: Image.Image, label: Label, hand: random.Random) -> None:
    size = label.size * ZOOM
    fonts = [font_for(c, round(size * hand.uniform(0.92, 1.1)), slanted=True) for c in label.text]
    widths = [font.getlength(c) for font, c in zip(fonts, label.text, strict=True)]
    x, y = label.centre[0] * ZOOM - sum(widths) / 2, label.centre[1] * ZOOM
    for character, font, width in zip(label.text, fonts, widths, strict=True):
        tile = Image.new("L", (2 * size, 2 * size))
        ImageDraw.Draw(tile).text((size, size), character, 255, font, anchor="mm")
        tile = tile.rotate(hand.uniform(-6, 11), Image.Resampling.BILINEAR)
        corner = round(x + width / 2 - size), round(y - size + hand.uniform(-0.06, 0.06) * size)
        sheet.paste(INKS[label.colour], corner, tile)
        x += width
