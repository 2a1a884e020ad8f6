import base64
import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from user_files import as_csv, benchmark_of, items_of, save

from helpers.benchmarks.files.items_file import write_items
from helpers.errors import UserError
from helpers.records import Item, Media

COLOURS = ("red", "dark green", "blue")


def with_column(folder, name, cells, delimiter=",", **fixed):
    records = [
        {"id": at, "question": "?", "answer": "x"} | fixed | {name: c} for at, c in enumerate(cells)
    ]
    return save(folder, as_csv([records[0], *(r.values() for r in records)], delimiter))


def keys(folder, answers, options="red|dark green|blue", **spec):
    return [
        i.answer for i in items_of(with_column(folder, "answer", answers, options=options), **spec)
    ]


@pytest.mark.parametrize(
    "cell",
    [
        '["red", "dark green", "blue"]',
        "['red', 'dark green', 'blue']",
        "['red' 'dark green'\n 'blue']",
        "{'B': 'dark green', 'A': 'red', 'C': 'blue'}",
        '{"text": ["red", "dark green", "blue"], "label": ["A", "B", "C"]}',
        '["(A)red", "(B)dark green", "(C)blue"]',
        "red | dark green | blue",
        "red; dark green; blue",
        "red\ndark green\nblue",
        "A. red B. dark green C. blue",
        "(A) red, (B) dark green, (C) blue",
    ],
)
def test_options_in_one_cell(tmp_path, cell):
    assert items_of(with_column(tmp_path, "options", [cell], answer="B"))[0].options == COLOURS


@pytest.mark.parametrize(
    "heads", ["A,B,C,D", "Option A,option_b,optionC,option d", "choice1,choice2,choice3,choice4"]
)
def test_options_in_columns(tmp_path, heads):
    (item,) = items_of(save(tmp_path, f"id,question,{heads},answer\n1,?,0,None,NA,,c\n"))
    assert (item.options, item.answer, item.kind, item.groups) == (
        ("0", "None", "NA"),
        "C",
        "choice",
        {},
    )


def test_a_key_is_a_letter_or_a_text(tmp_path):
    answers = ["b", "(B)", "B.", "Option B", "Ｂ", "B. dark green", "Dark Green", "A/c", "A or C"]
    assert keys(tmp_path, answers) == ["B"] * 7 + ["A/C"] * 2


@pytest.mark.parametrize(
    ("answers", "options", "spec", "letters"),
    [
        ([0, 2, "1.0"], "x|y|z", {}, "ACB"),
        ([1, 3], "x|y|z", {}, "AC"),
        ([1, 2], "x|y|z", {"index_base": 0}, "BC"),
        ([1, 2], "x|y|z", {"index_base": 1}, "AB"),
        ([12, 2], "2|7|12", {}, "CA"),
        ([1, 3], "1|2|3", {}, "AC"),
        (["none", 1], "none|2|1", {}, "AC"),
    ],
)
def test_the_whole_file_decides_what_a_number_means(tmp_path, answers, options, spec, letters):
    assert keys(tmp_path, answers, options, **spec) == list(letters)


@pytest.mark.parametrize(
    ("answers", "options", "message"),
    [
        (
            [1, 2],
            "x|y|z",
            r'row 2: answer "1" could be option B \(counting from 0\) or A.*index_base',
        ),
        ([3], "3|4|5", r"row 2: .*C \(counting from 1\) or A \(its text\)"),
        (
            [0, 0, 3],
            "x|y|z",
            r'row 4: answer "3" is not one of the 3 options \(A-C\), counting from 0',
        ),
        (["A", "F"], "w|x|y|z", r'row 3: answer "F" is not one of the 4 options \(A-D\)'),
        (["A"], "x||z", "option B is empty"),
        (["A"], "x, y, z", "a single option"),
        (["A"], "|".join(map(str, range(27))), "27 options"),
        ([""], "x|y", "row 2: the answer is empty"),
    ],
)
def test_a_doubtful_key_is_refused(tmp_path, answers, options, message):
    with pytest.raises(UserError, match=message):
        keys(tmp_path, answers, options)


