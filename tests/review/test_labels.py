import json

import pytest
from explorer_study import ITEMS, REPLIES, scored_book, write_study

from helpers.benchmarks import load_benchmarks
from helpers.errors import UserError
from helpers.review.failures.casebook import Casebook
from helpers.review.labels import overruled, read_labels, save_label
from helpers.review.labels.item_labels import save_answer
from helpers.review.labels.tag_files import tags_in_workspace
from helpers.review.widgets import Answering, Tagging
from helpers.study import load_study


@pytest.fixture
def casebook(tmp_path):
    return Casebook(scored_book(write_study(tmp_path)))


def verdicts(book):
    found = overruled(book.workspace, book.scores(), lambda: book.replies()["response"])
    assert found.index.equals(book.scores().index)
    return found.dropna().to_dict()


def test_without_labels_no_reply_is_read(casebook):
    found = overruled(casebook.book.workspace, casebook.scores, pytest.fail)
    assert found.isna().all() and len(found) == len(REPLIES)


def test_the_last_line_stands_and_earlier_ones_stay_on_file(casebook):
    casebook.label(0, "ann", verdict=1, error_type="wrong key")
    casebook.label(1, "ann", verdict=1)
    casebook.label(1, "ann", verdict=0)
    assert verdicts(casebook.book) == {0: 1, 1: 0}
    casebook.label(0, "ann")
    assert verdicts(casebook.book) == {1: 0}
    assert casebook.labels[0] == []
    path = casebook.book.workspace.labels / "errors" / "ann.jsonl"
    assert len(path.read_text().splitlines()) == 4


def test_most_people_decide_and_a_model_has_no_vote(casebook):
    casebook.label(0, "ann", verdict=1)
    casebook.label(0, "ben", verdict=0)
    casebook.label(0, "a model", verdict=1, by="model")
    assert verdicts(casebook.book) == {}
    casebook.label(0, "cy", verdict=1)
    assert verdicts(casebook.book) == {0: 1}


def test_a_label_follows_its_reply_to_another_row(casebook, tmp_path):
    casebook.label(0, "ann", verdict=1, note="多 lines\nhere")
    book = scored_book(write_study(tmp_path, replies=REPLIES[::-1]))
    assert verdicts(book) == {len(REPLIES) - 1: 1}
    assert Casebook(book).label_of(len(REPLIES) - 1, "ann").note == "多 lines\nhere"


@pytest.mark.parametrize(
    "change",
    [
        {"replies": [("triangle", "ada", "base", "Answer: A"), *REPLIES[1:]]},
        {"replies": [("triangle", "eve", "base", REPLIES[0][3]), *REPLIES[1:]]},
        {"items": [ITEMS[0] | {"question": "Another question"}, *ITEMS[1:]]},
        {"items": [ITEMS[0] | {"answer": "A"}, *ITEMS[1:]]},
    ],
)
def test_a_label_never_moves_to_a_different_reply(casebook, tmp_path, change):
    casebook.label(0, "ann", verdict=1)
    changed = scored_book(write_study(tmp_path, **change))
    assert verdicts(changed) == {}
    assert Casebook(changed).unattached == 1
    assert verdicts(scored_book(write_study(tmp_path))) == {0: 1}


def test_any_name_gets_its_own_file_in_the_folder(casebook):
    names = ["../../ann", "a/b", "a b", "李", "*"]
    for name in names:
        casebook.label(0, name, note=name)
    workspace = casebook.book.workspace
    assert len(list((workspace.labels / "errors").iterdir())) == len(names)
    assert {label.note for label in read_labels(workspace)} == set(names)


def test_a_file_saved_by_an_editor_can_be_added_to(casebook):
    casebook.label(0, "ann", verdict=1)
    path = casebook.book.workspace.labels / "errors" / "ann.jsonl"
    path.write_bytes(b"\xef\xbb\xbf\r\n" + path.read_bytes().rstrip())
    casebook.label(1, "ann", verdict=0)
    assert verdicts(casebook.book) == {0: 1, 1: 0}


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('{"format": 1, "bench', "ann.jsonl line 2 is not a JSON object"),
        ("[1]", "ann.jsonl line 2 is not a JSON object"),
        ('{"format": 1}', 'ann.jsonl line 2: "benchmark"'),
        ('{"format": 2}', "line 2 has format 2.*Upgrade"),
    ],
)
def test_a_bad_line_is_named(casebook, line, message):
    casebook.label(0, "ann", verdict=1)
    with (casebook.book.workspace.labels / "errors" / "ann.jsonl").open("a") as file:
        file.write(line)
    with pytest.raises(UserError, match=message):
        read_labels(casebook.book.workspace)


