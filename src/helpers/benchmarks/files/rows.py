"""One row of a user's table, and its cells as text, numbers and lists."""

import ast
import datetime
import json
import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import chain
from pathlib import Path
from typing import Any

from helpers.benchmarks.files import limits
from helpers.errors import UserError

BLANKS = frozenset({"", "-", "–", "—", "na", "n/a", "#n/a", "nan", "none", "null"})
TRUTHS = {
    **dict.fromkeys(["1", "true", "yes", "y", "correct", "right", "是", "对"], True),
    **dict.fromkeys(["pass", "passed", "✓", "✔"], True),
    **dict.fromkeys(["fail", "failed", "✗", "✘"], False),
    **dict.fromkeys(["0", "false", "no", "n", "incorrect", "wrong", "否", "错"], False),
}
SHEET_ERRORS = frozenset({"#DIV/0!", "#N/A", "#NAME?", "#REF!", "#VALUE!", "#NUM!", "#ERROR!"})
_WORDED = ("question", "answer", "options", "response")
_GROUPED = re.compile(r"[1-9]\d{0,2}([,. ']\d{3})+")  # in thousands
_QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""


@dataclass(frozen=True, slots=True)
class Source:
    """Where rows come from."""

    name: str  # "items.csv row", to which a row's number is added
    typed: bool = False  # JSON or Parquet, where text is exact and numbers are numbers
    semicolons: bool = False  # as spreadsheets save where the comma is the decimal mark
    logged: bool = False  # by another harness
    path: Path | None = None
    headings: dict[str, str] = field(default_factory=dict, compare=False)  # by our names
    classes: dict[str, list[str]] = field(default_factory=dict, compare=False)  # of 0, 1, ...

    @property
    def title(self) -> str:
        return self.name.rpartition(" ")[0]

    def heading(self, name: str) -> str:
        return self.headings.get(name, name)

    def problem(self, message: str) -> UserError:
        return UserError(f"{self.title}: {message}")


@dataclass(slots=True)
class Row:
    source: Source
    number: int | str
    values: dict[str, Any]

    @property
    def place(self) -> str:
        return f"{self.source.name} {self.number}"

    def problem(self, message: str) -> UserError:
        return UserError(f"{self.place}: {message}")

    def exact(self, column: str) -> str:
        """The cell as text, with its spacing."""
        value = self.values.get(column)
        return value if type(value) is str else self.as_text(value, column)

    def text(self, column: str) -> str:
        """The cell as a name or a key."""
        return tidy(self.exact(column))

    def prose(self, column: str) -> str:
        """The cell as a model should see it."""
        text = self.as_text(self.values.get(column), column)
        return text if self.source.typed else tidy(text)

    def paragraphs(self, column: str) -> str:
        """A passage or a solution, which may be saved as a list of its parts."""
        if type(parts := self.values.get(column)) is list and {*map(type, parts)} <= {str}:
            return "\n".join(parts)
        return self.prose(column)

    def named(self, column: str) -> Any:
        """The cell, or the name of its class where the file's schema gives one."""
        value, classes = self.values.get(column), self.source.classes.get(column, ())
        return classes[value] if type(value) is int and 0 <= value < len(classes) else value

    def as_text(self, value: Any, column: str) -> str:
        if type(value) is str:
            if value in SHEET_ERRORS and column in _WORDED and not self.source.typed:
                raise self.problem(
                    f"the {column.removesuffix('s')} is the spreadsheet error {value}, as comes of "
                    'text that begins with "=", "-" or "+". Format the cell as text and enter it '
                    "again."
                )
            return value
        if value is None or value != value:
            return ""
        if isinstance(value, float):
            return repr(value).removesuffix(".0") if self.source.typed else f"{value:.15g}"
        if isinstance(value, datetime.date):
            day = value.isoformat().removesuffix("T00:00:00")
            if self.source.typed or column not in ("id", "answer", "response", "options"):
                return day
            raise self.problem(
                f'"{column}" holds the date {day}, as a spreadsheet makes of 1/2 or 3-4. '
                "Format the column as text and type the value again."
            )
        if isinstance(value, datetime.time):
            return f"{value.hour}:{value:%M:%S}".removesuffix("" if value.second else ":00")
        if isinstance(value, list | dict | bytes):
            raise self.problem(f'"{column}" holds a {type(value).__name__}. Give one text there.')
        return str(value)

    def is_blank(self, column: str) -> bool:
        """Empty, or one of the ways to write "missing". Not for answers: "None" can be one."""
        return self.text(column).casefold() in BLANKS

    def whole(self, column: str) -> int | None:
        if (text := self.text(column)).casefold() in BLANKS:
            return None
        is_grouped = not text.isdecimal() and _GROUPED.fullmatch(
            unicodedata.normalize("NFKC", text)
        )
        value = number(re.sub(r"\D", "", text) if is_grouped else text)
        if value is None or value % 1 or not 0 <= value < 2**31:
            raise self.problem(
                f'{column} "{brief(text)}" is not a whole number. Write 0, 1, 2, ... or nothing.'
            )
        return int(value)

    def truth(self, column: str) -> bool | None:
        if self.is_blank(column):
            return None
        if (word := as_word(text := self.text(column))) not in TRUTHS:
            raise self.problem(f'{column} "{brief(text)}" is neither true nor false. Write 1 or 0.')
        return TRUTHS[word]

    def structure(self, column: str) -> Any:
        return unpacked(self.values.get(column))


def unpacked(value: Any) -> Any:
    """A cell, with a list or a mapping unpacked that JSON, Python or NumPy wrote as text."""
    if not isinstance(value, str) or (text := value.strip())[:1] + text[-1:] not in ("[]", "{}"):
        return value
    try:
        parsed = json.loads(text)
        return value if limits.too_deep(parsed) else parsed
    except (ValueError, RecursionError):
        pass
    try:
        if re.fullmatch(rf"\[\s*(?:(?:{_QUOTED})\s*,?\s*)*+\]", text):  # NumPy has no commas
            return [ast.literal_eval(part) for part in re.findall(_QUOTED, text)]
        return ast.literal_eval(text)
    except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        return value


def tidy(text: str) -> str:
    text = text.strip().strip("\0\ufeff\u200b")
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    return text if text.isascii() else unicodedata.normalize("NFC", text).replace("\xa0", " ")


def folded(name: str) -> str:
    """What two spellings of one name have in common."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split()).removesuffix(".")


@lru_cache(4096)
def number(text: str) -> float | None:
    """A plain number, with a decimal point or comma."""
    text = unicodedata.normalize("NFKC", text).strip().replace("−", "-").replace(",", ".")
    is_number = re.fullmatch(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d{1,2})?", text[:40], re.ASCII)
    return float(text) if is_number and len(text) < 40 else None


def as_word(cell: Any) -> str:
    """A cell as it is looked up among TRUTHS and BLANKS."""
    text = str(cell).strip().casefold()
    return text if text in TRUTHS or (value := number(text)) is None else f"{value:g}"


def is_empty(cell: Any) -> bool:
    return not cell.strip() if type(cell) is str else cell is None or cell != cell


def names_in(rows: Iterable[Row]) -> list[str]:
    return list(dict.fromkeys(chain.from_iterable(row.values for row in rows)))


def brief(text: str) -> str:
    """A value as it is quoted in a message."""
    line = " ".join(text[:200].split())
    return line if len(line) <= 60 else f"{line[:57]}..."