def test_the_kind_is_told_from_the_answer(tmp_path):
    maths = ["1/2", "-3", r"\frac{a}{b}", "2x + 1", "5 cm", "50%", "sqrt(2)", "y = x", "3π", "4:00"]
    phrases = ["None", "NA", "catch 22", "3 blind mice", "up/down", "冷", "x-ray", "第3"]
    path = with_column(tmp_path, "answer", maths + phrases)
    assert [i.kind for i in items_of(path)] == ["math"] * len(maths) + ["phrase"] * len(phrases)
    assert {i.kind for i in items_of(path, kind="phrase")} == {"phrase"}


@pytest.mark.parametrize(
    ("cells", "shares"),
    [
        ([63, "0.63", "63%", "63 %", "n/a", ""], [0.63] * 4 + [None] * 2),
        ([1, 0.5, 0], [1, 0.5, 0]),
        ([1, 50, 100], [0.01, 0.5, 1]),
        (["63,5", "0,25", "0,5%", "６３"], [0.635, 0.25, 0.005, 0.63]),
    ],
)
def test_human_accuracy(tmp_path, cells, shares):
    items = items_of(with_column(tmp_path, "Human Accuracy (%)", cells, ";"))
    assert [item.human_accuracy for item in items] == shares


@pytest.mark.parametrize("cells", [[63, 0.5, 1], [1, 1, 630], [1, 1, "about 63"]])
def test_a_doubtful_human_accuracy_is_refused(tmp_path, cells):
    with pytest.raises(UserError, match="row 4: human_accuracy"):
        items_of(with_column(tmp_path, "human_accuracy", cells))


@pytest.mark.parametrize(
    ("cells", "delimiter", "answers"),
    [
        (["2,5", "1,234", "1.234,5", "2, 5"], ";", ["2.5", "1.234", "1234.5", "2, 5"]),
        (["2.5", "1,234", "2,5"], ";", ["2.5", "1,234", "2,5"]),
        (["1,234"], ",", ["1,234"]),
    ],
)
def test_decimal_commas(tmp_path, cells, delimiter, answers):
    assert [
        i.answer for i in items_of(with_column(tmp_path, "answer", cells, delimiter))
    ] == answers


@pytest.mark.parametrize(
    ("cells", "delimiter"), [(["1,234"], ";"), (["2,5"], ","), (["1.234", "2,5"], ";")]
)
def test_a_doubtful_comma_is_refused(tmp_path, cells, delimiter):
    with pytest.raises(UserError, match=r"row 2: answer .* could be the number"):
        items_of(with_column(tmp_path, "answer", cells, delimiter))


def test_logieval_s_layout(tmp_path):
    record = {"text": "All cats purr.", "question": "So?", "options": list(COLOURS), "answer": 0}
    record |= {"type": "Deductive", "format": "syllogism", "human accuracy": "63%"}
    (item,) = items_of(save(tmp_path, json.dumps([record]), "test.json"))
    groups = {"reasoning_type": "Deductive", "format": "syllogism"}
    assert item == Item(
        "1", "A", "choice", "So?", "All cats purr.", COLOURS, human_accuracy=0.63, groups=groups
    )


def test_a_field_that_is_always_null_gives_way_to_its_synonym(tmp_path):
    record = {"id": 1, "question": "?", "options": list(COLOURS), "label": "C", "answer": None}
    (item,) = items_of(save(tmp_path, json.dumps(record), "i.jsonl"))
    assert (item.answer, item.groups) == ("C", {})


def test_groups_and_skills(tmp_path):
    rows = [
        ["id", "text", "answer", "skills", "Sub Topic", "human_n"],
        [1, "?", "x", "IR; TR", "maps", "1,200"],
        [2, "?", "x", "['IR']", "Maps", "12.0"],
        [3, "?", "x", "", "Maps", ""],
    ]
    items = items_of(save(tmp_path, as_csv(rows)))
    assert [(i.skills, i.human_n) for i in items] == [
        (("IR", "TR"), 1200),
        (("IR",), 12),
        ((), None),
    ]
    assert [(i.question, i.groups) for i in items] == [("?", {"sub_topic": "Maps"})] * 3


