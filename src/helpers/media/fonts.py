"""Fonts for drawing. Both come with our dependencies, so they are the same on every machine."""

from functools import cache
from pathlib import Path

import matplotlib
from noto_cjk_sans_jp_regular import FONT_PATH
from PIL import ImageFont

from helpers.media.speech import is_chinese


def font_for(text: str, size: int, *, slanted: bool = False) -> ImageFont.FreeTypeFont:
    return _font(is_chinese(text), size, slanted)


@cache
def _font(chinese: bool, size: int, slanted: bool) -> ImageFont.FreeTypeFont:
    name = "DejaVuSans-Oblique.ttf" if slanted else "DejaVuSans.ttf"
    latin = Path(matplotlib.get_data_path(), "fonts", "ttf", name)
    return ImageFont.truetype(str(FONT_PATH if chinese else latin), size)
