"""Where the first release ended a conversation.

It stopped at a reply that its grader took for right, and stored no verdict. Should today's grader
take that reply for wrong, the next turn is missing although the conversation was finished.
"""

import re
from collections.abc import Mapping
from typing import Literal

from helpers.models.store import Store
from helpers.records import LETTERS, Item

Next = Literal["released", "later", "missing"]
MOST_AT_THE_END = 2


def next_turn(store: Store, key: str, item: Item, response: str) -> Next:
    """What the store has of the turn after a `response` that is now graded wrong.

    A turn is "later" if the release meant to ask it, whether or not it has been asked since.
    """
    if found := store.get(key):
        return "later" if found.stored_by else "released"
    return "missing" if key not in store.failed_before and _could_pass(item, response) else "later"


def ended_there(following: Mapping[int, Next], *, is_first_turn: bool) -> list[int]:
    """The places of the missing turns that the release chose not to ask.

    It asked a round in order. So it passed over those before the last turn that it stored, while
    a run of them at the end was cut off by Ctrl-C or a `limit`, unless the run is short.
    """
    places = list(following)
    stored = [count for count, place in enumerate(places, 1) if following[place] == "released"]
    if not stored and is_first_turn:  # those replies may be another condition's
        return []
    end = max(stored, default=0)
    passed = places if len(places) - end <= MOST_AT_THE_END else places[:end]
    return [place for place in passed if following[place] == "missing"]


def _could_pass(item: Item, response: str) -> bool:
    """Whether any grader could have taken this for right: it must at least name the answer."""
    if not item.options:
        words = re.findall(r"\w+", item.answer.casefold())
        return item.kind == "math" or not words or any(w in response.casefold() for w in words)
    places = [LETTERS.index(letter) for letter in re.findall("[A-Z]", item.answer)]
    return any(
        re.search(rf"(?i)(?<![a-z\d])({LETTERS[place]}|{place + 1})(?![a-z\d])", response)
        or item.options[place].casefold() in response.casefold()
        or len(response) > 40  # an option can also be described
        for place in places
    )
