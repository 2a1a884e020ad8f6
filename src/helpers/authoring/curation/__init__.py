"""Getting a set of items ready: duplicates, validity, tags and a dev/test split."""

from helpers.authoring.curation.duplicates import find_duplicates
from helpers.authoring.curation.split import split_items
from helpers.authoring.curation.tagger import MODEL_LABELLED, tag_by_model
from helpers.authoring.curation.validity import CHECKS, check_items
from helpers.review.labels.tag_files import read_tags, tags_in_workspace
from helpers.review.labels.tag_votes import merge_tags

__all__ = [
    "CHECKS",
    "MODEL_LABELLED",
    "check_items",
    "find_duplicates",
    "merge_tags",
    "read_tags",
    "split_items",
    "tag_by_model",
    "tags_in_workspace",
]