def test_a_label_needs_a_name(casebook):
    casebook.label(0, "ann", verdict=1)
    nameless = casebook.labels[0][0].model_copy(update={"labeller": " "})
    with pytest.raises(UserError, match="your name"):
        save_label(casebook.book.workspace, nameless)


# As the first release wrote them, in which "Ann Lee" and "ann lee" had a file each.
RELEASED = {
    "errors/Ann.jsonl": [
        {"benchmark": "mine", "id": "sum", "model": "bob", "condition": "base", "repeat": 0,
         "turn": 0, "fingerprint": "8818562c289616ee", "labeller": "Ann", "by": "person",
         "error_type": "planning", "verdict": 1, "note": ""},
    ],
    "humans/mine/Ann-Lee-1.jsonl": [
        {"id": "sum", "person": "Ann Lee", "response": "B"},
        {"id": "hard", "person": "Ann Lee", "response": "?"},
    ],
    "humans/mine/ann-lee-2.jsonl": [{"id": "sum", "person": "ann lee", "response": "A"}],
    "tags/mine/Ann.jsonl": [
        {"id": "sum", "labeller": "Ann", "field": "reasoning_type", "value": "deductive"}
    ],
}  # fmt: skip


def test_files_of_the_first_release_open_whole_and_still_count(tmp_path):
    for name, lines in RELEASED.items():
        (path := tmp_path / "out/data/labels" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text("".join(json.dumps({"format": 1} | line) + "\n" for line in lines))
    book = scored_book(write_study(tmp_path))
    assert verdicts(book) == {4: 1}
    answers = book.humans()[["person", "id", "correct"]].to_numpy().tolist()
    assert answers == [["Ann Lee", "sum", 1], ["Ann Lee", "hard", 0]]
    assert tags_in_workspace(book.workspace, "mine")[0]["value"].tolist() == ["deductive"]

    answering, tagging, casebook = Answering(book), Tagging(book), Casebook(book)
    answering.name.value = "ANN LEE"
    assert answering.done == {"sum": "A", "hard": "?"}
    save_answer(book.workspace, "mine", "sum", "ANN LEE", "C")
    assert scored_book(book.study_path).humans()["response"].tolist() == ["C", "?"]
    answering.name.value = "ann"
    assert tagging.done == {"sum": "deductive"}
    casebook.label(4, "ann", verdict=0)
    assert verdicts(book) == {4: 0} and len(read_labels(book.workspace)) == 1


@pytest.mark.parametrize(
    ("change", "response", "counted"),
    [
        ({"options": ["50", "30", "40"]}, "A", ["B"]),
        ({"options": ["50", "30", "40"]}, "A+C", ["B+A"]),
        ({"options": ["50", "30", "40"]}, "?", ["?"]),
        ({"answer": "B", "subject": "sums"}, "A", ["A"]),
        ({"options": ["31", "40", "50"]}, "A", []),
        ({"question": "What is 20 + 20?"}, "A", []),
        ({"image": "figure.png"}, "A", []),
        ({"id": "another"}, "A", []),
    ],
)
def test_an_answer_is_tied_to_what_was_shown(casebook, tmp_path, change, response, counted):
    book = casebook.book
    save_answer(book.workspace, "mine", "sum", "ann", response, book.item("mine", "sum"))
    study = load_study(write_study(tmp_path, items=[ITEMS[1] | change], replies=[]))
    loaded = load_benchmarks(study, book.workspace)
    assert [answer.response for answer in loaded.benchmarks["mine"].humans] == counted
    assert ("1 answer by a person is set aside" in "".join(loaded.complaints())) == (not counted)
