"""Items of our own, in the layouts in which well-known benchmarks are published."""

import json
import os
from pathlib import Path
from zipfile import ZipFile

import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from user_files import (
    as_csv,
    as_lines,
    benchmark_of,
    items_of,
    save,
    save_workbook,
    study_of,
    verdicts,
)

from helpers.benchmarks.files.items_file import write_items
from helpers.benchmarks.files.key_cells import final_answer
from helpers.conditions import Setting
from helpers.conditions.prompt import worked_answer
from helpers.conditions.templates import Templates
from helpers.errors import UserError
from helpers.records import LETTERS, Media, Reply, user_about
from helpers.scoring.frames import score_replies
from helpers.workspace import Workspace

PETS = ["cat", "dog", "eel"]


def lines(folder, *records, **keys):
    return benchmark_of(save(folder, as_lines(records), "items.jsonl"), **keys)


@pytest.mark.parametrize(
    ("solution", "key"),
    [
        ("Twice 9 is <<2*9=18>>18.\n#### 18", "18"),
        ("Add them.\n#### 1,200", "1,200"),
        ("Twice 9.\nA: 18", "18"),
        (r"Half is $\boxed{\frac{1}{2}}$, as claimed.", r"\frac{1}{2}"),
        (r"First \boxed{3}, so in all $\boxed{\{1, 2\}}$.", r"\{1, 2\}"),
        (r"It is $\boxed 7$.", "7"),
        ("So\nThe answer is $\\boxed{x}$.", "x"),
        (r"The winner is \boxed{\text{Ada}}.", r"\text{Ada}"),
    ],
)
def test_a_worked_solution_gives_its_last_value(tmp_path, solution, key):
    benchmark = lines(tmp_path, {"problem": "?", "solution": solution})
    (item,) = benchmark.items
    assert (item.id, item.answer, item.kind) == ("1", key, "math")
    assert item.reasoning[:4] == solution[:4]
    assert "numbered from 1" in benchmark.notes[0]
    assert 'answer from "solution"' in benchmark.notes[0]


@given(st.recursive(st.sampled_from(["1", "x", r"\}"]), lambda s: s.map(lambda t: f"a{{{t}}}b")))
def test_a_box_ends_at_its_own_brace(value):
    assert final_answer(rf"So {{a}} $\boxed{{{value}}}$ and {{b}}.") == value


@pytest.mark.parametrize(
    "record",
    [
        {
            "question": "Barks?",
            "choices": {"text": PETS, "label": ["1", "2", "3"]},
            "answerKey": "2",
        },
        {
            "question": {
                "stem": "Barks?",
                "choices": [{"text": t, "label": at} for at, t in zip("ABC", PETS, strict=True)],
            },
            "answerKey": "B",
        },
        {"question_stem": "Barks?", "choices": {"text": PETS, "label": [*"ABC"]}, "answerKey": "B"},
        {"question": "Barks?", "options": "a ) cat , b ) dog , c ) eel", "correct": "b"},
        {"question": "Barks?", "options": ["A)cat", "B)dog", "C)eel"], "correct": "B"},
        {"question": "Barks?", "options": str([PETS]), "answer": "B"},
        {"question": "Barks?", "options": PETS, "answer": "B", "answer_index": 1},
        {"question": "Barks?", "mc1_targets": {"choices": PETS, "labels": [0, 1, 0]}},
        {"question": "Barks?", "options": PETS, "correct": {"B": "dog"}},
        {"question": "Barks?", "options": PETS, "label": [1], "answer": None},
    ],
)
def test_layouts_of_choices(tmp_path, record):
    (item,) = lines(tmp_path, record, index_base=0).items
    assert (item.question, [o.strip(" ,") for o in item.options]) == ("Barks?", PETS)
    assert (item.answer, item.groups) == ("B", {})


@pytest.mark.parametrize(
    ("shape", "labels"),
    [
        ({"ind": 4, "ctx": "Then", "endings": ["up", "down"]}, ["0", "1"]),
        ({"goal": "Then", "sol1": "up", "sol2": "down"}, [0, 1]),
        ({"sentence": "Then", "option1": "up", "option2": "down"}, ["1", "2"]),
    ],
)
def test_layouts_that_count_their_options(tmp_path, shape, labels):
    items = lines(tmp_path, *(shape | {"label": label} for label in labels)).items
    assert [(i.id, i.question, i.option(i.answer)) for i in items] == [
        ("1", "Then", "up"),
        ("2", "Then", "down"),
    ]


