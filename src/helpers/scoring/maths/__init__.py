"""Whether two mathematical answers are the same."""

from helpers.scoring.maths.compare import equivalent

__all__ = ["equivalent"]
