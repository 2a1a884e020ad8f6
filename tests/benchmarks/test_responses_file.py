import json

import pandas as pd
import pytest
from user_files import as_csv, benchmark_of, replies_of, save, save_workbook

from helpers.benchmarks import read_pair
from helpers.benchmarks.files.humans_file import add_humans
from helpers.cli.score import score
from helpers.errors import UserError
from helpers.records import Benchmark, HumanAnswer, Item, Reply
from helpers.study import HumansSpec
from helpers.workspace import Workspace

HEAD = "id,model,response\n"


@pytest.fixture
def benchmark():
    return Benchmark("mine", [Item("007", "2.5", "math", "?"), Item("q2", "None", "phrase", "?")])


def test_every_row_is_a_reply(tmp_path, benchmark):
    said = ["", "None", "NA", "one\n\ntwo ", "=1+1"]
    rows = [
        ["ID", "Model", "Output", "Answer"],
        *(["q2", at, s, "gold"] for at, s in enumerate(said)),
    ]
    replies = replies_of(save(tmp_path, as_csv(rows)), benchmark)
    assert replies == [Reply("mine", "q2", str(at), text) for at, text in enumerate(said)]


def test_a_null_response_is_never_filled_from_the_key_beside_it(tmp_path, benchmark):
    record = {"id": "q2", "model": "m", "response": None, "answer": "None"}
    assert replies_of(save(tmp_path, json.dumps(record), "r.jsonl"), benchmark)[0].response == ""


def test_ids_that_a_spreadsheet_made_numbers_find_their_item(tmp_path, benchmark):
    path = save_workbook(tmp_path / "r.xlsx", s=[["id", "response"], [7, 2.5]])
    assert replies_of(path, benchmark, model="m") == [Reply("mine", "007", "m", "2.5")]
    benchmark.items.append(Item("07", "1", "math", "?"))
    with pytest.raises(UserError, match=r'row 2: .*no item with the id "7" \(it has 007 and 07\)'):
        replies_of(path, benchmark, model="m")


def test_optional_columns(tmp_path, benchmark):
    text = (
        "id,model,response,condition,repeat,turn,stop_reason,error,prompt,completion_tokens\n"
        "q2,m,a,Base,1.0,1,MAX_TOKENS,None,Why?,9\n"
        "q2,m,,cot,,2,,timeout,,\n"
    )
    first, second = replies_of(save(tmp_path, text), benchmark)
    details = {"finish_reason": "length", "prompt": '[["user", ["Why?"]]]', "output_tokens": 9}
    assert first == Reply("mine", "q2", "m", "a", "base", 1, 0, **details)
    assert second == Reply("mine", "q2", "m", "", "cot", 0, 1, error="timeout")


def test_responses_keyed_by_id(tmp_path, benchmark):
    path = save(tmp_path, '{"007": "2.5", "q2": "no"}', "r.json")
    assert [r.response for r in replies_of(path, benchmark, model="m")] == ["2.5", "no"]


def test_decimal_commas_in_a_semicolon_file(tmp_path, benchmark):
    path = save(tmp_path, "id;model;response\n007;a;2,5\n007;b;Well, 2,5\n007;c;1,250\n")
    assert [r.response for r in replies_of(path, benchmark)] == ["2.5", "Well, 2,5", "1.250"]


def test_numbered_answers_count_as_the_items_file_does(tmp_path):
    benchmark = benchmark_of(save(tmp_path, "id,question,options,answer\n1,?,x|y|z,0\n"))
    path = save(tmp_path, HEAD + "1,a,1\n1,b,<answer>0</answer>\n1,c,3\n1,d,C\n", "r.csv")
    assert [r.response for r in replies_of(path, benchmark)] == [
        "B",
        "<answer>A</answer>",
        "3",
        "C",
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (HEAD + "q2,m,a\nq22,m,a\n", r'row 3: "mine" has no item with the id "q22" \(it has q2\)'),
        (HEAD + "q2,m,a\n007,m,a\nq2,m,b\n", r'row 4: duplicate .* r.csv row 2 .*"repeat"'),
        (HEAD + "q2,m,a\n007,M,a\n", 'row 3: the model "M" is also spelt "m"'),
        (HEAD + "q2,,a\n", "row 2: no model is named"),
        (HEAD + "q2,m\n", "row 2: the row ends before"),
        ("id,model,response,repeat\nq2,m,a,first\n", 'row 2: repeat "first" is not a whole number'),
        ('{"id": "q2", "model": ["m"], "response": ""}', 'record 1: "model" holds a list'),
    ],
)
def test_a_faulty_response_is_named(tmp_path, benchmark, text, message):
    with pytest.raises(UserError, match=f"^r.csv {message}"):
        replies_of(save(tmp_path, text, "r.csv"), benchmark)


def test_a_response_that_another_file_gave_is_refused(tmp_path, benchmark):
    path = save(tmp_path, HEAD + "q2,m,a\n")
    benchmark.published += replies_of(path, benchmark)
    with pytest.raises(UserError, match="an earlier file"):
        replies_of(path, benchmark)


