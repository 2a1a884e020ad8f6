"""Errors that are shown to the user as one message, without a traceback."""

from collections.abc import Iterable
from difflib import get_close_matches


class UserError(Exception):
    """Something the user can put right. The message names the cause and the remedy."""


class SourceUnavailable(UserError):
    """A public data file cannot be had from `location`. The rest of a study can go on."""

    def __init__(self, message: str, location: str = "") -> None:
        super().__init__(message)
        self.location = location


def suggest(name: str, choices: Iterable[str]) -> str:
    """A sentence that offers the nearest choice, or lists them all when none is near."""
    known = sorted(choices)
    if nearest := get_close_matches(name, known, n=1):
        return f'Did you mean "{nearest[0]}"?'
    return f"Choose from: {', '.join(known)}." if known else "There is none to choose from."
