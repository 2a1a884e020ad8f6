"""Fonts for drawing. DejaVu comes with matplotlib, so it is the same on every machine."""

from functools import cache
from pathlib import Path

import matplotlib
from PIL import ImageFont

from helpers.errors import UserError
from helpers.media.speech import is_chinese

_CHINESE = (
    "Noto Sans CJK SC", "Noto Sans CJK JP", "Source Han Sans SC", "WenQuanYi Zen Hei",
    "PingFang SC", "Hiragino Sans GB", "Microsoft YaHei",
)  # fmt: skip


def font_for(text: str, size: int, *, slanted: bool = False) -> ImageFont.FreeTypeFont:
    return _font(is_chinese(text), size, slanted)


@cache
def _font(chinese: bool, size: int, slanted: bool) -> ImageFont.FreeTypeFont:
    if not chinese:
        name = "DejaVuSans-Oblique.ttf" if slanted else "DejaVuSans.ttf"
        return ImageFont.truetype(Path(matplotlib.get_data_path(), "fonts", "ttf", name), size)
    from matplotlib.font_manager import FontProperties, findfont

    try:
        path = findfont(FontProperties(family=list(_CHINESE)), fallback_to_default=False)
    except ValueError:
        raise UserError(
            "Drawing Chinese text needs a font that has it. Install Noto Sans CJK "
            f"(fonts-noto-cjk on Debian), then delete {matplotlib.get_cachedir()}."
        ) from None
    return ImageFont.truetype(str(path), size)
