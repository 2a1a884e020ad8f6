"""One look for every figure."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache, partial
from itertools import product
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any
from unittest.mock import patch

import matplotlib as mpl
import numpy as np
from cycler import cycler
from matplotlib import font_manager
from matplotlib.colors import to_hex, to_rgb
from matplotlib.text import Text
from matplotlib.transforms import offset_copy
from noto_cjk_sans_jp_regular import FONT_PATH

from helpers.report.names import Names

if TYPE_CHECKING:
    from matplotlib.figure import Figure

COLUMN, PAGE = 3.4, 7.0  # inches
_LETTER_INCHES = 0.068
_SHORT = 10  # letters, which are not worth measuring
# Okabe and Ito's colours, then Paul Tol's muted ones: told apart under colour blindness.
PALETTE = (
    "#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9",
    "#332288", "#882255", "#117733", "#999933", "#44AA99", "#AA4499",
)  # fmt: skip
MARKERS = "os^Dv<>PX*"
INK, GREY = "#222222", "#777777"
STATUS_COLOURS = {
    "correct": "#0072B2",
    "wrong": "#BBBBBB",
    "unparsed": "#E69F00",
    "truncated": "#D55E00",
    "refused": "#CC79A7",
    "error": "#222222",
}
CJK_FONT = "Noto Sans CJK (reasonbook)"  # installed with us, so the same on every machine
LABELS = SimpleNamespace(names=Names())  # like rcParams, set for all figures when a book is opened


class ModelColours(dict[str, str]):
    """A model's colour in every figure of a study. No two names get the same one."""

    def __init__(self, models: Iterable[str]) -> None:
        super().__init__()
        for model in models:
            self[model]

    def __missing__(self, name: str) -> str:
        self[name] = _colours()[len(self) % len(_colours())]
        return self[name]


@cache
def _colours() -> list[str]:
    """The palette, and then each time the colour that is farthest from all before it."""
    grid = np.array(list(product(np.linspace(0, 0.85, 13), repeat=3)))
    is_legible = np.abs(grid @ [0.3, 0.59, 0.11] - 0.42) < 0.22  # neither faint nor near black
    grid = grid[is_legible & (np.ptp(grid, axis=1) < 0.55) & (grid[:, 1] < 0.7)]  # nor glaring
    colours, nearest = list(PALETTE), np.full(len(grid), np.inf)
    for at in range(400):
        if at == len(colours):
            colours.append(to_hex(grid[nearest.argmax()]))
        nearest = np.minimum(nearest, (grid - to_rgb(colours[at])) ** 2 @ [3, 4, 2])
    return colours


def apply_style() -> None:
    known = font_manager.fontManager.ttflist
    if all(font.name != CJK_FONT for font in known):  # as bold too, or titles would log its lack
        entry = partial(font_manager.FontEntry, str(FONT_PATH), name=CJK_FONT, size="scalable")
        known += [entry(weight=400), entry(weight=700)]
    mpl.rcParams.update(
        {
            "font.family": ["DejaVu Sans", CJK_FONT],
            "font.size": 7.5,
            "axes.titlesize": 8,
            "axes.titlelocation": "left",
            "axes.titley": 1.0,  # or each draw would measure every tick label to place it
            "axes.titleweight": "bold",
            "axes.spines.top": False,
            "axes.spines.right": False,
            "axes.linewidth": 0.6,
            "axes.axisbelow": True,
            "axes.prop_cycle": cycler(color=PALETTE),
            "grid.color": "#E6E6E6",
            "grid.linewidth": 0.5,
            "lines.linewidth": 1.1,
            "lines.markersize": 3.8,
            "legend.frameon": False,
            "legend.fontsize": 7,
            "xtick.labelsize": 7,
            "ytick.labelsize": 7,
            "figure.figsize": (COLUMN, 2.4),
            "figure.constrained_layout.use": True,
            "savefig.dpi": 170,
            "pdf.fonttype": 42,  # embedded TrueType
            "text.hinting": "no_hinting",  # quicker, and a PNG's text is as wide as the PDF's
            "text.parse_math": False,  # a "$" in a label is a dollar sign
        }
    )


def make_room(figure: "Figure") -> None:
    """Widen a figure whose row labels would leave its panels no room."""
    for ax in figure.axes:
        if grid := ax.get_gridspec():
            lines = "\n".join(label.get_text() for label in ax.get_yticklabels()).splitlines()
            needed = grid.ncols * (_LETTER_INCHES * max(map(len, lines), default=0) + 0.7)
            figure.set_figwidth(max(figure.get_figwidth(), needed))


def lay_out(figure: "Figure") -> None:
    """Once and for all, where each `savefig` would draw the figure twice to do so.

    A layout ignores the width of titles and headings, so those that run off the edge are moved in.
    """
    if engine := figure.get_layout_engine():
        engine.execute(figure)
    with mpl.rc_context({"figure.constrained_layout.use": False}):
        figure.set_layout_engine(None)
    for ax in figure.axes:
        placed = {text for text in ax.texts if text.get_in_layout() or text.get_clip_on()}
        for text in {*ax.get_children(), ax.xaxis.label} - placed:
            if isinstance(text, Text) and len(text.get_text()) > _SHORT:
                box = text.get_window_extent()
                if (over := min(box.x1 + 3 - figure.bbox.x1, box.x0) / figure.dpi) > 0:
                    text.set_transform(offset_copy(text.get_transform(), figure, -over))


@contextmanager
def pdf_fonts(figure: "Figure") -> Iterator[None]:
    """How fonts are embedded while `figure` is saved as PDF."""
    from fontTools import subset

    usual = subset.load_font

    def without_layout(*arguments: Any, **options: Any) -> Any:
        # A PDF places its glyphs itself, and subsetting these tables takes half a second a font.
        font = usual(*arguments, **options)
        for table in {"GSUB", "GPOS", "GDEF", "MATH", "kern"}.intersection(font.keys()):
            del font[table]
        return font

    # Matplotlib would label the CJK font as TrueType, which it is not: embed its outlines.
    text = "".join(label.get_text() for label in figure.findobj(Text))
    has_cjk = any("\u2e80" <= char <= "\uffef" for char in text)
    fonts = mpl.rc_context({"pdf.fonttype": 3 if has_cjk else 42})
    with fonts, patch.object(subset, "load_font", without_layout):
        yield
