"""The table of rules, and what must hold of a reading whatever the reply."""

import json
import random
import re
import runpy
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from helpers.records import LETTERS, Item, Reply
from helpers.scoring import RULES, find_answer, score_reply, wording
from helpers.scoring.cues import _HINTS
from helpers.scoring.wording import WORDS

ROOT = Path(__file__).parents[2]
BENCH = runpy.run_path(str(ROOT / "bench/agreement.py"))
TRADES = ("The baker", "The tailor", "The miller", "The potter")
CHOICE = Item("1", "B", "choice", "Who took the key?", options=TRADES)
VALUE = Item("1", "12", "math", "How many tiles are left?")
PHRASE = Item("1", "top secret", "phrase")
POLAR = Item("1", "no", "phrase", "Can a tortoise outrun a horse?")
READ_BY = {
    "tag": (CHOICE, "<answer>B</answer>"),
    "json": (PHRASE, '{"answer": "top secret"}'),
    "box": (VALUE, "\\boxed{12}"),
    "answer_line": (CHOICE, 'Action: Answer("B")'),
    "short_label": (VALUE, "3 * 4 = 12\nA: 12"),
    "answer_sentence": (CHOICE, "I choose B."),
    "correction": (VALUE, "Answer: 9\nOops, I miscounted. There are 12."),
    "bare": (PHRASE, "Top Secret"),
    "yes_or_no": (POLAR, "No, it is far too slow."),
    "own_line": (VALUE, "Count them all.\n12"),
    "conclusion": (VALUE, "Take 3 from 15. So 12 tiles remain."),
    "restatement": (VALUE, "There are 12 tiles left. Each is 5 cm wide."),
    "only_statement": (CHOICE, "Look closely. The thief is (B). He had time."),
    "first_words": (CHOICE, "B. He alone had time.\nThe rest were away."),
}
CASES = [
    (
        Item(
            "1",
            c["answer"] or "A",
            c["kind"],
            c.get("question", ""),
            options=tuple(c.get("options") or ()),
        ),
        c["response"],
    )
    for path in sorted((Path(__file__).parent / "cases").glob("*.jsonl"))
    for c in map(json.loads, path.read_bytes().splitlines())
]
SIGN_OFFS = [
    "Let me know if you have any other questions!",
    "I hope this helps.",
    "Would you like me to go through 2 more examples?",
    "If you need option A explained, just ask. Good luck!",
    "Happy studying!",
    "Best regards,\nYour assistant",
    "希望对你有帮助。",
]
RUN_ONS = [
    "Question: Which moon orbits Neptune?\nA. Io\nB. Titan\nC. Triton\nAnswer: C",
    "Q: Zed owns 41 kites and sells 4. How many remain?\nA: The answer is 37.",
    "### Problem 2\nEvaluate 6 times 71.\n\\boxed{426}",
    "Problem: What is 6 times 7?\nSolution: \\boxed{42}",
    "Question: What is 9 + 10?\nAnswer: 19",
    "Human: Name a dessert.\nAssistant: <answer>trifle</answer>",
]


def verdict(item, text):
    return score_reply(item, Reply("b", "1", "m", text))


def read(item, text):
    found = find_answer(item, Reply("b", "1", "m", text))
    return found and found.answer


@pytest.mark.parametrize("rule", RULES, ids=lambda rule: rule.name)
def test_each_rule_reads_something_and_strict_takes_the_explicit_ones(rule):
    found = verdict(*READ_BY[rule.name])
    assert (found.status, found.rule, found.strict) == ("correct", rule.name, rule.explicit)


@pytest.mark.parametrize(
    ("item", "text"),
    [
        (CHOICE, "A is out. B is correct."),
        (CHOICE, "Look at the clues.\n**B**\nThe rest were away."),
        (VALUE, "Take 3 away. She keeps 12 tiles. That is plenty."),
    ],
)
def test_strict_takes_no_answer_that_prose_only_singles_out(item, text):
    found = verdict(item, text)
    assert (found.status, found.strict) == ("correct", False)


@pytest.mark.parametrize(
    ("text", "key", "strict"),
    [
        ('{"answer": " TOP secret "}', "top secret", True),
        ('{"answer": "top secret."}', "top secret", False),
        ('{"answer": "top secret"}', "Top secret.", False),
        ("Top secret.", "top secret", False),
        ("The answer is top secret.", "top secret", True),
    ],
)
def test_only_strict_minds_a_full_stop(text, key, strict):
    found = verdict(replace(PHRASE, answer=key), text)
    assert (found.status, found.strict) == ("correct", strict)


def test_other_keys_are_right_as_they_stand():
    item = Item("1", "ACDC", "phrase", extras={"other_keys": ("AC/DC",)})
    assert [verdict(item, text).status for text in ("ac/dc", "AC")] == ["correct", "wrong"]
    assert verdict(replace(POLAR, answer="False"), "No, it cannot.").status == "correct"


