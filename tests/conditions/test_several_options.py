from dataclasses import replace

from helpers.conditions import Setting
from helpers.conditions.examples import without_examples
from helpers.conditions.leaks import contains_answer
from helpers.conditions.prompt import worked_answer
from helpers.conditions.templates import Templates
from helpers.records import Benchmark, Item

ITEM = Item("1", "A+C", "choice", "Which?", options=("red", "green", "blue"))


def test_a_caption_leaks_any_option_of_a_key_that_needs_several():
    assert contains_answer("A blue square.", ITEM)
    assert not contains_answer("A green square.", ITEM)


def test_such_an_item_is_not_scored_after_its_own_example():
    example = Item("2", "B", "choice", "Which?", options=("pink", "blue"))
    setting = Setting(Benchmark("b", [ITEM], examples=[example]), Templates(), None)
    assert without_examples(1)([ITEM], setting) == []


def test_such_an_example_is_answered_by_letters_or_by_numbers():
    setting = Setting(Benchmark("b", [ITEM]), Templates(), None)
    answers = [worked_answer(replace(ITEM, numbered=n), setting).parts for n in (False, True)]
    assert answers == [("Answer: A+C",), ("Answer: 1+3",)]
