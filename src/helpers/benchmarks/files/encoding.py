"""Which encoding a text file has. A guess that is not Unicode is named to the user."""

import codecs
import re
from collections.abc import Iterator
from pathlib import Path

from helpers.benchmarks.files.remarks import setting, warn
from helpers.errors import UserError

_USUAL = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252", "gb18030"]
# Short texts in the usual encodings are often taken for these.
_RARER = ["cp1250", "cp1251", "cp1253", "cp1254", "cp1255", "cp1256", "cp932", "cp949", "big5"]
_MARKS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)


def find_encoding(path: Path, given: str | None = None) -> str:
    """An encoding in which the whole file can be decoded."""
    sample = next((c for c in _chunks(path) if not c.isascii() or _is_wide(c)), b"")
    name = given if given and not sample.startswith(_MARKS) else _guess(sample)
    if not name:
        raise UserError(f"{path.name}: this is not a text file. Save it as CSV in UTF-8.")
    _check(path, name)
    if name != given and not name.startswith("utf"):
        words = re.findall(r"\w*[^\0-\x7f]+\w*", sample.decode(name, "replace"))
        word = max(words, key=len, default="")
        warn(
            f'{path.name} is not Unicode. It was read as {name}, a guess that gives "{word[:24]}". '
            f"If that is garbled, save the file as UTF-8 or give its {setting('encoding')}."
        )
    return name


def _guess(sample: bytes) -> str | None:
    lines = [line for line in sample.splitlines() if not line.isascii()]
    broken = sum(line.decode(errors="ignore").encode() != line for line in lines)
    if 2 * broken <= len(lines) and not _is_wide(sample):
        return "utf-8-sig"  # a few broken lines are damage, and not another encoding
    import chardet

    rarer = _RARER if len(re.findall(rb"[\x80-\xff]", sample)) > 200 else []
    return chardet.detect(
        sample, max_bytes=len(sample), include_encodings=_USUAL + rarer, compat_names=False
    )["encoding"]


def _is_wide(chunk: bytes) -> bool:
    """In UTF-16 and UTF-32, the letters of a header stand between zero bytes."""
    return chunk.count(0, 0, 100) > 3


def _chunks(path: Path) -> Iterator[bytes]:
    with path.open("rb") as file:
        while chunk := file.read(1 << 20):
            yield chunk + file.readline(1 << 20)


def _check(path: Path, encoding: str) -> None:
    line = 1
    try:
        "".encode(encoding)  # refuses codecs that are not for text, such as "zip"
        for text in codecs.iterdecode(_chunks(path), encoding):
            line += text.count("\n")
    except LookupError:
        raise UserError(
            f'{path.name}: there is no encoding "{encoding}". Try utf-8, gbk or cp1252.'
        ) from None
    except UnicodeError as error:
        line += bytes(getattr(error, "object", b""))[: getattr(error, "start", 0)].count(10)
        raise UserError(
            f"{path.name} line {line}: this is not {encoding.removesuffix('-sig')} text. "
            f"Save the file again as UTF-8, or give its true {setting('encoding')}."
        ) from None
