"""The images and sounds that an items file names or holds."""

import base64
import hashlib
import re
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from helpers.benchmarks.files.rows import BLANKS, Row, brief
from helpers.errors import SourceUnavailable
from helpers.records import Item, Media, MediaKind
from helpers.workspace import declare_input

_MISSING = "missing: "  # begins the key of media that cannot be had, and says why
_BASE64 = re.compile(r"data:[^,]*,|(?=(/9j/|iVBORw0KGgo)[\w+/=]{40})")
_FILE = re.compile(r"\S.{0,200}\.(png|jpe?g|gif|webp|bmp|tiff?|wav|mp3|flac|ogg|m4a|mp4)", re.I)


def read_media(row: Row, kind: MediaKind, value: Any, folder: Path | None = None) -> Media | None:
    """From a path beside the file, base64, or the {bytes, path} of a Hugging Face set.

    Saved replies are scored without their media, so a missing file is an error only when opened.
    """
    if isinstance(value, dict):
        value = value.get("bytes") or value.get("path")
    if not isinstance(value, bytes) and (
        encoded := _BASE64.match(row.as_text(value, kind).strip())
    ):
        try:
            value = base64.b64decode(encoded.string[encoded.end() :])
        except ValueError:
            raise row.problem(f"the {kind} is not valid base64. Name a file instead.") from None
    if isinstance(value, bytes):
        recipe = f"embedded:{hashlib.sha256(value).hexdigest()}"
        return Media.derived(kind, row.place, recipe, partial(Path.write_bytes, data=value))
    if not (name := row.as_text(value, kind).strip()):
        return None
    if re.match(r"\w{2,8}://", name):
        cause = f'the {kind} "{brief(name)}" is an address. Save it and name the file.'
        return _missing(row, kind, name, cause)
    file = folder / "table" if folder else row.source.path or Path.cwd() / "table"
    folders = [file.resolve().parent, file.parent] if file.is_symlink() else [file.parent]
    folders += file.parents[1:2] if "/" in name else ()  # images/1.png, named in data/
    for path in dict.fromkeys(f / n for f in folders for n in (name, name.replace("\\", "/"))):
        try:
            if not path.is_file():
                declare_input(path)
                continue
        except (OSError, ValueError):  # not even a possible name
            continue
        media, keys = Media.from_file(kind, path), row.values.get("media_keys")  # of `write_items`
        return (
            replace(media, key=str(keys.get(media.key, media.key))) if type(keys) is dict else media
        )
    if name.casefold() in BLANKS:
        return None
    cause = f'the {kind} file "{brief(name)}" does not exist. Paths are read from {folders[0]}.'
    return _missing(row, kind, str(folders[0] / name), cause)


def image_columns(names: Sequence[str]) -> dict[int, str]:
    """image_1, image_2, ... by their numbers."""
    found = [re.fullmatch(r"(?:image|img|picture)_?(\d+)(?:_path|_file)?", name) for name in names]
    return dict(sorted((int(match[1]), match[0]) for match in found if match))


def read_images(row: Row, numbered: dict[int, str]) -> tuple[dict[int, Media], bool]:
    """A row's images by their numbers, and whether the file has room for several."""
    cell = row.structure("image")
    listed = cell if isinstance(cell, list) else row.structure("images")
    if isinstance(listed, str):
        listed = re.split(r"\s*[;|,\n]\s*", listed) if _FILE.fullmatch(listed[-200:]) else None
    cells = dict(enumerate(listed, 1)) if isinstance(listed, list) else {}
    cells = cells or {at + (0 in numbered): row.values.get(c) for at, c in numbered.items()}
    several = {at: media for at, c in cells.items() if (media := read_media(row, "image", c))}
    one = None if isinstance(cell, list) else read_media(row, "image", cell)
    if one and why_missing(one):  # MathVista names a file and holds it too
        one = read_media(row, "image", row.values.get("decoded_image")) or one
    if one and one not in several.values():
        return {0 if 1 in several else 1: one} | several, bool(several)
    return several, bool(several)


def with_media(row: Row, value: Any, folder: Path | None = None) -> Any:
    """A value of `extras`, with each {"image": PATH} and {"audio": PATH} in it opened."""
    if isinstance(value, dict):
        if set(value) in ({"image"}, {"audio"}):
            ((kind, name),) = value.items()
            return read_media(row, kind, name, folder)
        return {key: with_media(row, inner, folder) for key, inner in value.items()}
    return tuple(with_media(row, v, folder) for v in value) if isinstance(value, list) else value


def is_media(value: Any) -> bool:
    """Whether a cell that we have no use for seems to hold an image or a sound."""
    if isinstance(value, list):
        return any(map(is_media, value))
    if isinstance(value, str):
        return bool(_FILE.fullmatch(value) or _BASE64.match(value))
    return isinstance(value, bytes) or (isinstance(value, dict) and "bytes" in value)


def why_missing(media: Media) -> str:
    return media.key.removeprefix(_MISSING) if media.key.startswith(_MISSING) else ""


def missing_media(items: Sequence[Item]) -> list[str]:
    """A message for each item that could not be shown whole."""
    found = []
    for item in items:
        for media in (item.image, *item.more_images, item.audio, *item.extras.values()):
            if isinstance(media, Media) and (cause := why_missing(media)):
                found.append(cause)
                break
    return found


def _missing(row: Row, kind: MediaKind, name: str, cause: str) -> Media:
    message = str(row.problem(cause))
    return Media(kind, _MISSING + message, name, partial(_refuse, message))


def _refuse(message: str) -> Path:
    raise SourceUnavailable(message)