def test_files_with_no_header_take_their_subject_from_the_pattern(tmp_path):
    save(tmp_path, "Barks?,cat,dog,eel,No,B\nSwims?,cat,dog,eel,Key,C\n", "pets_test.csv")
    save(tmp_path, "Even?,1,2,3,5,B\n", "small_numbers_test.csv")
    items = items_of(tmp_path / "{subject}_test.csv")
    assert [(i.id, i.option(i.answer), i.groups["subject"]) for i in items] == [
        ("1", "dog", "pets"),
        ("2", "eel", "pets"),
        ("3", "2", "small_numbers"),
    ]


def test_options_inside_the_question(tmp_path):
    asked = "Which barks?\nOptions:\n(A) cat\n(B) dog"
    records = [{"input": asked, "target": key} for key in ("(B)", "B", "(B)")]
    path = save(tmp_path, json.dumps({"canary": "x", "examples": records}), "task.json")
    assert verdicts(path, ["B", "(B)", "A"]) == [1, 1, 0]


def test_keys_that_are_quantities(tmp_path):
    keys = ["5 years", "15 mph", "3/4 inch", "3/4 inch", "12 apples"]
    path = save(tmp_path, as_csv([["question", "answer"], *(["?", key] for key in keys)]))
    assert verdicts(path, ["5", "Answer: 15", "3", "0.75", "12"]) == [1, 1, 0, 1, 1]


def test_a_key_that_is_both_a_letter_and_a_text_follows_the_file(tmp_path):
    def read(*keys, **spec):
        rows = [["?", "C | Java | Python | Go", key] for key in keys]
        path = save(tmp_path, as_csv([["question", "options", "answer"], *rows]))
        return [item.option(item.answer) for item in items_of(path, **spec)]

    assert read("C", "Go") == ["C", "Go"]
    assert read("C", "D") == ["Python", "Go"]
    for keys in [("C",), ("C", "D", "Go")]:
        with pytest.raises(UserError, match=r'row 2: answer "C" could be .*`keys: texts`'):
            read(*keys)
    assert (read("C", keys="texts"), read("C", keys="letters")) == (["C"], ["Python"])


@pytest.mark.parametrize(
    "key", ["AC", "A, C", "C+A", "A and C", "a;c", ["A", "C"], "['A', 'C']", [0, 2], ["cat", "eel"]]
)
def test_keys_that_need_several_options(tmp_path, key):
    records = [{"question": "?", "options": PETS, "answer": key}] * 3
    assert lines(tmp_path, *records).items[0].answer == "A+C"
    assert verdicts(tmp_path / "items.jsonl", ["Answer: A, C", "A", "Answer: A, B"]) == [1, 0, 0]


def test_26_options(tmp_path):
    lines(tmp_path, {"question": "?", "options": [f"no. {at}" for at in LETTERS], "answer": "Z"})
    assert verdicts(tmp_path / "items.jsonl", ["Answer: Z"]) == [1]


@pytest.mark.parametrize(
    ("key", "replies"),
    [
        ({"value": "AC/DC", "aliases": ["ACDC", "AC/DC"]}, {"AC/DC": 1, "ACDC": 1, "AC": 0}),
        ({"text": ["Oslo", "in Oslo", "Oslo"], "answer_start": [1, 2, 1]}, {"oslo": 1, "Rome": 0}),
        (["2", "II"], {"2": 1, "II": 1, "1": 0}),
        ("['24/7', '3.429']", {"3.429": 1, "24/7": 1, "24": 0}),
    ],
)
def test_any_of_several_forms_is_right(tmp_path, key, replies):
    lines(tmp_path, *[{"question": "?", "answer": key}] * len(replies))
    assert verdicts(tmp_path / "items.jsonl", replies) == list(replies.values())


