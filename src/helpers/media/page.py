"""A figure and its words together in one picture."""

import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from helpers.records import Media

WIDTH, MARGIN, FIGURE_HEIGHT = 768, 24, 440
LETTER_SIZE, LINE_HEIGHT = 30, 38


def as_page(figure: Media | None, text: str) -> Media:
    recipe = f"page 1|{figure.key if figure else ''}|{text}"
    return Media.derived("image", f'page of "{text[:40]}"', recipe, partial(_write, figure, text))


def _write(figure: Media | None, text: str, path: Path) -> None:
    from PIL import Image, ImageDraw, ImageOps

    from helpers.media.fonts import font_for
    from helpers.media.images import open_image

    font, room = font_for(text, LETTER_SIZE), WIDTH - 2 * MARGIN

    def wrapped(paragraph: str) -> Iterator[str]:
        line = ""
        # Chinese breaks anywhere, and so does a word too long for any line.
        for piece in re.findall(r"[\u3000-\u9fff]|[^\s\u3000-\u9fff]{1,22}|\s", paragraph):
            if line and font.getlength((line + piece).rstrip()) > room:
                yield line
                line = ""
            line = (line + piece).lstrip()
        yield line

    lines = [line for paragraph in text.splitlines() for line in wrapped(paragraph)]
    picture = ImageOps.contain(open_image(figure), (room, FIGURE_HEIGHT)) if figure else None
    top = MARGIN + (picture.height + MARGIN // 2 if picture else 0)
    page = Image.new("RGB", (WIDTH, top + LINE_HEIGHT * len(lines) + MARGIN), "white")
    if picture:
        page.paste(picture, ((WIDTH - picture.width) // 2, MARGIN))
    for at, line in enumerate(lines):
        ImageDraw.Draw(page).text((MARGIN, top + at * LINE_HEIGHT), line, "black", font)
    page.save(path)
