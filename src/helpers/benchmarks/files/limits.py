"""How large a user's file may be. Each limit is far above real use, and is checked early."""

from typing import Any

from helpers.errors import UserError

FILE_BYTES = 8_000_000_000  # of a file that is read a row at a time
WHOLE_BYTES = 1_000_000_000  # of a JSON document, or of what a workbook or a log entry unpacks to
LINE_BYTES = 64_000_000
CELL_CHARACTERS = 10_000_000
ROWS = 20_000_000
COLUMNS = 2_000
SHEET_CELLS = 50_000_000
NESTING = 100
ROWS_ABOVE_HEADER = 50


def check(amount: int, limit: int, unit: str, place: str, remedy: str) -> None:
    if amount > limit:
        raise UserError(f"{place}: over the limit of {limit:,} {unit}. {remedy}")


def too_deep(value: Any) -> bool:
    level = [value]
    for _ in range(NESTING + 1):
        level = [v.values() if isinstance(v, dict) else v for v in level if type(v) in (dict, list)]
        if not level:
            return False
        level = [inner for outer in level for inner in outer]
    return True