def test_a_right_answer_and_wrong_ones_become_options_in_a_seeded_order(tmp_path):
    head = ["Question", "Correct Answer", *(f"Incorrect Answer {n}" for n in "123"), "Record ID"]
    rows = [[f"Q{at}", "yes\n", "no", "never", "maybe", f"rec{at}"] for at in range(40)]
    items = items_of(path := save(tmp_path, as_csv([head, *rows])))
    assert {(i.option(i.answer), len(i.options)) for i in items} == {("yes", 4)}
    assert ({i.answer for i in items}, items[3].id, items[3].groups) == ({*"ABCD"}, "rec3", {})
    assert items_of(save(tmp_path, as_csv([head, *rows[5:]]), "b.csv")) == items[5:]
    assert items_of(path, seed=1) != items
    save(tmp_path, "id,model,response\nrec0,m,A\n", "r.csv")
    loaded = study_of(tmp_path, {"path": "items.csv"}, {"path": "r.csv"})
    assert "order of the options is our own" in loaded.warnings[0]


def shard(path, records, **classes):
    features = {name: {"names": names, "_type": "ClassLabel"} for name, names in classes.items()}
    about = {"huggingface": json.dumps({"info": {"features": features}})}
    path.parent.mkdir(parents=True, exist_ok=True)
    pq.write_table(pa.Table.from_pylist(records).replace_schema_metadata(about), path)
    return path


def test_class_labels_go_by_their_names(tmp_path):
    pair = {"premise": "Rex barks.", "hypothesis": "Rex is loud.", "genre": 1}
    labels = ["entailment", "neutral", "contradiction"]
    records = [pair | {"label": label} for label in (0, 2, -1, 1)]
    path = shard(tmp_path / "i.parquet", records, label=labels, genre=["news", "pets"])
    benchmark = benchmark_of(path)
    first = benchmark.items[0]
    assert (first.context, first.question) == ("Premise: Rex barks.", "Hypothesis: Rex is loud.")
    assert first.groups == {"genre": "pets"}
    assert "no label: 1 row" in benchmark.notes[0]
    assert verdicts(path, ["entailment", "2", "neutral", "entailment"]) == [1, 1, 0]
    plain = lines(tmp_path, *records[:2], labels=labels).items
    assert [item.option(item.answer) for item in plain] == ["entailment", "contradiction"]


def test_class_labels_beside_options_count_from_0(tmp_path):
    records = [{"question": "?", "choices": PETS, "answer": 1}]
    for names in ("ABC", "123", "012"):
        assert items_of(shard(tmp_path / "i.parquet", records, answer=[*names]))[0].answer == "B"


def test_snli_s_own_file(tmp_path):
    pair = {"sentence1": "Rex barks.", "sentence2": "Rex is loud.", "captionID": "c"}
    labels = ["neutral", "-", "entailment"]
    records = [pair | {"pairID": f"p{at}", "gold_label": key} for at, key in enumerate(labels)]
    items = lines(tmp_path, *records).items
    assert [(i.id, i.question, i.option(i.answer)) for i in items] == [
        ("p0", "Hypothesis: Rex is loud.", "neutral"),
        ("p2", "Hypothesis: Rex is loud.", "entailment"),
    ]


def hub_layout(folder):
    for name in [
        "pets/test-00000-of-00002",
        "pets/test-00001-of-00002",
        "sums/test-0",
        "sums/train-0",
    ]:
        shard(folder / f"{name}.parquet", [{"question": name, "answer": "x"}])
    save(folder, "# About", "README.md")


def test_a_folder_of_shards_is_one_benchmark(tmp_path):
    hub_layout(tmp_path)
    benchmark = benchmark_of(tmp_path)
    assert [(i.id, i.groups["subset"]) for i in benchmark.items] == [
        ("1", "pets"),
        ("2", "pets"),
        ("3", "sums"),
    ]
    assert "Only test was read" in benchmark.warnings[0]
    assert len(items_of(tmp_path / "*" / "train-*.parquet")) == 1
    shard(tmp_path / "all" / "test-0.parquet", [{"question": "sums/test-0", "answer": "x"}])
    with pytest.raises(
        UserError, match=r"^sums/test-0.parquet row 1: .* repeats the items of all/"
    ):
        items_of(tmp_path)


