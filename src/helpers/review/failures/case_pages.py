"""Case studies: as a page that needs nothing beside it, and as a figure for a paper."""

import textwrap
from collections.abc import Mapping, Sequence
from html import escape
from pathlib import Path

import matplotlib.pyplot as plt
from matplotlib.figure import Figure

from helpers.media.images import open_image
from helpers.report.chapter import file_name
from helpers.report.style import PAGE, STATUS_COLOURS
from helpers.review.failures import cards
from helpers.review.failures.casebook import Case
from helpers.study import Study
from helpers.workspace import Workspace

_FAILED = STATUS_COLOURS["truncated"]
_TITLE, _SIDE, _LINE = 0.2, 1.55, 0.115  # inches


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
    """Each case's image, with the question, the key and the answer under it."""
    texts = [_words(case) for case in cases]
    width = PAGE / columns
    band = _TITLE + _SIDE + _LINE * (2 + max(text.count("\n") for text in texts))
    figure = plt.figure(figsize=(PAGE, band * -(-len(cases) // columns)), layout="none")
    size = figure.get_size_inches()
    for at, (case, text) in enumerate(zip(cases, texts, strict=True)):
        left, top = 0.05 + width * (at % columns), size[1] - band * (at // columns) - _TITLE
        status = case.score["status"]
        colour = STATUS_COLOURS[status] if status == "correct" else _FAILED
        figure.text(left / PAGE, (top + 0.05) / size[1], status, color=colour, weight="bold")
        figure.text(left / PAGE, (top - _SIDE - 0.05) / size[1], text, va="top", fontsize=6.5)
        if case.item.image:
            box = (left / PAGE, (top - _SIDE) / size[1], _SIDE / PAGE, _SIDE / size[1])
            ax = figure.add_axes(box, anchor="NW")
            ax.imshow(open_image(case.item.image))
            ax.set_axis_off()
    return figure


def _words(case: Case) -> str:
    item, score = case.item, case.score
    read = item.option(score["chosen"]) if score["chosen"] else score["extracted"]
    kinds = [
        label.error_type + " (model-labelled)" * (label.by == "model")
        for label in case.labels
        if label.error_type
    ]
    parts = {
        "Audio": item.transcript,
        "Question": item.question,
        "Key": item.option(item.answer[0]) if item.options else item.answer,
        "Answer": read or "none could be read",
        "Model": case.reply.model,
        "Error": ", ".join(kinds),
    }
    return "\n".join(
        textwrap.fill(f"{name}: {text}", 32, max_lines=3, placeholder=" …", subsequent_indent="  ")
        for name, text in parts.items()
        if text
    )
