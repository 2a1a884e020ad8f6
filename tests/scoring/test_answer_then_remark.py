"""However an answer is marked, a remark after it leaves it standing."""

from itertools import product

import pytest

from helpers.records import Item, Reply
from helpers.scoring import score_reply

MARKS = ["Answer: {}", "The answer is {}", "So the answer is **{}**", "\\boxed{{{}}}", "Answer\n{}"]
OPTIONS = ("The baker", "The tailor", "The miller", "The smith")
ANSWERS = [
    *((Item("1", v, "math", "How many are there?"), v) for v in ["8", "1", "42", "-3.5", "3/4"]),
    *((Item("1", "B", "choice", "Who took it?", options=OPTIONS), v) for v in ["B", "the tailor"]),
    (Item("1", "high tide", "phrase", "What is it?"), "high tide"),
]


@pytest.mark.parametrize(
    "remark",
    [
        ". The largest is 19.",
        ", because 2 of them overlap.",
        "\n\nCheck: 6 * 2 = 12. Correct.",
        ". Hmm, let me double-check: 3 + 4 = 7 is one part. Yes.",
        ". No, it is not A.",
        ". But I am only 90% sure.",
        ". Actually, this is a classic puzzle from 1920.",
        ". Oh, and the other 3 are blue.",
        ". Option A is wrong, and so is D.",
        "\n\n*Note: figures are rounded to 2 places.*",
        ". Sorry if that took long.",
    ],
)
def test_a_remark_leaves_the_answer_standing(remark):
    for mark, (item, said) in product(MARKS, ANSWERS):
        text = mark.format(said) + remark
        assert score_reply(item, Reply("b", "1", "m", text)).status == "correct", text