def test_an_address_on_the_hub_is_read_from_its_cache(tmp_path, monkeypatch):
    from huggingface_hub import constants

    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    repository = tmp_path / "datasets--us--pets"
    hub_layout(repository / "snapshots" / ("a" * 40))
    (repository / "refs").mkdir()
    save(repository / "refs", "a" * 40, "main")
    assert len(items_of("hf://datasets/us/pets/pets")) == 2
    assert len(items_of(f"hf://datasets/us/pets@{'a' * 40}/*/test-*.parquet")) == 3
    with pytest.raises(UserError, match="hf://datasets/us/other could not be downloaded"):
        items_of("hf://datasets/us/other")


def test_metadata_gives_skills_and_groups_but_no_near_unique_grouping(tmp_path):
    def record(at):
        about = {
            "skills": ["sums"],
            "grade": f"g{at % 2}",
            "img_width": 64 + at // 3,
            "pid": f"p{at}",
        }
        return {"id": at, "question": "?", "answer": "x", "metadata": about, "title": f"No. {at}"}

    benchmark = lines(tmp_path, *map(record, range(6)))
    assert (benchmark.items[1].skills, benchmark.items[1].groups) == (("sums",), {"grade": "g1"})
    assert benchmark.items[1].extras["title"] == "No. 1"
    assert "Groupings: grade. Not used: img_width, pid, title." in benchmark.notes[0]


@pytest.mark.parametrize("head", ["answer,gold", "label,solution"])
def test_two_columns_that_could_be_the_key_are_a_question(tmp_path, head):
    path = save(tmp_path, f"question,{head}\n?,easy,cat\n?,hard,dog\n")
    with pytest.raises(UserError, match="could be the answer key, and they differ"):
        items_of(path)
    assert items_of(path, columns={"answer": head.split(",")[1]})[0].answer == "cat"
    assert len(items_of(save(tmp_path, f"question,{head}\n?,cat,Cat\n"))) == 1


@pytest.fixture
def pictures(tmp_path):
    for colour in ("red", "green", "blue"):
        Image.new("RGB", (4, 4), colour).save(tmp_path / f"{colour}.png")
    return tmp_path


def shown(item):
    parts = user_about(item, " ".join([item.question, *item.options])).parts
    return [Path(part.name).stem if isinstance(part, Media) else part for part in parts]


@pytest.mark.parametrize(
    ("images", "last"),
    [
        ({"image_1": "red.png", "image_2": "green.png", "image_3": "blue.png", "image_4": None}, 3),
        ({"image_1": "red.png", "image_2": "green.png", "image_3": None, "image_4": "blue.png"}, 4),
        ({"images": ["red.png", "green.png", "blue.png"]}, 3),
        ({"image": "['red.png', 'green.png', 'blue.png']"}, 3),
    ],
)
def test_every_image_is_shown_at_its_mark(pictures, images, last):
    record = {"question": "Is <image 2> like", "options": [f"<image {last}>!", "no"], "answer": "A"}
    (item,) = lines(pictures, record | images).items
    assert shown(item) == ["red", "Is ", "green", " like ", "blue", "! no"]
    (back,) = items_of(write_items([item], pictures / "again.jsonl"))
    assert shown(back) == shown(item)


def test_a_lone_image_still_comes_first(pictures):
    (item,) = lines(
        pictures, {"question": "See <image 1>.", "image": "red.png", "answer": "x"}
    ).items
    assert shown(item) == ["red", "See <image 1>."]


def test_an_unused_media_column_is_named(pictures):
    benchmark = lines(pictures, {"question": "?", "figure": "red.png", "answer": "x"})
    assert '"figure" is not shown to models' in benchmark.warnings[0]


def test_missing_images_stop_asking_but_not_scoring(tmp_path, monkeypatch):
    declared = []
    monkeypatch.setattr("helpers.workspace.LISTENERS", [declared.append])
    path = save(tmp_path, "id,image,answer\n1,gone.png,cat\n2,https://example.invalid/a.png,dog\n")
    assert verdicts(path, ["cat", "cow"]) == [1, 0]
    assert tmp_path / "gone.png" in declared
    assert "missing for 2 items" in study_of(tmp_path, {"path": "items.csv"}).warnings[0]
    assert len(items_of(write_items(items_of(path), tmp_path / "again.jsonl"))) == 2
    model = {"name": "m", "model": "m", "base_url": "http://127.0.0.1:9/v1"}
    with pytest.raises(UserError, match=r'row 2: the image file "gone.png" does not exist'):
        study_of(tmp_path, {"path": "items.csv"}, models=[model])