def test_the_study_names_columns_a_task_and_examples(tmp_path):
    path = save(tmp_path, "Frage,answer,Lösung\nWer?,unused,ich\n")
    columns = {"id": "row number", "question": "Frage", "answer": "lösung"}
    benchmark = benchmark_of(path, columns=columns, task="rebus", examples=path)
    assert [(i.id, i.question, i.answer, i.task) for i in benchmark.items] == [
        ("1", "Wer?", "ich", "rebus")
    ]
    assert benchmark.examples == benchmark.items
    with pytest.raises(UserError, match='Did you mean "Frage"'):
        items_of(path, columns={"question": "Farge"})
    with pytest.raises(UserError, match='no "Frage"'):
        items_of(path, columns={"Frage": "question"})


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("id,question,answer\n1,a,b\n2,a,b\n1,c,d", 'row 4: duplicate id "1": items.csv row 2'),
        ("id,question,answer\n,a,b", "row 2: the id is empty"),
        ("id,question,answer\n1,,b", "row 2: the item has no question"),
        ("id,question,answer,kind\n1,a,b,essay", 'row 2: kind "essay"'),
        ("id,question,answer,kind\n1,a,b,choice", "row 2: a choice item needs options"),
        ("id,question,answer\n1,a,#DIV/0!", "row 2: the answer is the spreadsheet error"),
    ],
)
def test_a_faulty_item_is_named(tmp_path, text, message):
    with pytest.raises(UserError, match=f"^items.csv.*{message}"):
        items_of(save(tmp_path, text))


@pytest.fixture
def picture(tmp_path):
    (tmp_path / "img").mkdir()
    Image.new("RGB", (4, 4), "red").save(tmp_path / "img" / "a.png")
    return tmp_path / "img" / "a.png"


def test_images_by_path_and_embedded(tmp_path, picture, monkeypatch):
    monkeypatch.setenv("REASONBOOK_CACHE", str(tmp_path / "cache"))
    content = picture.read_bytes()
    cells = [
        "img/a.png",
        "img\\a.png",
        f"data:image/png;base64,{base64.b64encode(content).decode()}",
    ]
    items = items_of(with_column(tmp_path, "image", cells, clean_image="img/a.png"))
    frame = pd.DataFrame([{"id": 1, "answer": "x", "image": {"bytes": content, "path": "a.png"}}])
    items += items_of(save(tmp_path, frame.to_parquet(), "hub.parquet"))
    assert [item.image.locate().read_bytes() for item in items] == [content] * 4
    assert items[0].extras == {"clean_image": items[0].image}


@pytest.mark.parametrize("copy_media", [True, False])
def test_written_items_read_back_whole(tmp_path, picture, copy_media):
    drawn = Media("image", "a recipe's key", "drawn", picture.resolve)
    items = [
        Item("007", "A/C", "math", " 多少?\n", "c", ("1", "2", "3"), drawn, None, "cap", "said",
             ("IR",), 0.0, 7, "because", "rebus", True, {"answer": "odd", "Level": "1"},
             {"clean_image": drawn, "facts": ("a", "b"), "ceilings": {"text": 0.5}}),
        Item("8", "2,5", "phrase", "?", human_accuracy=np.float64(1), human_n=np.int64(3)),
    ]  # fmt: skip
    path = write_items(items, tmp_path / "out" / "hard.jsonl", copy_media=copy_media)
    back = items_of(path)
    found = replace(drawn, name=back[0].image.name)
    assert back == [
        replace(items[0], image=found, extras=items[0].extras | {"clean_image": found}),
        items[1],
    ]
    assert back[0].image.locate().is_relative_to(path.parent) == copy_media
    Image.new("RGB", (4, 4), "blue").save(back[0].image.locate())
    assert items_of(path)[0].image.key != drawn.key


@pytest.mark.parametrize(
    ("answers", "options", "letters"),
    [(["1,000", "100"], "1|10|100|1000", "DC"), (["1000", "1"], "1|1,000|1,000,000", "BA")],
)
def test_a_comma_in_a_key_or_an_option_may_separate_thousands(tmp_path, answers, options, letters):
    assert keys(tmp_path, answers, options, keys="texts") == list(letters)
