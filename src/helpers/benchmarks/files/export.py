"""Items as a file that `read_items` reads back whole."""

import json
import os
import shutil
import uuid
from collections.abc import Iterable
from dataclasses import fields
from operator import attrgetter
from pathlib import Path
from typing import Any

from helpers.benchmarks.files.attachments import why_missing
from helpers.benchmarks.files.layouts import ITEM_FIELDS
from helpers.errors import UserError
from helpers.records import Item, Media, file_digest

_FIELDS = [field.name for field in fields(Item)]
_VALUES = attrgetter(*_FIELDS)


def write_items(items: Iterable[Item], path: Path, *, copy_media: bool = True) -> Path:
    """Write JSON Lines. Media from outside the file's folder is copied to NAME_media/ beside it.

    Without `copy_media` it is named where it lies. Either way it keeps its key while its file is
    unchanged, so replies that are stored for these items are found again.
    """
    if path.suffix.lower() != ".jsonl":
        raise UserError(f"{path.name}: items are written as JSON Lines. End the name in .jsonl.")
    path.parent.mkdir(parents=True, exist_ok=True)
    real = path.parent.resolve() / path.name
    lines = [_line(item, real, copy_media) for item in items]
    draft = path.with_name(f".{uuid.uuid4().hex}.draft")
    draft.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8", newline="\n")
    draft.replace(path)
    return path


def _line(item: Item, path: Path, copy_media: bool) -> str:
    folder, keys = path.parent, {}

    def placed(media: Media) -> str:
        if why_missing(media):
            return media.name
        source = media.locate().resolve()
        if (digest := file_digest(source)) != media.key:
            keys[digest] = media.key
        if copy_media and not source.is_relative_to(folder):
            copy = folder / f"{path.stem}_media" / f"{digest[:20]}{source.suffix}"
            copy.parent.mkdir(exist_ok=True)
            source = shutil.copyfile(source, copy)
        return Path(os.path.relpath(source, folder)).as_posix()

    def plain(value: Any) -> Any:
        if isinstance(value, Media):
            return {value.kind: placed(value)}
        return value.tolist() if hasattr(value, "tolist") else dict(value)  # NumPy's, or a mapping

    record = {
        name: placed(value) if isinstance(value, Media) else value
        for name, value in zip(_FIELDS, _VALUES(item), strict=True)
        if value or (name == "human_accuracy" and value == 0)
    }
    record |= {column: record.pop(name) for column, name in ITEM_FIELDS.items() if name in record}
    if any([record.pop("more_images", None), record.pop("images_at_marks", None)]) and item.image:
        record["images"] = [record.pop("image"), *map(placed, item.more_images)]
    encode = json.JSONEncoder(ensure_ascii=False, default=plain).encode
    line = encode(record)  # which finds the keys of the media within `extras`
    return encode(record | {"media_keys": keys}) if keys else line
