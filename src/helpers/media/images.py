"""Any image as the upright, opaque RGB picture a person would see, or a refusal by name."""

import io
import warnings

import numpy as np
from PIL import ExifTags, Image, ImageOps

from helpers.errors import UserError
from helpers.records import Media

LONGEST_SIDE = 2048  # providers shrink anything larger themselves
MOST_PIXELS = 150_000_000
MOST_BYTES = 4_000_000  # under the smallest provider limit, once in base64


def open_image(media: Media) -> Image.Image:
    image = _flatten(ImageOps.exif_transpose(_decode(media)))
    image.thumbnail((LONGEST_SIDE, LONGEST_SIDE), Image.Resampling.LANCZOS)
    return image


def image_bytes(media: Media) -> tuple[str, bytes]:
    """The MIME type and bytes to send. A file that needs no conversion goes as it is."""
    path, original = media.locate(), _decode(media)
    if (
        original.format in ("PNG", "JPEG")
        and original.mode in ("RGB", "L")
        and not original.has_transparency_data
        and original.getexif().get(ExifTags.Base.Orientation, 1) == 1
        and max(original.size) <= LONGEST_SIDE
        and path.stat().st_size <= MOST_BYTES
    ):
        return f"image/{original.format.lower()}", path.read_bytes()
    image = open_image(media)
    image.save(buffer := io.BytesIO(), "PNG")
    if buffer.tell() <= MOST_BYTES:
        return "image/png", buffer.getvalue()
    image.save(buffer := io.BytesIO(), "JPEG", quality=90)
    return "image/jpeg", buffer.getvalue()


def check_image(media: Media) -> None:
    _decode(media)


def _decode(media: Media) -> Image.Image:
    path = media.locate()
    too_large = f"{media.name}: the image has over {MOST_PIXELS:,} pixels. Save it smaller."
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(path) as image:
            if image.width * image.height > MOST_PIXELS:
                raise UserError(too_large)
            image.load()
            return image
    except Image.DecompressionBombError:
        raise UserError(too_large) from None
    except (OSError, ValueError, SyntaxError) as error:
        raise UserError(
            f"{media.name}: not a readable image ({error}). Save it as PNG or JPEG."
        ) from None


def _flatten(image: Image.Image) -> Image.Image:
    if image.mode.startswith("I") or image.mode == "F":
        # Pillow would clip deep greys to white.
        values = np.asarray(image, dtype=np.float64)
        full = 65535 if image.mode.startswith("I;16") or values.max() > 255 else 255
        full = 1 if image.mode == "F" and values.max() <= 1 else full
        image = Image.fromarray((values / full * 255).round().clip(0, 255).astype(np.uint8))
    if not image.has_transparency_data:
        return image.convert("RGB")
    layer = image.convert("RGBA")
    grey, alpha = np.asarray(layer.convert("L")), np.asarray(layer.getchannel("A"))
    all_ink_is_white = (
        (alpha < 128).any() and (alpha >= 128).any() and grey[alpha >= 128].min() > 230
    )
    paper = Image.new("RGBA", layer.size, "black" if all_ink_is_white else "white")
    return Image.alpha_composite(paper, layer).convert("RGB")
