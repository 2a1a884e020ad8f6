"""Which encoding a text file has. Where its bytes leave a doubt, the user is asked."""

import codecs
import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from helpers.errors import UserError

_CHUNK, _SAMPLE = 1 << 20, 200_000
_MARKS = {
    codecs.BOM_UTF8: "utf-8-sig",
    codecs.BOM_UTF32_LE: "utf-32",  # before UTF-16's, with which it begins
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_OTHERS = ["cp1250", "cp1251", "cp1253", "cp1254", "cp1255", "cp1256", "cp932", "cp949", "big5"]
_ACCENTED = "À-ÖØ-öø-ÿŒœŠšŽžŸ"
# What other code pages look like when they are read as Western text.
_NOT_WESTERN = re.compile(
    rf"[¤¦¨¬¯¸ˆ˜ƒ†‡ÐðÞþÝý]|[{_ACCENTED}]{{4}}|[^\x00-\x7f]{{6}}|[a-zß-öø-ÿ][À-ÖØ-Þ]"
    rf"|(?<![A-Za-z{_ACCENTED}])[{_ACCENTED}]{{2,3}}(?![A-Za-z{_ACCENTED}])"
    rf"|[{_ACCENTED}][¡¢£¥§©±µ¶·¹¼-¿]|[¢£¥§©®°±²³µ¶·¹¼-¾´ªº][{_ACCENTED}]"
    r"|[a-z][¡£¥³¹¼-¿][a-z]|[¡¢£¥][¡-¿]"
)


def find_encoding(path: Path, given: str | None = None) -> str:
    """An encoding in which the whole file can be decoded."""
    with path.open("rb") as file:
        head = file.read(4096)
    marked = next((name for mark, name in _MARKS.items() if head.startswith(mark)), None)
    if known := marked or given or _wide(head):
        try:
            line = _undecodable_line(path, known)
        except (LookupError, TypeError):
            raise UserError(
                f'{path.name}: there is no encoding "{given}". Try utf-8, gbk or cp1252.'
            ) from None
        if line:
            raise UserError(
                f"{path.name} line {line}: this is not {known.removesuffix('-sig')} text. "
                "Save the file again as UTF-8, or give its true `encoding:`."
            )
        return known
    if head.count(0) > len(head) // 20:
        raise UserError(f"{path.name}: this is not a text file. Save it as CSV in UTF-8.")
    line = _undecodable_line(path, "utf-8")
    return _legacy(path, line) if line else "utf-8"


def _wide(head: bytes) -> str | None:
    """UTF-16 without a mark: each ASCII character has a zero byte, always on the same side."""
    even, odd = head[0::2].count(0), head[1::2].count(0)
    if max(even, odd) > max(len(head) // 20, 4 * min(even, odd)):
        return "utf-16-le" if odd > even else "utf-16-be"
    return None


def _chunks(path: Path) -> Iterator[bytes]:
    with path.open("rb") as file:
        yield from iter(partial(file.read, _CHUNK), b"")


def _undecodable_line(path: Path, encoding: str) -> int | None:
    "".encode(encoding)  # refuses codecs that are not for text, such as "zip"
    decoder, line = codecs.getincrementaldecoder(encoding)(), 1
    try:
        for chunk in _chunks(path):
            line += decoder.decode(chunk).count("\n")
        decoder.decode(b"", final=True)
    except UnicodeError as error:
        return line + bytes(getattr(error, "object", b""))[: getattr(error, "start", 0)].count(10)
    return None


def _legacy(path: Path, line: int) -> str:
    sample, in_utf8 = b"", 0
    with path.open("rb") as file:
        for raw in iter(partial(file.readline, _CHUNK), b""):
            if not raw.isascii():
                sample += raw
                in_utf8 += "\ufffd" not in raw.decode(errors="replace")
            if len(sample) > _SAMPLE:
                break
    if in_utf8 and 2 * in_utf8 >= sample.count(b"\n"):
        raise UserError(
            f"{path.name} line {line}: this line is not UTF-8, though others are. The file is cut "
            "short, or joins files in two encodings. Save it again as UTF-8."
        )
    fitting = [name for name, fits in _TESTS.items() if fits(sample.decode(name, "replace"))]
    if not fitting and (sure := _by_letter_frequencies(sample)):
        fitting = [sure]
    if len(fitting) == 1 and not _undecodable_line(path, fitting[0]):
        return fitting[0]
    word = max(re.findall(rb"[A-Za-z]{0,8}[\x80-\xff][A-Za-z\x80-\xff]*", sample), key=len)[:24]
    readings = [
        f'"{text}" in {name}'
        for name in ["gbk", "cp1252", "cp1251", "cp1250", "cp932", "cp949"]
        if "\ufffd" not in (text := word.decode(name, "replace"))
    ]
    raise UserError(
        f"{path.name} line {line}: the text is not UTF-8, and its encoding is in doubt "
        f"({', '.join(readings) or 'no usual one fits'}). Save it as UTF-8, or give `encoding:`."
    )


def _is_western(text: str) -> bool:
    czech = "ø" in text and re.search("[ìù]", text)
    return not ("\ufffd" in text or czech or _NOT_WESTERN.search(text))


def _is_chinese(text: str) -> bool:
    """Nearly all of it is among GB 2312's punctuation and 3,755 everyday characters."""
    codes = [char.encode("gb18030") for char in text if not char.isascii()]
    leads = [code[0] for code in codes if len(code) == 2 and code[1] > 0xA0]
    everyday = [lead for lead in leads if 0xA1 <= lead <= 0xA3 or 0xB0 <= lead <= 0xD7]
    # Korean's syllables take the first two thirds of the same codes, and words are spaced.
    spaced = re.search(r"[一-鿿]{2} [一-鿿]{2}", text)
    korean = max(leads, default=0) <= 0xC8 and (len(leads) > 12 or spaced)
    return "\ufffd" not in text and len(everyday) >= 0.85 * len(codes) and not korean


_TESTS = {"cp1252": _is_western, "gb18030": _is_chinese}


def _by_letter_frequencies(sample: bytes) -> str | None:
    from charset_normalizer import from_bytes

    words = b" ".join(re.findall(rb"[A-Za-z]*[\x80-\xff][A-Za-z\x80-\xff]*", sample))
    best = from_bytes(words, cp_isolation=_OTHERS).best() if len(words) > 200 else None
    return best.encoding if best and best.chaos < 0.1 and best.coherence > 0.5 else None
