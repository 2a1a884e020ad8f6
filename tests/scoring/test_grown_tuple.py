import pickle

import pytest

from helpers.records import Item, Reply
from helpers.scoring import find_answer, score_reply

CASE = Item("1", "B", "choice", options=("up", "down")), Reply("b", "1", "m", "Answer: B")


def test_a_verdict_and_a_found_answer_unpack_as_released():
    assert score_reply(*CASE) == ("correct", "B", "B", True, (8, 9))
    assert find_answer(*CASE) == ("B", (8, 9), False)


def test_the_newer_fields_survive_pickling_and_replacing():
    verdict = pickle.loads(pickle.dumps(score_reply(*CASE)))._replace(chosen="A")
    assert (verdict.chosen, verdict.rule, verdict.strict) == ("A", "answer_line", True)
    assert not verdict._replace(strict=False).strict and verdict.strict
    with pytest.raises(ValueError, match="no field chose"):
        verdict._replace(chose="A")