def test_a_sheet_is_read_as_it_is_shown(tmp_path):
    book = openpyxl.Workbook()
    cells = [
        [(0.1, "0%"), (0.25, "0.0%"), (0.25, "0%")],
        [("25:16", "@"), ("16:25", "@"), ((25 * 60 + 16) / 1440, "[h]:mm:ss")],
        [(0.75, "# ?/?"), ("=x+1", "General"), ("=x+1", "General")],
    ]
    book.active.append(["question", "A", "B", "answer"])
    for row, formatted in enumerate(cells, 2):
        book.active.cell(row, 1, "?")
        for column, (value, format_) in enumerate(formatted, 2):
            book.active.cell(row, column, value).number_format = format_
    book.save(tmp_path / "i.xlsx")
    assert [(i.options, i.answer) for i in items_of(tmp_path / "i.xlsx")] == [
        (("10%", "25%"), "B"),
        (("25:16", "16:25"), "A"),
        (("3/4", "=x+1"), "B"),
    ]


@pytest.mark.parametrize("column", ["passage", "Story Id", "metadata.source"])
def test_items_that_share_a_column_are_a_cluster(tmp_path, column):
    records = [
        {
            "question": "?",
            "answer": "x",
            "passage": text * 99,
            "story_id": text,
            "metadata": {"source": text},
        }
        for text in "aab"
    ]
    lines(tmp_path, *records)
    items = study_of(tmp_path, {"path": "items.jsonl", "cluster": column}).items
    assert items[0].cluster == items[1].cluster != items[2].cluster
    assert [i.cluster for i in items_of(write_items(items, tmp_path / "b.jsonl"))] == [
        i.cluster for i in items
    ]
    with pytest.raises(UserError, match='Did you mean "story_id"'):
        study_of(tmp_path, {"path": "items.jsonl", "cluster": "storyid"})


def test_a_catalogue_benchmark_is_clustered_by_a_grouping(tmp_path):
    items = study_of(tmp_path, {"source": "builtin-logic", "size": 20, "cluster": "format"}).items
    assert (
        len({item.cluster for item in items}) == len({item.groups["format"] for item in items}) > 1
    )


@pytest.mark.mirror
def test_gsm8k_as_published():
    (path,) = Path(os.environ["REASONBOOK_MIRROR"]).glob("openai/*/*/*/data/test.jsonl")
    solutions = pd.read_json(path, lines=True)["answer"]
    replies = "The answer is " + solutions.str.replace(r"(?s).*#### |,", "", regex=True) + "."
    assert verdicts(path, replies) == [1] * 1319


@pytest.mark.parametrize(
    ("cell", "answer"),
    [
        ("><f>2*3</f><v>6</v>", "6"),
        (' t="str"><f>"a"&amp;"b"</f><v>ab</v>', "ab"),
        (' t="e"><f>-x</f><v>#NAME?</v>', None),
    ],
)
def test_a_formula_is_read_by_its_saved_result(tmp_path, cell, answer):
    blank = save_workbook(tmp_path / "blank.xlsx", s=[["question", "answer"], ["?", 7]])
    with ZipFile(blank) as source, ZipFile(tmp_path / "i.xlsx", "w") as copy:
        for name in source.namelist():
            copy.writestr(name, source.read(name).replace(b' t="n"><v>7</v>', cell.encode()))
    if answer:
        assert items_of(tmp_path / "i.xlsx")[0].answer == answer
    else:
        with pytest.raises(UserError, match="row 2: the answer is the spreadsheet error #NAME"):
            items_of(tmp_path / "i.xlsx")


