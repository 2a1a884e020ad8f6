"""What people and models say about replies and items, kept in data/labels/."""

from helpers.review.labels.reply_labels import (
    ERROR_TYPES,
    Label,
    attach,
    fingerprint,
    overruled,
    read_labels,
    save_label,
)

__all__ = [
    "ERROR_TYPES",
    "Label",
    "attach",
    "fingerprint",
    "overruled",
    "read_labels",
    "save_label",
]
