"""The interactive notebooks' widgets."""

from helpers.widgets.annotate import Answering, Tagging
from helpers.widgets.explorer import Explorer

__all__ = ["Answering", "Explorer", "Tagging"]
