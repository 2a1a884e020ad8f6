"""Case studies: as a page that needs nothing beside it, and as a figure for a paper."""

import textwrap
from collections.abc import Mapping, Sequence
from functools import partial
from html import escape
from pathlib import Path

import matplotlib.pyplot as plt
from matplotlib.figure import Figure

from helpers.errors import UserError
from helpers.media.images import open_image
from helpers.records import Item
from helpers.report.chapter import file_name
from helpers.report.plots import short
from helpers.report.style import PAGE, STATUS_COLOURS
from helpers.review.failures import cards
from helpers.review.failures.casebook import Case
from helpers.study import Study
from helpers.workspace import Workspace

_FAILED = STATUS_COLOURS["truncated"]
_TITLE, _SIDE, _LINE = 0.3, 1.55, 0.115  # inches
_LETTERS_AN_INCH = 19.5
_PIXELS = 400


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


def cases_figure(cases: Sequence[Case], *, columns: int = 4, width: float = PAGE) -> Figure:
    """Each case's image, if it has one, over the question, the key and the answer."""
    step = width / columns
    letters = int((step - 0.1) * _LETTERS_AN_INCH)
    side = min(step - 0.2, _SIDE) if any(case.item.image for case in cases) else 0
    texts = [_words(case, letters) for case in cases]
    lines = [text.count("\n") + 3 for text in texts]
    bands = [
        _TITLE + side + _LINE * max(lines[at : at + columns])
        for at in range(0, len(cases), columns)
    ]
    height = sum(bands)
    figure = plt.figure(figsize=(width, height), layout="none")
    write = partial(figure.text, transform=figure.dpi_scale_trans, fontsize=6.5)
    for at, (case, text) in enumerate(zip(cases, texts, strict=True)):
        left, top = 0.05 + step * (at % columns), sum(bands[at // columns :]) - _TITLE
        status, before = cards.standing(case)
        colour = STATUS_COLOURS[status] if status == "correct" else _FAILED
        write(left, top + 0.17, short(case.reply.benchmark, letters - 3), weight="bold")
        write(left, top + 0.05, status + " (overruled)" * bool(before), color=colour, weight="bold")
        write(left, top - side - 0.05, text, va="top")
        if case.item.image:
            box = (left / width, (top - side) / height, side / width, side / height)
            try:
                picture = open_image(case.item.image)
            except UserError:
                write(left, top - side / 2, "The image is missing.", style="italic")
                continue
            picture.thumbnail((_PIXELS, _PIXELS))
            ax = figure.add_axes(box, anchor="NW")
            ax.imshow(picture, interpolation="none")
            ax.set_axis_off()
    return figure


def _words(case: Case, letters: int) -> str:
    item, score = case.item, case.score
    kinds = [
        label.error_type + " (model-labelled)" * (label.by == "model")
        for label in case.labels
        if label.error_type
    ]
    parts = {
        "Images": f"the first of {len(item.images)}" * bool(item.more_images),
        "Audio": item.transcript,
        "Question": item.question,
        "Key": _spelt_out(item, item.answer),
        "Answer": _spelt_out(item, score["chosen"]) or score["extracted"] or "none could be read",
        "Model": case.names(case.reply.model),
        "Error": ", ".join(kinds),
    }
    fill = partial(textwrap.fill, width=letters, placeholder=" …", subsequent_indent="  ")
    return "\n".join(
        fill(f"{name}: {text}", max_lines=3 if item.image else 8)
        for name, text in parts.items()
        if text
    )


def _spelt_out(item: Item, letters: str) -> str:
    if not item.options:
        return letters
    joints = {"/": " or ", "+": " and "}
    return "".join(joints.get(sign) or item.option(sign) for sign in letters)
