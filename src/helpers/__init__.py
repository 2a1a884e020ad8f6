"""What reasonbook's notebooks share. The public names are those of `reasonbook`."""

from helpers import _moved  # noqa: F401 (importing it makes the released paths work)
