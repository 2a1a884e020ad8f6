import math
import re

import pandas as pd
import pytest

from helpers.conditions.templates import Templates
from helpers.models.calls import Completion
from helpers.records import Item, Reply
from helpers.scoring.grader import grade, grader_cost
from helpers.scoring.judge import control_pairs, judge_scores, reasoning_of, yes_or_no
from helpers.study import Study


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


def test_the_grader_reads_choices_and_phrases_and_rechecks_neither():
    items = {
        ("b", "1"): Item("1", "B", "choice", "Who lied?", options=("Ann", "Bo")),
        ("b", "2"): Item("2", "no", "phrase", "Can a tortoise outrun a horse?"),
        ("b", "3"): Item("3", "top secret", "phrase"),
    }
    said = [
        ("1", "Ann has an alibi. The other one has none."),
        ("1", "Answer: A"),
        ("2", "Horses are far faster."),
        ("3", "Surely some sort of top secret thing, given where the word sits"),
        ("3", "Answer: high security"),
    ]
    ask = Scripted(
        {"alibi": Completion("B"), "Horses": Completion("No."), "Surely": Completion("top secret")}
    )
    result = grade([Reply("b", id_, "m", text) for id_, text in said], items, ask, Templates())
    assert result["graded"].tolist() == [1, 0, 1, 1, 0]
    assert len(ask.prompts) == 3 and "B. Bo" in ask.prompts[0]


def test_the_cost_of_a_grader_is_given_for_the_cheapest_model_with_a_price():
    items = {("b", "1"): Item("1", "7", "math", "How many?")}
    replies = [Reply("b", "1", "m", "word " * 700)] * 100 + [Reply("b", "1", "m", "")]
    models = [
        {
            "name": name,
            "model": name,
            "base_url": "http://127.0.0.1:9",
            "input_price": price,
            "output_price": 0,
        }
        for name, price in [("dear", 100), ("cheap", 10)]
    ]
    sentence = grader_cost(replies, items, Templates(), Study(benchmarks=["mathv"], models=models))
    tokens = int(re.search(r"about ([\d,]+) input", sentence)[1].replace(",", ""))
    assert "the 100 unparsed replies" in sentence and 87_500 < tokens < 100_000
    dollars = float(re.search(r"\$([\d.]+) with cheap", sentence)[1])
    assert dollars == pytest.approx(tokens * 10 / 1e6, abs=0.01)


def test_the_judge_sees_reasoning_only_when_asked_to():
    items = {("b", "1"): Item("1", "top secret", "phrase")}
    scores = pd.DataFrame({"benchmark": "b", "id": "1", "extracted": ["", "Up Top"]}, index=[4, 9])
    reply = Reply(
        "b", "1", "m", '<think>hm</think>{"answer": "Up Top", "reasoning": "It is high."}'
    )
    ask = Scripted({"": Completion("yes")})
    judge_scores(scores, items, ask, Templates())
    judge_scores(scores, items, ask, Templates(), pd.Series(["", reasoning_of(reply)], [4, 9]))
    # Judgements are stored by their prompt, so this one must stay as it was released.
    assert ask.prompts[0] == (
        "Reference: top secret\nCandidate: up top\nDo the two name the same word or phrase, apart "
        "from spelling, punctuation and small differences of wording? Reply with yes or no alone."
    )
    assert "reached: It is high.\n" in ask.prompts[1]
