"""The interactive notebooks' widgets."""

from helpers.review.widgets.annotate import Answering, Tagging, annotation_page
from helpers.review.widgets.explorer import Explorer

__all__ = ["Answering", "Explorer", "Tagging", "annotation_page"]