@pytest.mark.parametrize(
    ("keys", "replies"),
    [
        (["5 (apples)", "6 (feet)"], ["5", "There are 6 feet."]),
        (["3", r"\frac12", "p - q"], ["3", "0.5", r"\boxed{-q+p}"]),
        (["She gets 2 more, so 3 + 2 = 5. The answer is 5.", r"$\framebox{6}$"], ["5", "6"]),
        ([["late 1972", "1972"], ["2017", "2018"]], ["1972", "2018"]),
        ([[{"text": "Ada", "answer_start": 4}], [{"answer": "red"}]], ["Ada", "red"]),
        ([{"cat": 0, "dog": 1}, {"cat": 1, "dog": 0, "eel": 0}], ["B", "cat"]),
        (["B", "AC", "A, B"], ["B", "Answer: A and C", "Answer: A, B"]),
    ],
)
def test_keys_that_the_rest_of_the_file_explains(tmp_path, keys, replies):
    question = "Which?\n(A) cat\n(B) dog\n(C) eel" if "B" in keys else "Which?"
    records = [{"question": question, "answer": key, "passage": ["One.", "Two."]} for key in keys]
    path = save(tmp_path, as_lines(records), "items.jsonl")
    assert items_of(path)[0].context == "One.\nTwo."
    assert all(verdicts(path, replies))
    assert not any(verdicts(path, replies[1:] + replies[:1]))


@pytest.mark.parametrize(
    ("keys", "more", "remedy"),
    [
        ("AC", {"candidates": PETS}, "options: candidates"),
        ([0, 2], {"a0": "cat", "a1": "dog", "a2": "eel"}, "A: a0, B: a1, C: a2"),
        ([0, 2], {"premise": "All sing.", "question": None, "hypothesis": "I sing."}, "labels: "),
    ],
)
def test_keys_that_point_to_nothing_are_a_question(tmp_path, keys, more, remedy):
    with pytest.raises(UserError, match=remedy):
        lines(tmp_path, *({"question": "Which?", "answer": key} | more for key in keys))


def test_a_count_of_what_is_listed_is_no_index(tmp_path):
    records = [{"question": "How many?", "answer": n, "things": PETS[:n]} for n in (2, 3)]
    assert [item.answer for item in lines(tmp_path, *records).items] == ["2", "3"]


def store_line(folder, **more):
    (store := Workspace(folder).replies).mkdir(parents=True, exist_ok=True)
    line = {"format": 1, "key": "k", "benchmark": "mine", "response": "18"} | more
    (store / "a.jsonl").write_text(json.dumps(line, separators=(",", ":")) + "\n")


def test_a_prompt_to_which_the_first_release_stored_replies_is_kept(tmp_path):
    worked = "Twice nine.\n#### 18"
    save(tmp_path, as_lines([{"id": 1, "question": "?", "answer": worked}]), "i.jsonl")
    entry = {"path": "i.jsonl", "examples": "i.jsonl"}
    store_line(tmp_path, stored_by="0.2")
    assert study_of(tmp_path, entry).items[0].kind == "math"
    store_line(tmp_path)
    benchmark = study_of(tmp_path, entry)
    (item,), (example,) = benchmark.items, benchmark.examples
    assert (item.kind, item.answer, benchmark.warnings) == ("phrase", "18", [])
    for shown in (item, example):
        (text,) = worked_answer(shown, Setting(benchmark, Templates(), lambda *_: [])).parts
        assert json.loads(text) == {"answer": worked, "reasoning": ""}
    reply = Reply("mine", "1", "m", '{"answer": "$18.00"}')
    assert list(score_replies({"mine": benchmark}, [reply])["correct"]) == [True]
    assert study_of(tmp_path, entry | {"kind": "math"}).items[0].kind == "math"


def test_a_prompt_that_was_wrong_is_mended_with_a_warning_of_the_cost(tmp_path):
    save(tmp_path, "id,question,Correct Answer,Incorrect Answer 1\n1,Which?,cat,dog\n")
    assert not study_of(tmp_path, {"path": "items.csv"}).warnings
    store_line(tmp_path)
    (warning,) = study_of(tmp_path, {"path": "items.csv"}).warnings
    assert "now show their options" in warning
    assert "paid for once more" in warning


def test_neither_the_order_of_columns_nor_a_stray_nul_changes_an_item(tmp_path):
    first = items_of(save(tmp_path, "question,answer,distractor1,distractor2\nWho?,cat,dog,eel\n"))
    other = "question,distractor2,answer,distractor1\nWho?\0,eel,cat,dog\n"
    assert items_of(save(tmp_path, other)) == first
