"""Which of a file's columns is which of ours, and which row names them."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any

from helpers.benchmarks.files import limits
from helpers.benchmarks.files.remarks import setting
from helpers.errors import UserError, suggest

ROW_NUMBER = "row number"  # `columns: {id: row number}`, for a file without ids


@lru_cache(4096, typed=True)
def plain_name(heading: object) -> str:
    """ "Human Accuracy (%)" and "humanAccuracy" are both human_accuracy."""
    text = unicodedata.normalize("NFKC", str(heading)).strip()
    words = re.sub(r"(?<=[a-z])(?=[A-Z])", "_", text).casefold()
    return re.sub(r"[\W_]+", "_", words).strip("_") or text


@lru_cache(4096)
def _squeezed(heading: object) -> str:
    return plain_name(heading).replace("_", "")


@dataclass(frozen=True)
class Layout:
    """The columns of one kind of file.

    Each has its synonyms, in one string. Those after a "|" have other meanings too, and count
    only where the file has nothing better.
    """

    what: str
    synonyms: Mapping[str, str]
    required: Sequence[str]
    chosen: Mapping[str, str] = field(default_factory=dict)  # the study's `columns`
    ignored: Sequence[str] = ()
    insists: bool = True  # on the required columns; else the reader finds them by their cells
    hints: Sequence[str] = ()  # other headings that mark the header

    def sure(self, ours: str) -> list[str]:
        return self.synonyms[ours].partition("|")[0].split()

    def likely(self, ours: str) -> list[str]:
        return self.synonyms[ours].partition("|")[2].split()

    def choosing(self, columns: Mapping[str, str], ignored: Sequence[str] = ()) -> "Layout":
        usual = {name: ours for ours in self.synonyms for name in self.sure(ours)}
        columns = {usual.get(ours, ours): theirs for ours, theirs in columns.items()}
        for ours in columns:
            if ours not in self.synonyms and not re.fullmatch(r"[A-Z]|image_\d+", ours):
                raise UserError(
                    f'`columns` maps our name to the file\'s, and {self.what} have no "{ours}". '
                    + suggest(ours, self.synonyms)
                )
        return replace(self, chosen=columns, ignored=ignored)

    def fit(self, cells: Sequence[Any]) -> int:
        """How much these cells look like a header."""
        found = {_squeezed(cell) for cell in cells if isinstance(cell, str) and len(cell) < 200}
        return 2 * any(_squeezed(hint) in found for hint in self.hints) + sum(
            2 if ours in self.required else 1
            for ours, others in self.synonyms.items()
            if found
            & {*map(_squeezed, [self.chosen.get(ours, ours), ours, *others.split()])} - {"|"}
        )

    def names(self, headings: Sequence[str], place: str) -> list[str]:
        """Our name for each heading. One that is not ours keeps its own, in plain form."""
        free = {at: _squeezed(heading) for at, heading in enumerate(headings) if heading}
        names = [plain_name(heading) for heading in headings]
        for at in [at for at in free if free[at] in map(_squeezed, self.ignored)]:
            names[at] = f"unnamed_{at}"
            del free[at]

        claims = [  # the strongest first
            *((ours, [theirs]) for ours, theirs in self.chosen.items()),
            *((ours, [ours]) for ours in self.synonyms),
            *((ours, self.sure(ours)) for ours in self.synonyms),
            *((ours, [name]) for ours in self.synonyms for name in self.likely(ours)),
        ]
        settled = {ours for ours, theirs in self.chosen.items() if theirs == ROW_NUMBER}
        for ours, spellings in (claim for claim in claims if claim[0] not in settled):
            found = [at for at in free if headings[at] == self.chosen.get(ours)][:1]
            found = found or [at for at in free if free[at] in map(_squeezed, spellings)]
            if len(found) > 1:
                first, second = (headings[at] for at in found[:2])
                raise UserError(
                    f'{place}: both "{first}" and "{second}" could be the column {ours}. '
                    f"Rename one, or choose with {setting('columns', **{ours: first})}."
                )
            if found:
                names[found[0]] = ours.casefold()
                settled.add(ours)
                del free[found[0]]
            elif (theirs := self.chosen.get(ours)) is not None:
                raise UserError(
                    f'{place}: there is no column "{theirs}". {suggest(theirs, headings)}'
                )
        for at in free:  # a column that `columns` has displaced
            if names[at] in self.synonyms:
                names[at] += "_in_file"
        return names

    def require(self, names: Sequence[str], headings: Sequence[str], place: str) -> None:
        for ours in self.required if self.insists else ():
            if ours not in names and ours not in self.chosen:
                shown = ", ".join(heading[:30] for heading in headings[:12] if heading)
                raise UserError(
                    f'{place}: there is no column "{ours}" (found: {shown}). The columns of '
                    f"{self.what} include {', '.join(self.required)}: add it, or name yours with "
                    f"{setting('columns', **{ours: 'YOUR_COLUMN'})}."
                )


def find_header(rows: Sequence[Sequence[Any]], layout: Layout | None) -> tuple[int, int]:
    """The header's position among the opening rows, and how well it fits."""
    if layout:
        fits = [layout.fit(row[: limits.COLUMNS]) for row in rows]
        if max(fits, default=0) > 1:
            return fits.index(max(fits)), limits.COLUMNS + max(fits)
    # A title or a row of group names has fewer cells filled than the rows below it.
    filled = [
        0 if str(row[0] if row else "").startswith("# ") else len(row) - row.count("")
        for row in rows
    ]
    widest = max(filled, default=0)
    for at, (row, count) in enumerate(zip(rows, filled, strict=True)):
        # One heading may be blank: in a narrow table, only the corner.
        if count and count >= widest - (widest > 3 or (row[0] == "" and len(row) >= widest)):
            return at, count
    return 0, 0
