import math
import re

import pandas as pd
import pytest

from helpers.conditions.templates import Templates
from helpers.models.calls import Completion
from helpers.records import Item, Reply
from helpers.scoring.grader import grade
from helpers.scoring.judge import control_pairs, judge_scores, yes_or_no


class Scripted:
    """Replies by the first cue that is in the prompt."""

    def __init__(self, replies):
        self.replies, self.prompts = replies, []

    def __call__(self, conversations):
        prompts = [messages[0].parts[0] for messages in conversations]
        self.prompts += prompts
        return [next(reply for cue, reply in self.replies.items() if cue in p) for p in prompts]


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        ("yes", 1),
        ("Answer: No.", 0),
        ("**Yes**, they are the same idiom.", 1),
        ("<think>no</think>Yes", 1),
        ('{"answer": "no"}', 0),
        ("They differ in a word.\nNo", 0),
        ("Yes and no.", None),
        ("Yes, but no.", None),
        ("Yes\nNo", None),
        ("No one could say; yesterday I might have.", None),
        ("", None),
    ],
)
def test_only_one_clear_verdict_counts(text, verdict):
    read = yes_or_no(Completion(text))
    assert math.isnan(read) if verdict is None else read == verdict


def test_a_failing_or_rambling_judge_leaves_replies_unjudged():
    answers = ["Secret up top", "secret up top", "low key", "hmm", "boom", ""]
    scores = pd.DataFrame({"benchmark": "b", "id": "1", "extracted": answers})
    ask = Scripted(
        {
            "up top": Completion("yes"),
            "low key": Completion("no"),
            "hmm": Completion("Well..."),
            "boom": Completion(error="HTTP 500"),
        }
    )
    verdicts = judge_scores(
        scores, {("b", "1"): Item("1", "top secret", "phrase")}, ask, Templates()
    )
    assert verdicts.fillna(-1).tolist() == [1, 1, 0, -1, -1, 0]
    assert len(ask.prompts) == 4


def test_control_pairs_never_hold_a_right_answer():
    keys = ["downtown", "down town", "backup/back up", "Back-up", "big deal"]
    items = [Item(str(at), key, "phrase") for at, key in enumerate(keys)]
    for seed in range(20):
        pairs = control_pairs(items, seed)
        assert len(pairs) == 5
        for item, answer in pairs:
            is_one_word_of_it = " " in item.answer and answer in re.split("[ /]", item.answer)
            assert is_one_word_of_it or item.answer[:3].lower() != answer[:3].lower()
            assert answer != "backup" or item.answer != keys[2]


def test_half_of_the_control_answers_are_a_part_of_the_key():
    items = [Item(str(at), f"the top{at} secret{at}", "phrase") for at in range(10)]
    assert sum(answer == f"secret{item.id}" for item, answer in control_pairs(items)) == 5


def test_the_grader_sees_only_what_the_rules_did_not_accept():
    items = {
        ("b", "1"): Item("1", "777", "math", "How many?"),
        ("b", "2"): Item("2", "A", "math", options=("1", "2")),
    }
    said = [
        "Answer: 777",
        "Counting 7 and 770 makes the lot",
        "Answer: DCCLXXVII",
        "Answer: 5",
        "Rows of 3 by 4 and on it goes",
    ]
    replies = [*(Reply("b", "1", "m", text) for text in said), Reply("b", "2", "m", "Answer: B")]
    ask = Scripted(
        {
            "Counting": Completion("777"),
            "Rows": Completion("NONE"),
            "DCCL": Completion("yes"),
            "answer: 5": Completion(error="down"),
        }
    )
    result = grade(replies, items, ask, Templates())
    assert result["graded"].tolist() == [1, 1, 1, 0, 0, 0]
    assert result["step"].tolist() == ["rules", "extracted", "rechecked", "rules", "rules", "rules"]
    assert len(ask.prompts) == 4
    assert not any("777" in prompt for prompt in ask.prompts[:2])