def humans_of(folder, benchmark, text=None):
    specs = [HumansSpec(benchmark="mine", path=save(folder, text, "h.csv"))] if text else []
    return add_humans(benchmark, specs, Workspace(folder)).humans


def test_people_s_answers_votes_and_verdicts(tmp_path, benchmark):
    assert humans_of(tmp_path, benchmark, "Item;Participant;Answer\n7;p1;2,5\nq2;p1;None\n") == [
        HumanAnswer("007", "2.5", "p1"),
        HumanAnswer("q2", "None", "p1"),
    ]
    assert humans_of(tmp_path, benchmark, "id,votes,correct\nq2,30,yes\nq2,5,0\n") == [
        HumanAnswer("q2", "", "", 30, True),
        HumanAnswer("q2", "", "", 5, False),
    ]
    with pytest.raises(UserError, match=r"h.csv row 3: duplicate .* h.csv row 2"):
        humans_of(tmp_path, benchmark, "id,person,response\nq2,p,a\nq2,p,b\n")


def test_collected_answers_keep_the_last_and_pass_over_a_torn_line(tmp_path, benchmark):
    folder = tmp_path / "data" / "labels" / "humans" / "mine"
    folder.mkdir(parents=True)
    lines = [{"format": 1, "id": "q2", "person": "p", "response": said} for said in "ab"]
    torn = '{"id": "007", "person": "p", "response": "冷'.encode()[:-1]
    save(folder, "".join(json.dumps(line) + "\n" for line in lines).encode() + torn, "p.jsonl")
    assert humans_of(tmp_path, benchmark) == [HumanAnswer("q2", "b", "p")]


def test_score_writes_one_row_a_response(tmp_path, capsys):
    items = save(tmp_path, "id,question,options,answer\n007,?,x|y|z,1\n8,?,x|y|z,2\n9,?,x|y,1\n")
    responses = save(tmp_path, "no,response\n007,Answer: A\n8,\n", "r.csv")
    with pytest.raises(UserError, match="--index-base 0 or --index-base 1"):
        score(items, responses, tmp_path / "s.csv")
    with pytest.raises(UserError, match="--model"):
        score(items, responses, tmp_path / "s.csv", index_base=1)
    score(items, responses, tmp_path / "s.csv", index_base=1, model="m", responses_column=["id=no"])
    scores = pd.read_csv(tmp_path / "s.csv", dtype=str)
    assert scores[["id", "status", "correct"]].to_numpy().tolist() == [
        ["007", "correct", "1"],
        ["8", "unparsed", "0"],
    ]
    assert "1 of the 3 items have no response" in capsys.readouterr().out
    with pytest.raises(UserError, match="would overwrite"):
        score(items, responses, responses)


@pytest.mark.parametrize(
    ("items", "replies", "remedy", "flags"),
    [
        (
            "id,question,a0,a1,answer\n1,?,x,y,0\n2,?,x,y,1\n",
            "id,model,response\n1,m,A\n",
            "--items-column A=a0 --items-column B=a1, or give --items-ignore a0 --items-ignore a1.",
            {"items_column": ["A=a0", "B=a1"]},
        ),
        (
            "id,question,answer\n1,?,x\n",
            "id,model,answer,My guess\n1,m,x,y\n",
            "--responses-column 'response=My guess', or give --responses-ignore 'My guess'.",
            {"responses_column": ["response=My guess"]},
        ),
        (
            "id,premise,hypothesis,label\n1,All sing.,I sing.,0\n",
            "id,model,response\n1,m,neutral\n",
            "--labels entailment neutral contradiction.",
            {"labels": ["entailment", "neutral", "contradiction"]},
        ),
    ],
)
def test_score_names_the_flags_that_settle_a_doubt(tmp_path, items, replies, remedy, flags):
    (tmp_path / "runs").mkdir()  # so that the two files can have one name
    files = save(tmp_path, items, "a.csv"), save(tmp_path / "runs", replies, "a.csv")
    with pytest.raises(UserError) as refusal:
        score(*files, tmp_path / "s.csv")
    assert str(refusal.value).endswith(remedy)
    with pytest.raises(UserError, match="`"):  # the next caller has a study again
        read_pair(*files)
    score(*files, tmp_path / "s.csv", **flags)


def test_a_duplicate_names_the_file_of_the_first(tmp_path, benchmark):
    for name in ("a.csv", "b.csv"):
        save(tmp_path, HEAD + "q2,m,a\n", name)
    with pytest.raises(UserError, match=r"^b.csv row 2: duplicate .* a.csv row 2 has one too"):
        replies_of(tmp_path / "?.csv", benchmark)


def test_score_does_not_overwrite_a_file_of_a_folder_that_it_reads(tmp_path):
    (tmp_path / "runs").mkdir()
    items = save(tmp_path, "id,question,answer\n1,?,x\n")
    replies = save(tmp_path / "runs", text := HEAD + "1,m,x\n", "m.csv")
    with pytest.raises(UserError, match=r"would overwrite m.csv"):
        score(items, replies.parent, replies)
    assert replies.read_text() == text


def test_a_form_that_nobody_filled_in_holds_no_replies(tmp_path, benchmark):
    assert replies_of(save(tmp_path, "model,007,q2\nm,,\n", "r.csv"), benchmark) == []
