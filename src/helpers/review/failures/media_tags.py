"""Images and sounds as HTML that carries its own bytes."""

import base64
import io
from html import escape
from typing import NamedTuple

from helpers.media.audio import audio_bytes
from helpers.media.images import image_bytes, open_image
from helpers.records import Media

SHOWN_SIDE = 1000
SENT_AS_IT_IS = 150_000  # bytes


class Tag(NamedTuple):
    html: str
    failed: bool  # then `html` says why the file cannot be had


def media_tag(media: Media) -> Tag:
    try:
        return Tag(_tag(media), failed=False)
    except Exception as error:  # whatever keeps a file away, the reply can still be read
        reason = f"The {media.kind} cannot be shown: {escape(str(error))}"
        return Tag(f'<p class="rb-quiet">{reason}</p>', failed=True)


def _tag(media: Media) -> str:
    if media.kind == "audio":
        form, content = audio_bytes(media)
        address = _address("audio/mpeg" if form == "mp3" else f"audio/{form}", content)
        return f'<audio controls src="{address}"></audio>'
    if media.locate().stat().st_size <= SENT_AS_IT_IS:
        mime, content = image_bytes(media)
    else:
        image = open_image(media)
        image.thumbnail((SHOWN_SIDE, SHOWN_SIDE))
        image.save(buffer := io.BytesIO(), "JPEG", quality=88)
        mime, content = "image/jpeg", buffer.getvalue()
    # A file's name may give the answer away, so it is not the alternative text.
    return f'<img alt="The image of the item" src="{_address(mime, content)}">'


def _address(mime: str, content: bytes) -> str:
    return f"data:{mime};base64,{base64.b64encode(content).decode()}"
