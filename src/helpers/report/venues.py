"""The room that each venue's style file gives. All of them set their text in Times."""

from math import inf
from typing import NamedTuple

from helpers.errors import UserError, suggest

POINTS_AN_INCH = 72.27


class Page(NamedTuple):
    """In TeX points, rounded down."""

    width: float
    column: float
    height: float
    type_size: int = 10


VENUES = {
    "acl": Page(455, 219, 702, 11),
    "neurips": Page(397, 397, 650),
    "icml": Page(487, 234, 650),
    "iclr": Page(397, 397, 650),
    "cvpr": Page(496, 237, 641),
}
APPENDIX = Page(505, 245, inf)  # its figures are never divided


def page_of(venue: str) -> Page:
    if venue not in VENUES:
        raise UserError(f'There is no venue "{venue}". {suggest(venue, VENUES)}')
    return VENUES[venue]
