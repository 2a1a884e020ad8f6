"""The images and sounds that an items file names or holds."""

import base64
import hashlib
import re
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from helpers.benchmarks.files.rows import Row, brief
from helpers.records import Media, MediaKind
from helpers.workspace import declare_input


def read_media(row: Row, kind: MediaKind, value: Any, folder: Path) -> Media | None:
    """From a path beside the file, a data address, or the {bytes, path} of a Hugging Face set."""
    if isinstance(value, dict):
        value = value.get("bytes") or value.get("path")
    if isinstance(value, bytes):
        return _embedded(row, kind, value)
    if not (name := row.as_text(value, kind).strip()):
        return None
    if name.startswith("data:"):
        try:
            return _embedded(row, kind, base64.b64decode(name.partition(",")[2]))
        except ValueError:
            raise row.problem(f"the {kind} is not valid base64. Name a file instead.") from None
    if re.match(r"\w{2,8}://", name):
        raise row.problem(f'the {kind} "{brief(name)}" is an address. Save it and name the file.')
    for path in (folder / name, folder / name.replace("\\", "/")):
        try:
            if not path.is_file():
                declare_input(path)
                continue
        except (OSError, ValueError):  # not even a possible name
            continue
        media = Media.from_file(kind, path)
        keys = row.values.get("media_keys")  # see `write_items`
        return (
            replace(media, key=str(keys.get(media.key, media.key))) if type(keys) is dict else media
        )
    if name.casefold() in ("-", "na", "n/a", "none", "nan", "null"):
        return None
    raise row.problem(
        f'the {kind} file "{brief(name)}" does not exist. Paths are read from {folder}.'
    )


def with_media(row: Row, value: Any, folder: Path) -> Any:
    """A value of `extras`, with each {"image": PATH} and {"audio": PATH} in it opened."""
    if isinstance(value, dict):
        if set(value) in ({"image"}, {"audio"}):
            ((kind, name),) = value.items()
            return read_media(row, kind, name, folder)
        return {key: with_media(row, inner, folder) for key, inner in value.items()}
    return tuple(with_media(row, v, folder) for v in value) if isinstance(value, list) else value


def _embedded(row: Row, kind: MediaKind, content: bytes) -> Media:
    recipe = f"embedded:{hashlib.sha256(content).hexdigest()}"
    return Media.derived(kind, row.place, recipe, partial(Path.write_bytes, data=content))
