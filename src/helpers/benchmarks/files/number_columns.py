"""Numbers whose meaning only the rest of their column can tell."""

import re
from collections.abc import Sequence
from functools import cache

from helpers.benchmarks.files.rows import BLANKS, Row, brief, number

# Neither can be read as thousands: "2,5", "0,125" and "1.234,5"; "2.5" and "0.125".
DECIMAL_COMMA = re.compile(r"[-−]?(\d+,(\d\d?|\d{4,})|0,\d+|\d{1,3}([.\s]\d{3})+,\d+) ?%?")
_DECIMAL_POINT = re.compile(r"[-−]?(\d+\.(\d\d?|\d{4,})|0\.\d+) ?%?")
EITHER = re.compile(r"[-−]?[1-9]\d*([.,])\d{3}")


def with_point(text: str) -> str:
    return re.sub(r"[.\s]", "", text).replace(",", ".")


def with_decimal_points(rows: Sequence[Row], answers: Sequence[str]) -> list[str]:
    """Open answers, with the commas of a spreadsheet that writes 2,5 for 2.5 made points."""
    if not rows or rows[0].source.typed:
        return list(answers)
    shares = [row.text("human_accuracy") for row in rows if "human_accuracy" in row.values]
    if "," not in "".join([*answers, *shares]):
        return list(answers)
    commas = any(DECIMAL_COMMA.fullmatch(text) for text in [*answers, *shares])
    if any(_DECIMAL_POINT.fullmatch(answer) for answer in answers):
        return list(answers)  # so a comma parts thousands, or the members of a list
    semicolons = rows[0].source.semicolons
    is_decimal = commas and (semicolons or any("," in share for share in shares))
    result = []
    for row, answer in zip(rows, answers, strict=True):
        either = EITHER.fullmatch(answer)
        has_comma = DECIMAL_COMMA.fullmatch(answer) or (either and either[1] == ",")
        if is_decimal and has_comma:
            answer = with_point(answer)
        elif (has_comma and (semicolons or not either)) or (is_decimal and either):
            other = re.sub("[.,]", "", answer) if either else answer.replace(",", ", ")
            decimal = answer.replace(",", ".") + "0" if either else with_point(answer)
            raise row.problem(
                f'answer "{answer}" could be the number {decimal} or could be {other}. '
                "Write it in one of those two ways."
            )
        result.append(answer)
    return result


def read_shares(rows: Sequence[Row], column: str) -> list[float | None]:
    """Fractions, from cells typed as 63, 0.63 or "63%"."""
    texts = [row.text(column) if column in row.values else "" for row in rows]
    places = dict(zip(texts[::-1], rows[::-1], strict=True))  # where each text first stands
    bare = [value for text in places if (value := number(text)) is not None]
    percents, fractions = any(v > 1 for v in bare), any(0 < v < 1 for v in bare)

    @cache
    def share(text: str) -> float | None:
        if text.casefold() in BLANKS:
            return None
        value = number(digits := text.removesuffix("%").removesuffix("％"))
        if value is None or not 0 <= value <= 100:
            raise places[text].problem(
                f'{column} "{brief(text)}" is not a share. Write it as 63%, 63 or 0.63, '
                "or leave it empty."
            )
        if digits == text and value == 1 and percents and fractions:
            raise places[text].problem(
                f"{column} 1 could be 1% or 100%, as the column has both kinds of number. "
                'Write it with "%".'
            )
        is_percent = digits != text or value > 1 or (value == 1 and percents)
        return round(value / 100, 12) if is_percent else value

    return list(map(share, texts))
