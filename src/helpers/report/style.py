"""One look for every figure."""

import zlib
from collections.abc import Iterable

import matplotlib as mpl
from cycler import cycler
from matplotlib import font_manager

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
_CHINESE_FONTS = ("Noto Sans CJK SC", "Noto Sans CJK JP", "PingFang SC", "Microsoft YaHei")


class ModelColours(dict[str, str]):
    """A model's colour in every figure of a study. Any other name gets a steady one too."""

    def __init__(self, models: Iterable[str]) -> None:
        super().__init__({model: PALETTE[at % len(PALETTE)] for at, model in enumerate(models)})

    def __missing__(self, name: str) -> str:
        return PALETTE[zlib.crc32(name.encode()) % len(PALETTE)]


def apply_style() -> None:
    installed = {font.name for font in font_manager.fontManager.ttflist}
    mpl.rcParams.update(
        {
            "font.family": ["DejaVu Sans", *(f for f in _CHINESE_FONTS if f in installed)],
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
