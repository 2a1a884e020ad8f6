"""Fonts for drawing. Both come with our dependencies, so they are the same on every machine."""

from functools import cache
from pathlib import Path

import matplotlib
from noto_cjk_sans_jp_regular import FONT_PATH
from PIL import ImageFont

from helpers.media.speech import is_chinese

_font = cache(ImageFont.truetype)


def font_for(text: str, size: int, *, slanted: bool = False) -> ImageFont.FreeTypeFont:
    name = "DejaVuSans-Oblique.ttf" if slanted else "DejaVuSans.ttf"
    latin = Path(matplotlib.get_data_path(), "fonts", "ttf", name)
    return _font(str(FONT_PATH if is_chinese(text) else latin), size)
