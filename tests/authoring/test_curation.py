import random
from collections import Counter
from dataclasses import replace
from pathlib import Path
from string import ascii_lowercase

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz.distance import Indel

from helpers.authoring.curation import CHECKS, check_items, find_duplicates, split_items
from helpers.authoring.curation.neighbours import candidate_pairs
from helpers.authoring.generators.logic import generate
from helpers.errors import UserError
from helpers.records import Item, Media

RIDDLE = "A farmer has seventeen sheep and all but nine of them run away. How many are left?"
PASSAGE = "Six runners finish a race one after another, and no two of them tie. " * 8


def item(id="1", question=RIDDLE, options=("8", "9", "17"), answer="B", **fields):
    return Item(id, answer, "choice" if options else "phrase", question, options=options, **fields)


def picture(key):
    return Media("image", key, key, Path)


def prose(rng, letters=ascii_lowercase, words=25):
    return " ".join("".join(rng.choices(letters, k=rng.randint(2, 8))) for _ in range(words))


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ({}, {"question": f"  {RIDDLE.upper()}\n"}, ("exact", False)),
        ({}, {"options": ("9", "17", "8"), "answer": "A"}, ("exact", False)),
        ({}, {"options": ("9", "17", "8"), "answer": "B"}, ("exact", True)),
        ({}, {"context": RIDDLE[:63], "question": RIDDLE[64:]}, ("exact", False)),
        ({"question": "Café?"}, {"question": "Cafe\u0301?"}, ("exact", False)),
        ({}, {"question": RIDDLE.replace("sheep", "shep").replace("?", ".")}, ("near", False)),
        (
            {"question": "一个农夫有十七只羊，除了九只以外全都跑掉了，还剩几只？"},
            {"question": "一位农夫有十七只羊，除了九只以外全都跑掉了，还剩几只?"},
            ("near", False),
        ),
        ({}, {"options": ("none", "nine", "all")}, None),
        ({"image": picture("a")}, {"image": picture("b")}, None),
        ({"image": picture("a"), "question": "", "options": ()},) * 2 + (("exact", False),),
        ({"question": "", "options": ()},) * 2 + (None,),
        (
            {"context": PASSAGE, "question": "Who wins?"},
            {"context": PASSAGE, "question": "Is Al last?"},
            None,
        ),
        (
            {"question": PASSAGE + "\nSomeone wins."},
            {"question": PASSAGE + "\nIt is raining."},
            None,
        ),
    ],
)
def test_what_counts_as_a_duplicate(first, second, expected):
    found = find_duplicates([item("1", **first), item("2", **second)])
    rows = found[["id", "repeats", "kind", "clash"]].to_numpy().tolist()
    assert rows == ([["2", "1", *expected]] if expected else [])


@pytest.mark.parametrize("letters", [ascii_lowercase, [chr(0x4E00 + n) for n in range(800)]])
@pytest.mark.parametrize("boilerplate", ["", PASSAGE], ids=["bare", "templated"])
def test_planted_near_duplicates_are_found_and_nothing_else(letters, boilerplate):
    rng = random.Random(0)
    originals = [item(str(n), prose(rng, letters), context=boilerplate) for n in range(800)]
    copies = []
    for original in originals[:200]:
        typed = "".join(
            rng.choice(letters) if rng.random() < 0.05 else c for c in original.question
        )
        if 0.9 <= Indel.normalized_similarity(typed, original.question) < 1:
            copies.append(replace(original, id=f"copy of {original.id}", question=typed))
    found = find_duplicates(originals + copies)
    assert (found["id"] == "copy of " + found["repeats"]).all()
    assert len(found) >= 0.98 * len(copies) > 150


def test_the_comparisons_grow_only_with_the_number_of_items():
    texts = [f"{PASSAGE[:200]} number {n}" for n in range(3000)]
    assert len(candidate_pairs(texts, [0] * len(texts))) <= 42 * len(texts)


@given(st.lists(st.text(max_size=12), max_size=8))
def test_any_text_gives_duplicates_that_point_backwards(texts):
    items = [item(str(n), text) for n, text in enumerate(texts * 2)]
    found = find_duplicates(items)
    assert (found["repeats"].astype(int) < found["id"].astype(int)).all()
    assert {i.id for i in items[len(texts) :]} <= set(found["id"][found["kind"] == "exact"])
    assert set(check_items(items)["check"]) <= set(CHECKS)


