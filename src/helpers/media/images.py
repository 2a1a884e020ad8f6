"""Any image as the upright, opaque RGB picture a person would see, or a refusal by name."""

import io
import warnings
from contextlib import suppress

import numpy as np
from PIL import ExifTags, Image, ImageCms, ImageOps, UnidentifiedImageError

from helpers.errors import UserError
from helpers.records import Media

LONGEST_SIDE = 2048  # providers shrink anything larger themselves
MOST_PIXELS = 150_000_000
MOST_BYTES = 3_700_000  # under the smallest provider limit of 5 MB, once in base64


def open_image(media: Media) -> Image.Image:
    return _decode(media)[0]


def check_image(media: Media) -> None:
    _decode(media)


def image_bytes(media: Media) -> tuple[str, bytes]:
    """The MIME type and bytes to send. A file that needs no conversion goes as it is."""
    path, (picture, fit_as) = media.locate(), _decode(media)
    if fit_as and path.stat().st_size <= MOST_BYTES:
        return fit_as, path.read_bytes()
    picture.save(buffer := io.BytesIO(), "PNG")
    if buffer.tell() <= MOST_BYTES:
        return "image/png", buffer.getvalue()
    for quality in (90, 75, 50):
        picture.save(buffer := io.BytesIO(), "JPEG", quality=quality)
        if buffer.tell() <= MOST_BYTES:
            break
    return "image/jpeg", buffer.getvalue()


def _decode(media: Media) -> tuple[Image.Image, str | None]:
    """The picture, and the file's MIME type if it needed no conversion."""
    path = media.locate()
    too_large = f"{media.name}: the image has over {MOST_PIXELS:,} pixels. Save it smaller."
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(path) as image:
            if image.width * image.height > MOST_PIXELS:
                raise UserError(too_large)
            image.load()  # this turns a TIFF upright, and drops its tag
            orientation = image.getexif().get(ExifTags.Base.Orientation, 1)
            picture = _opaque(_eight_bit(_from_print_colours(image)), media.name)
    except Image.DecompressionBombError:
        raise UserError(too_large) from None
    except UserError:
        raise
    except Exception as error:  # each of Pillow's decoders fails in its own way
        cause = "unknown format" if isinstance(error, UnidentifiedImageError) else error
        raise UserError(
            f"{media.name}: not a readable image ({cause}). Save it as PNG or JPEG."
        ) from None
    picture.thumbnail((LONGEST_SIDE, LONGEST_SIDE), Image.Resampling.LANCZOS)
    picture.info = {}  # the file's tags and profile no longer describe these pixels
    is_plain = image.mode in ("RGB", "L") and not image.has_transparency_data
    is_fit = is_plain and image.format in ("PNG", "JPEG") and picture.size == image.size
    if orientation in range(2, 9):
        picture.getexif()[ExifTags.Base.Orientation] = orientation
        return ImageOps.exif_transpose(picture), None
    return picture, f"image/{str(image.format).lower()}" if is_fit else None


def _from_print_colours(image: Image.Image) -> Image.Image:
    """CMYK by its own colour profile. Without a usable one, Pillow's plain formula follows."""
    if image.mode == "CMYK" and (profile := image.info.get("icc_profile")):
        with suppress(ImageCms.PyCMSError):
            screen = ImageCms.createProfile("sRGB")
            converted = ImageCms.profileToProfile(
                image, io.BytesIO(profile), screen, outputMode="RGB"
            )
            return converted or image
    return image


def _eight_bit(image: Image.Image) -> Image.Image:
    """Pillow would clip deep greys to white."""
    if not image.mode.startswith(("I", "F")):
        return image
    values = np.nan_to_num(np.asarray(image, dtype=np.float32), posinf=0, neginf=0)
    scales = [65535] if image.mode.startswith("I;16") else [1, 255, 65535]
    full = next((scale for scale in scales if values.max() <= scale), values.max())
    return Image.fromarray((values / full * 255).round().clip(0, 255).astype(np.uint8))


def _opaque(image: Image.Image, name: str) -> Image.Image:
    """On white, unless all the ink is white too. Dropping the alpha would often leave black."""
    if not image.has_transparency_data:
        return image.convert("RGB")
    layer = image.convert("RGBA")
    alpha = np.asarray(layer.getchannel("A"))
    if not alpha.any():
        raise UserError(f"{name}: the image is wholly transparent. Export it again.")
    ink = alpha > alpha.max() // 2
    is_white = not ink.all() and np.asarray(layer.convert("L"))[ink].min() > 230
    paper = Image.new("RGB", layer.size, "black" if is_white else "white")
    paper.paste(layer, mask=layer)
    return paper
