"""A filter that makes any figure look drawn by hand, and keeps all that it says."""

from functools import partial
from pathlib import Path

import numpy as np
from PIL import Image

from helpers.media.images import open_image
from helpers.records import Media

PAPER = (250, 247, 238)
PEN = (28, 32, 66)
SIDES = (512, 1024)  # a figure's longer side is brought between these


def sketched(figure: Media) -> Media:
    recipe = f"sketch 1|{figure.key}"
    return Media.derived("image", f"{figure.name}, sketched", recipe, partial(_write, figure))


def _write(figure: Media, path: Path) -> None:
    image = open_image(figure)
    scale = min(max(max(image.size), SIDES[0]), SIDES[1]) / max(image.size)
    width, height = (max(1, round(side * scale)) for side in image.size)
    sheet = Image.new("RGB", (width + 32, height + 32), "white")
    sheet.paste(image.resize((width, height), Image.Resampling.LANCZOS), (16, 16))
    by_hand(sheet, int(figure.key[:8], 16)).save(path)


def by_hand(image: Image.Image, seed: int) -> Image.Image:
    """Lines drift and tremble, the pen's pressure varies, and the paper shows its grain."""
    from scipy.ndimage import map_coordinates

    random, unit = np.random.default_rng(seed), max(image.size) / 512

    def waves(length: float) -> np.ndarray:
        """Smooth noise of about unit size that turns every `length` pixels."""
        shape = [max(2, round(side / (length * unit))) for side in (image.height, image.width)]
        coarse = Image.fromarray(random.standard_normal(shape).astype(np.float32))
        return np.asarray(coarse.resize(image.size, Image.Resampling.BICUBIC))

    places = [
        axis + unit * (2.2 * waves(90) + 0.7 * waves(14))
        for axis in np.indices((image.height, image.width), dtype=np.float32)
    ]
    ink = 1 - np.asarray(image, dtype=np.float32) / 255
    ink = np.dstack([map_coordinates(ink[..., at], places, order=1) for at in range(3)])
    pressure = np.clip(0.95 + 0.07 * waves(30) + 0.06 * waves(2), 0.6, 1)[..., None]
    paper = np.array(PAPER) + (2 * waves(160) + 1.5 * waves(1.5))[..., None]
    pixels = paper + ink * pressure * (np.array(PEN) - paper)
    return Image.fromarray(pixels.clip(0, 255).round().astype(np.uint8))