def test_a_list_of_options_is_wrong_where_several_may_be_chosen_and_else_a_hedge():
    assert verdict(CHOICE, "Answer: B, C").status == "unparsed"
    assert verdict(replace(CHOICE, extras={"several": True}), "Answer: C, B")[:2] == (
        "wrong",
        "B+C",
    )


def test_the_docs_list_the_rules_of_the_table():
    docs = (ROOT / "docs/scoring.md").read_text(encoding="utf-8")
    rows = [f"| `{r.name}` | {'yes' if r.explicit else 'no'} | {r.description} |" for r in RULES]
    assert "\n".join(rows) in docs


def test_every_wording_compiles_and_is_used():
    folder = Path(wording.__file__).parent
    code = "".join(path.read_text(encoding="utf-8") for path in folder.glob("*.py"))
    table = (folder / "wording.ini").read_text(encoding="utf-8")
    for name in set(re.findall(r"(?m)^(\w+) =", table)):
        assert getattr(WORDS, name).pattern
        assert re.search(rf"WORDS\.{name}\b", code) or f"{{{name}}}" in table, name


def test_the_hints_let_every_cue_through(monkeypatch):
    hinted = [read(*case) for case in CASES]
    monkeypatch.setattr("helpers.scoring.cues._HINTS", [*_HINTS, ""])
    monkeypatch.setattr("helpers.scoring.verdict._SHORT", 0)
    assert [read(*case) for case in CASES] == hinted


@settings(max_examples=300)
@given(st.sampled_from(CASES), st.data())
def test_the_reading_never_depends_on_the_key(case, data):
    item, text = case
    keys = {"math": ["0", "18", "x+1"], "phrase": ["yes", "Oslo", "top secret"]}.get(item.kind)
    keys = list(LETTERS[: len(item.options)]) or keys
    first, second = (replace(item, answer=data.draw(st.sampled_from(keys))) for _ in range(2))
    assert find_answer(first, reply := Reply("b", "1", "m", text)) == find_answer(second, reply)


@pytest.mark.parametrize("ending", [*SIGN_OFFS, *RUN_ONS])
def test_a_sign_off_or_a_run_on_question_never_changes_a_reading(ending):
    # After a blank or an introduction, the question may be the reply's own, read from an image.
    cases = [
        (i, t) for i, t in CASES if read(i, t) or not (WORDS.introduces.match(t) or "<think>" in t)
    ]
    changed = [
        text for item, text in cases if read(item, f"{text}\n\n{ending}") != read(item, text)
    ]
    assert changed == []


@pytest.mark.parametrize("head", ["", "Let's think step by step.\n\n"])
def test_a_question_before_any_answer_is_made_up_unless_the_item_may_show_it(head):
    text = head + RUN_ONS[1]
    assert read(VALUE, text) is None
    assert read(replace(VALUE, question="What is the answer to the image's task?"), text) == "37"


@pytest.mark.parametrize(("ending", "key"), [("isomorphic", "yes"), ("not isomorphic", "no")])
def test_a_stated_class_answers_whether_it_holds(ending, key):
    item = Item("1", key, "phrase", "Determine whether the two graphs are isomorphic.")
    text = f"Analysis\n\nCompare the degrees.\n\nSo G and H are {ending}."
    right = [k for k in ("yes", "no") if verdict(replace(item, answer=k), text).status == "correct"]
    assert right == [key]


def test_another_items_key_gives_about_chance():
    dice = random.Random(0)
    choices = [
        (item, text) for item, text in CASES if len(item.options) == 4 and read(item, text)
    ] * 20
    right = [
        verdict(replace(item, answer=dice.choice("ABCD")), text).status == "correct"
        for item, text in choices
    ]
    assert 0.2 < sum(right) / len(right) < 0.28


@pytest.mark.mirror
def test_another_items_key_is_seldom_credited_in_real_prose(tmp_path):
    prose = [
        (item, text)
        for corpus, item, text, _ in BENCH["cases"](tmp_path)
        if corpus.endswith("gsm8k")
    ]
    keys = random.Random(0).sample([item.answer for item, _ in prose], len(prose))
    pairs = [
        (replace(item, answer=key), text) for (item, text), key in zip(prose, keys, strict=True)
    ]
    chance = sum(keys.count(key) for key in keys) / len(keys) ** 2
    assert sum(verdict(*pair).status == "correct" for pair in pairs) / len(pairs) < chance + 0.01


@pytest.mark.mirror
def test_agreement_on_the_held_out_halves(tmp_path):
    table = BENCH["agreement"](tmp_path).xs(True, level="held_out")
    assert table.loc["GSM8K", "agreement"] >= 0.99
    assert table.loc["Plan-and-Solve, gsm8k", "agreement"] >= 0.96
    assert table.loc["Plan-and-Solve, StrategyQA", "agreement_where_read"] >= 0.97
    assert (table["false_credit"] < 0.02).all()
