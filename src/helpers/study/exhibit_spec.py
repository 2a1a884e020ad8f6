"""A study's entries for the tables and figures of its paper."""

from typing import Literal

from helpers.study.entry import Entry

Venue = Literal["acl", "neurips", "icml", "iclr", "cvpr"]


class ExhibitSpec(Entry):
    name: str
    kind: str
    benchmark: str | None = None
