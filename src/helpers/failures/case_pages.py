"""Case studies: as a page that needs nothing beside it, and as a figure for a paper."""

import textwrap
from collections.abc import Mapping, Sequence
from html import escape
from pathlib import Path

import matplotlib.pyplot as plt
from matplotlib.figure import Figure

from helpers.failures import cards
from helpers.failures.casebook import Case
from helpers.media.images import open_image
from helpers.report.chapter import file_name
from helpers.report.style import PAGE, STATUS_COLOURS
from helpers.study import Study
from helpers.workspace import Workspace

_FAILED = STATUS_COLOURS["truncated"]


def cases_html(cases: Sequence[Case]) -> str:
    """Each case's item beside its reply. Audio is given by its transcript."""
    return "".join(
        cards.side_by_side([cards.item_card(case.item, play=False), cards.reply_card(case)])
        for case in cases
    )


def write_pages(workspace: Workspace, bodies: Mapping[str, str]) -> Path:
    """build/cases/BENCHMARK.html for each benchmark, and no page of an earlier study."""
    folder = workspace.build / "cases"
    folder.mkdir(parents=True, exist_ok=True)
    for old in folder.glob("*.html"):
        old.unlink()
    for benchmark, body in bodies.items():
        title = escape(f"Case studies: {benchmark}")
        (folder / f"{file_name(benchmark)}.html").write_text(
            f'<!doctype html><html lang="en"><meta charset="utf-8"><title>{title}</title>'
            f'{cards.style()}<body style="font-family: system-ui, sans-serif; max-width: 70rem; '
            f'margin: 2rem auto"><h1>{title}</h1>{body}</body></html>',
            encoding="utf-8",
        )
    return folder


def built_in(study: Study) -> list[str]:
    """The benchmarks whose items are reasonbook's own, and so free to be shown in figures/."""
    return [
        spec.name
        for spec in study.benchmarks
        if not spec.path and (spec.source or spec.name).startswith("builtin-")
    ]


def cases_figure(cases: Sequence[Case], *, columns: int = 4) -> Figure:
    """Each case's image, with the question, the key and the reply under it."""
    bands = -(-len(cases) // columns)
    figure, grid = plt.subplots(
        2 * bands, columns, figsize=(PAGE, 2.7 * bands), height_ratios=[1, 0.8] * bands
    )
    for ax in grid.flat:
        ax.set_axis_off()
    for at, case in enumerate(cases):
        item, status = case.item, case.score["status"]
        picture, words = grid[2 * (at // columns) :, at % columns][:2]
        if item.image:
            picture.imshow(open_image(item.image))
        colour = STATUS_COLOURS[status] if status == "correct" else _FAILED
        picture.set_title(f"{case.reply.model}: {status}", color=colour, fontsize=7)
        key = item.option(item.answer[0]) if item.options else item.answer
        read = (
            item.option(case.score["chosen"]) if case.score["chosen"] else case.score["extracted"]
        )
        lines = [
            _fit("Audio", item.transcript, 3),
            _fit("Question", item.question, 2),
            _fit("Key", key, 1),
            _fit("Answer", read or "none could be read", 2),
            _fit("Error", next((own.error_type for own in case.labels), ""), 1),
        ]
        text = "\n".join(filter(None, lines))
        words.text(0, 1, text, va="top", fontsize=6.5, linespacing=1.25).set_in_layout(False)
    return figure


def _fit(name: str, text: str, lines: int) -> str:
    return textwrap.fill(f"{name}: {text}", 33, max_lines=lines, placeholder=" …") if text else ""
