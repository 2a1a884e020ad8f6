import base64
import io
import random
import struct
import zlib

import numpy as np
import pytest
from fake_endpoint import FakeEndpoint
from hypothesis import given
from hypothesis import strategies as st
from PIL import ExifTags, Image, ImageOps
from rebus_support import ask, write_study

from helpers.errors import UserError
from helpers.media import images
from helpers.media.images import check_image, image_bytes, open_image
from helpers.records import Media

RED, BLUE, WHITE, BLACK = (255, 0, 0), (0, 0, 255), (255, 255, 255), (0, 0, 0)


def upright():
    """Wider than tall, red at the top left and blue at the top right."""
    image = Image.new("RGB", (64, 32), "white")
    image.paste(RED, (0, 0, 16, 16))
    image.paste(BLUE, (48, 0, 64, 16))
    return image


def saved(image, path, **options):
    image.save(path, **options)
    return Media.from_file("image", path)


def as_received(media):
    """The picture for a local model, and for a server that ignores every tag."""
    mime, content = image_bytes(media)
    sent = Image.open(io.BytesIO(content))
    assert Image.MIME[sent.format] == mime
    assert sent.mode in ("RGB", "L")
    assert ExifTags.Base.Orientation not in sent.getexif() or sent.getexif()[274] == 1
    return [open_image(media), sent.convert("RGB")]


def near(picture, place, colour):
    return np.abs(np.subtract(picture.getpixel(place), colour)).max() < 30


@pytest.mark.parametrize("suffix", ["jpg", "png", "webp", "tiff"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_an_exif_rotation_is_undone(tmp_path, orientation, suffix):
    inverse = upright()
    inverse.getexif()[274] = {6: 8, 8: 6}.get(orientation, orientation)
    stored = Image.fromarray(np.asarray(ImageOps.exif_transpose(inverse)))
    (exif := Image.Exif())[274] = orientation
    for picture in as_received(saved(stored, tmp_path / f"a.{suffix}", exif=exif)):
        assert picture.size == (64, 32)
        assert near(picture, (6, 6), RED) and near(picture, (57, 6), BLUE)


@pytest.mark.parametrize("profile", [{}, {"icc_profile": b"not a profile"}])
@pytest.mark.parametrize("suffix", ["jpg", "tiff"])
def test_cmyk_keeps_its_colours(tmp_path, suffix, profile):
    media = saved(upright().convert("CMYK"), tmp_path / f"a.{suffix}", **profile)
    for picture in as_received(media):
        assert near(picture, (6, 6), RED) and near(picture, (32, 26), WHITE)


@pytest.mark.parametrize("mode", ["RGBA", "LA", "P"])
@pytest.mark.parametrize(("ink", "paper"), [(BLACK, WHITE), (WHITE, BLACK)])
def test_ink_on_a_transparent_ground_stays_visible(tmp_path, mode, ink, paper):
    image = Image.new("RGBA", (20, 20), (*ink, 0))  # dropping the alpha would leave one colour
    image.paste((*ink, 255), (5, 5, 15, 15))
    for picture in as_received(saved(image.convert(mode), tmp_path / "a.png")):
        assert near(picture, (10, 10), ink) and near(picture, (1, 1), paper)


@pytest.mark.parametrize(
    ("values", "name"),
    [
        (np.array([[0, 32768, 65535]], np.uint16), "a.png"),
        (np.array([[0, 2**19, 2**20]], np.int32), "a.tiff"),
        (np.array([[np.nan, 0.5, 1]], np.float32), "a.tiff"),
    ],
)
def test_deep_greys_are_scaled_and_not_clipped(tmp_path, values, name):
    for picture in as_received(saved(Image.fromarray(values), tmp_path / name)):
        assert np.asarray(picture)[0, :, 0].tolist() == [0, 128, 255]


def test_a_large_image_is_shrunk_in_proportion(tmp_path):
    for picture in as_received(saved(Image.new("L", (4096, 64)), tmp_path / "a.png")):
        assert picture.size == (2048, 32)


def test_a_heavy_file_is_brought_under_the_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(images, "MOST_BYTES", 30_000)
    noise = Image.frombytes("RGB", (200, 200), random.Random(0).randbytes(120_000))
    mime, content = image_bytes(saved(noise, tmp_path / "a.png"))
    assert mime == "image/jpeg" and len(content) <= 30_000


def test_a_plain_file_goes_untouched_under_its_true_type(tmp_path):
    media = saved(upright(), tmp_path / "misnamed.png", format="JPEG")
    assert image_bytes(media) == ("image/jpeg", media.locate().read_bytes())


def png(image):
    image.save(buffer := io.BytesIO(), "PNG")
    return buffer.getvalue()


def claiming(side):
    header = b"IHDR" + struct.pack(">IIBBBBB", side, side, 8, 2, 0, 0, 0)
    whole = png(upright())
    return whole[:12] + header + struct.pack(">I", zlib.crc32(header)) + whole[33:]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "not a readable image"),
        (b"<html>404</html>", "not a readable image"),
        (png(upright())[:70], "not a readable image"),
        (claiming(12_500), "pixels"),
        (claiming(60_000), "pixels"),
        (png(Image.new("RGBA", (4, 4))), "wholly transparent"),
    ],
    ids=["empty", "html", "cut", "huge", "bomb", "clear"],
)
def test_what_cannot_be_shown_is_refused_by_name(tmp_path, content, cause):
    (tmp_path / "bad.png").write_bytes(content)
    with pytest.raises(UserError, match=rf"bad\.png: .*{cause}"):
        check_image(Media.from_file("image", tmp_path / "bad.png"))


@given(
    st.sampled_from(["PNG", "JPEG", "GIF", "WEBP"]),
    st.lists(st.tuples(st.integers(30, 700), st.integers(0, 255)), max_size=4),
)
def test_a_damaged_file_that_passes_the_check_can_be_sent(tmp_path_factory, format, damage):
    (exif := Image.Exif())[274] = 6
    upright().save(buffer := io.BytesIO(), format, exif=exif)
    content = bytearray(buffer.getvalue())
    for at, value in damage:
        content[at % len(content)] = value
    (path := tmp_path_factory.getbasetemp() / "damaged").write_bytes(content)
    media = Media.from_file("image", path)
    try:
        check_image(media)
    except UserError as error:
        assert "damaged" in str(error)
    else:
        assert Image.open(io.BytesIO(image_bytes(media)[1])).size == open_image(media).size


def test_a_bad_image_stops_the_study_before_any_call(tmp_path):
    upright().convert("CMYK").save(tmp_path / "1.jpg")
    (tmp_path / "2.jpg").write_bytes(b"not a picture")
    items = [{"id": n, "image": f"{n}.jpg", "answer": "red"} for n in "12"]
    with FakeEndpoint() as server:
        study = write_study(tmp_path, items, server, ["base"])
        with pytest.raises(UserError, match=r"2\.jpg"):
            ask(study)
        assert server.requests == []

        upright().save(tmp_path / "2.jpg")
        ask(study)
    urls = [request.parts[0]["image_url"]["url"] for request in server.requests]
    modes = [Image.open(io.BytesIO(base64.b64decode(url.split(",")[1]))).mode for url in urls]
    assert modes == ["RGB", "RGB"]