FLAWED = {
    "key not an option": {"answer": "E"},
    "key repeated": {"options": ("9", " 9", "17")},
    "every option right": {"answer": "A/B/C"},
    "empty option": {"options": ("", "9", "17")},
    "answer stated": {"question": f"{RIDDLE}\nAnswer: B"},
    "option repeated": {"options": ("8", "9", "8")},
    "options run together": {"options": ("8", "9", "Seventeen. D. None")},
    "option names others": {"options": ("8", "9", "None of the above")},
    "answer in question": {"options": (), "answer": "nine"},
    "figure missing": {"question": "如图，求角A。"},
    "garbled text": {"question": "café".encode().decode("latin-1")},
    "leftover HTML": {"question": "Why&nbsp;so?"},
    "unclosed LaTeX": {"question": r"Find $\frac{1}{2$."},
    "wrong language": {"groups": {"language": "zh"}},
}


@pytest.mark.parametrize("check", CHECKS)
def test_each_flaw_is_found_and_named(check):
    found = check_items([item("sound"), item("flawed", **FLAWED[check])])
    assert found.to_numpy().tolist() == [["flawed", check, CHECKS[check][0]]]


@pytest.mark.parametrize(
    "fields",
    [
        {"options": ("Co", "CO", "C")},
        {"options": ("Vitamin B. It helps.", "Plan (A) fails", "C")},
        {"question": "What is in the figure below?", "image": picture("a")},
        {"question": "Figure out the answer: a riddle follows."},
        {"question": r"Is $\left\{\frac{1}{2}\right.$ <b?"},
        {"options": (), "answer": "heep"},
    ],
)
def test_sound_items_are_not_flagged(fields):
    assert check_items([item(**fields)]).empty


@pytest.fixture(scope="module")
def exam():
    return generate(seed=3, size=300).items


def test_the_built_in_items_pass_their_own_curation(exam):
    assert check_items(exam).empty
    assert "exact" not in set(find_duplicates(exam)["kind"])


def test_the_split_is_seeded_and_has_five_examples_a_format(exam):
    split = split_items(exam, seed=1)
    assert list(Counter(i.groups["format"] for i in split.dev).values()) == [5] * 10
    assert sorted(i.id for part in split for i in part) == sorted(i.id for i in exam)
    assert split_items(exam[::-1], seed=1).dev == split.dev != split_items(exam, seed=2).dev
    assert max(Counter((i.groups["format"], i.answer) for i in split.dev).values()) <= 2


def test_no_test_item_shares_a_passage_or_its_wording_with_an_example():
    rng = random.Random(0)
    passages, stems = ([prose(rng) for _ in range(8)] for _ in range(2))
    items = [
        item(f"p{n}-{k}", prose(rng), context=p) for n, p in enumerate(passages) for k in range(3)
    ]
    items += [item(f"s{n}-{k}", s + "!" * (k > 1)) for n, s in enumerate(stems) for k in range(3)]
    for seed in range(5):
        split = split_items(items, seed=seed)
        dev, test = ({i.id.split("-")[0] for i in part} for part in split[:2])
        assert (len(dev), len(split.set_aside), dev & test) == (5, 10, set())


@pytest.mark.parametrize(("size", "examples"), [(0, 0), (1, 0), (3, 1), (10, 5), (11, 5)])
def test_a_small_group_keeps_half_of_its_items(size, examples):
    rng = random.Random(0)
    split = split_items([item(str(n), prose(rng)) for n in range(size)])
    assert (len(split.dev), len(split.test)) == (examples, size - examples)


@pytest.mark.parametrize("setting", [{"threshold": 90}, {"threshold": "high"}, {"examples": -1}])
def test_a_bad_setting_is_named(setting):
    with pytest.raises(UserError, match=next(iter(setting))):
        split_items([item()], **setting)


def test_items_whose_image_we_lack_are_neither_flawed_nor_copies():
    lacking = {"question": "See the figure below.", "extras": {"image_missing": True}}
    items = [Item(id_, id_, "phrase", **lacking) for id_ in ("one", "two")]
    assert check_items(items).empty and find_duplicates(items).empty
