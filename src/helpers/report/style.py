"""One look for every figure."""

import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext
from typing import TYPE_CHECKING, Any

import matplotlib as mpl
from cycler import cycler
from matplotlib import font_manager
from matplotlib.text import Text
from noto_cjk_sans_jp_regular import FONT_PATH

if TYPE_CHECKING:
    from matplotlib.figure import Figure

COLUMN, PAGE = 3.4, 7.0  # inches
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
# The pan-CJK font that is installed with us has every character, but draws a few the Japanese way.
_CHINESE_FONTS = ("Noto Sans CJK SC", "PingFang SC", "Microsoft YaHei")
_OWN_CJK = "Noto Sans CJK (reasonbook)"


class ModelColours(dict[str, str]):
    """A model's colour in every figure of a study. Any other name gets a steady one too."""

    def __init__(self, models: Iterable[str]) -> None:
        super().__init__({model: PALETTE[at % len(PALETTE)] for at, model in enumerate(models)})

    def __missing__(self, name: str) -> str:
        return PALETTE[zlib.crc32(name.encode()) % len(PALETTE)]


def _cjk_font() -> str:
    known = font_manager.fontManager.ttflist
    installed = {font.name for font in known}
    if _OWN_CJK not in installed:  # as bold too, or each title would log that there is none
        known += [
            font_manager.FontEntry(str(FONT_PATH), name=_OWN_CJK, weight=weight, size="scalable")
            for weight in (400, 700)
        ]
    return next((name for name in _CHINESE_FONTS if name in installed), _OWN_CJK)


def apply_style() -> None:
    mpl.rcParams.update(
        {
            "font.family": ["DejaVu Sans", _cjk_font()],
            "font.size": 7.5,
            "axes.titlesize": 8,
            "axes.titlelocation": "left",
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
            "text.parse_math": False,  # a "$" in a label is a dollar sign
        }
    )


@contextmanager
def pdf_fonts(figure: "Figure") -> Iterator[None]:
    """How fonts are embedded while `figure` is saved as PDF."""
    from fontTools import subset

    usual = subset.Options

    def without_layout(**options: Any) -> Any:
        # A PDF places its glyphs itself, and subsetting these tables takes half a second a font.
        lean = usual(**options)
        lean.drop_tables = [*lean.drop_tables, "GSUB", "GPOS", "GDEF", "MATH", "kern"]
        return lean

    # Matplotlib would label the CJK font as TrueType, which it is not: embed its outlines.
    text = "".join(label.get_text() for label in figure.findobj(Text))
    has_cjk = any("\u2e80" <= char <= "\uffef" for char in text)
    subset.Options = without_layout
    try:
        with mpl.rc_context({"pdf.fonttype": 3}) if has_cjk else nullcontext():
            yield
    finally:
        subset.Options = usual
