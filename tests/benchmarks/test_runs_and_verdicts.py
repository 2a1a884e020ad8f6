"""Replies in the layouts that people keep them in: the right column, or a question."""

import os
from pathlib import Path

import pandas as pd
import pytest
from user_files import as_csv, as_lines, save, save_workbook, study_of

from helpers.benchmarks import read_pair
from helpers.benchmarks.run_checks import own_counts
from helpers.cli.score import score
from helpers.errors import UserError
from helpers.scoring.score_tables import score_benchmark
from helpers.stats import against_baseline
from helpers.study import ResponsesSpec

KEYS = ["cat", "dog", "eel", "fox", "gnu", "hen"]
SAID = ["cat", "dog", "ant", "ant", "ant", "ant"]
IDS = [f"q{at}" for at in range(6)]
ITEMS = pd.DataFrame(
    {"id": IDS, "question": [f"Pet {at}?" for at in IDS], "answer": KEYS, "topic": "pets"}
)
RIGHT = [1, 1, 0, 0, 0, 0]


def scored(columns, /, items=ITEMS, scorer=None, **keys):
    benchmark = read_pair(items, pd.DataFrame({"id": IDS} | columns), responses_keys=keys)
    return (*score_benchmark(benchmark, scorer), benchmark)


def counts(columns, /, **keys):
    return scored(columns, **keys)[0].groupby("model")["correct"].sum().to_dict()


@pytest.mark.parametrize("key", ["answer", "output", "text"])
@pytest.mark.parametrize(
    "reply", ["predicted_answer", "prediction", "LLM Output", "generated_text"]
)
def test_the_key_beside_the_reply_is_not_scored(key, reply):
    assert counts({"model": "m", key: KEYS, reply: SAID}) == {"m": 2}


@pytest.mark.parametrize("key", ["answer", "output"])
@pytest.mark.parametrize("form", ["{}", "It purrs.\n#### {}"])
def test_an_unknown_heading_beside_the_key_is_a_question(key, form):
    columns = {"model": "m", key: list(map(form.format, KEYS)), "Antwort": SAID}
    with pytest.raises(UserError, match=r'"Antwort" could be the reply.*\{response: Antwort\}'):
        scored(columns)
    assert counts(columns, columns={"response": "Antwort"}) == {"m": 2}


def test_answer_is_the_reply_where_nothing_else_is():
    assert counts({"model": "m", "answer": SAID, "gold": KEYS, "latency": 2, "topic": "pets"}) == {
        "m": 2
    }
    _, warnings, _ = scored({"model": "m", "answer": KEYS})
    assert 'every reply in "answer" is just the answer key' in warnings[0]


def test_a_reply_within_a_record():
    nested = [{"choices": [{"text": text}]} for text in SAID]
    assert counts({"model": "m", "raw": nested}, columns={"response": "raw.choices.0.text"}) == {
        "m": 2
    }


@pytest.mark.parametrize(
    "error",
    [0.0, "0.0", [], "[]", {}, "{}", False, "nan", None, 0.25, 1.0, "[None]", {"code": None}],
)
def test_an_error_cell_that_names_no_failure(error):
    scores, warnings, _ = scored({"model": "m", "response": SAID, "error": [error] * 6})
    assert (list(scores["status"]).count("error"), warnings) == (0, [])


def test_an_error_beside_a_reply_is_named():
    columns = {"model": "m", "response": SAID, "error": [""] * 5 + ["slip"]}
    assert '"slip" stands beside 1 reply' in scored(columns)[1][0]
    assert "error" not in list(scored(columns, ignore=["error"])[0]["status"])


def test_a_reply_that_a_spreadsheet_destroyed_is_refused(tmp_path):
    path = save_workbook(
        tmp_path / "r.xlsx", s=[["id", "model", "response"], ["q0", "m", "#NAME?"]]
    )
    with pytest.raises(
        UserError, match=r"r.xlsx row 2: the response is the spreadsheet error #NAME"
    ):
        read_pair(ITEMS, path)


@pytest.mark.parametrize("heading", ["correct", "is_correct", "Score", "ok?"])
def test_verdicts_alone(heading):
    keys = {"columns": {"is_correct": heading}} if heading == "ok?" else {}
    scores, warnings, _ = scored({"model": "m", "answer": KEYS, heading: RIGHT}, **keys)
    assert (list(scores["correct"]), set(scores["scorer"]), warnings) == (RIGHT, {"published"}, [])
    assert scores["rules"].isna().all()


def test_items_need_no_key_under_their_own_verdicts():
    replies = pd.DataFrame({"id": IDS, "model": "m", "response": SAID, "correct": RIGHT})
    benchmark = read_pair(ITEMS.drop(columns="answer"), replies, items_keys={"scorer": "published"})
    assert list(score_benchmark(benchmark, "published")[0]["correct"]) == RIGHT


def test_a_sheet_with_a_column_for_each_model():
    columns = {
        "answer": KEYS,
        "Topic": "pets",
        "GPT-4o": SAID,
        "Big": KEYS,
        "part": [*SAID[:3], None, "", None],
    }
    scores, _, benchmark = scored(columns | {"Human": SAID, "notes": "fine"})
    totals = scores.groupby("model")["correct"].agg(["sum", "size"]).T.to_dict("list")
    assert totals == {"GPT-4o": [2, 6], "Big": [6, 6], "part": [2, 3]}
    assert "for each model: GPT-4o, Big, part." in benchmark.notes[1]
    assert counts({"a": RIGHT, "b": [True] * 6}) == {"a": 2, "b": 6}


def test_cells_that_could_be_answers_or_verdicts_are_a_question():
    items = ITEMS.assign(answer=[0, 1] * 3)
    with pytest.raises(UserError, match="`cells: responses` or `cells: verdicts`"):
        scored({"a": RIGHT}, items)
    assert counts({"a": RIGHT}, items=items, cells="verdicts") == {"a": 2}
    assert counts({"a": RIGHT}, items=items, cells="responses") == {"a": 3}


@pytest.mark.parametrize(
    "rows",
    [
        [["id", "Ann", "Bo"], ["q0", "cat", "ant"], ["q1", "dog", ""]],
        [
            ["Timestamp", "Participant", "q0", "q1"],
            ["9:00", "Ann", "cat", "dog"],
            ["9:05", "Bo", "ant", ""],
        ],
        [
            ["id", "person", "answer", "given"],
            ["q0", "Ann", "cat", "cat"],
            ["q1", "Ann", "dog", "dog"],
            ["q0", "Bo", "cat", "ant"],
        ],
    ],
)
def test_sheets_of_people(tmp_path, rows):
    save(tmp_path, ITEMS.to_csv())
    save(tmp_path, as_csv(rows), "h.csv")
    entry = {"benchmark": "mine", "path": "h.csv"}
    if "given" in rows[0]:
        with pytest.raises(UserError, match='"given" could be the reply'):
            study_of(tmp_path, {"path": "items.csv"}, humans=[entry])
        entry["columns"] = {"response": "given"}
    humans = study_of(tmp_path, {"path": "items.csv"}, humans=[entry]).humans
    assert sorted((h.person, h.id, h.response) for h in humans) == [
        ("Ann", "q0", "cat"),
        ("Ann", "q1", "dog"),
        ("Bo", "q0", "ant"),
    ]


def test_replies_without_ids_go_by_their_questions():
    replies = ITEMS[["question"]].assign(model="m", response=SAID)[::-1]
    assert [r.id for r in read_pair(ITEMS, replies).published] == IDS[::-1]


def test_ids_that_count_from_another_number_are_refused():
    replies = ITEMS[["question"]].assign(id=range(6), model="m", response=SAID)[1:]
    with pytest.raises(UserError, match='the id is "1", but the question is that of item "2"'):
        read_pair(ITEMS.drop(columns="id"), replies)


def test_options_that_a_run_shuffled():
    items = ITEMS.assign(options=[KEYS] * 6)
    assert counts(
        {"model": "m", "options": str(KEYS[::-1]), "response": [*"FEDCBA"]}, items=items
    ) == {"m": 6}


@pytest.fixture
def runs(tmp_path):
    save(tmp_path, ITEMS.to_csv())
    for model in ("llama_3", "gpt4"):
        (tmp_path / "runs" / model).mkdir(parents=True)
        for condition in ("base", "cot"):
            text = as_lines(
                {"id": id_, "output": said} for id_, said in zip(IDS, SAID, strict=True)
            )
            save(tmp_path, text, f"runs/{model}/{condition}.jsonl")
            save(tmp_path, text, f"runs/{model}_{condition}.jsonl")
    return tmp_path


def runs_of(folder, pattern, **keys):
    replies = study_of(folder, {"path": "items.csv"}, {"path": pattern}, **keys).published
    return sorted({(reply.model, reply.condition) for reply in replies})


@pytest.mark.parametrize(
    "pattern", ["runs/{model}/{condition}.jsonl", "**/{model}_{condition}.jsonl"]
)
def test_a_pattern_names_models_and_conditions(runs, pattern):
    assert runs_of(runs, pattern) == [(m, c) for m in ("gpt4", "llama_3") for c in ("base", "cot")]


def test_a_glob_names_models_after_files(runs):
    assert runs_of(runs, "runs/*_cot.jsonl") == [("gpt4_cot", "base"), ("llama_3_cot", "base")]
    with pytest.raises(UserError, match="matches no file"):
        runs_of(runs, "runs/{model}.csv")
    save(runs, '{"id": "q9", "output": ""}', "runs/gpt4/cot.jsonl")
    with pytest.raises(UserError, match=r"^gpt4/cot.jsonl record 1"):
        runs_of(runs, "runs/{model}/{condition}.jsonl")


def test_a_link_is_declared_as_it_is_named(runs, monkeypatch):
    declared = []
    monkeypatch.setattr("helpers.workspace.LISTENERS", [declared.append])
    (link := runs / "latest.jsonl").symlink_to(runs / "runs" / "gpt4_cot.jsonl")
    assert ResponsesSpec(benchmark="mine", path=link).files() == [link]
    study_of(runs, {"path": "items.csv"}, {"path": "latest.jsonl", "model": "m"})
    assert link in declared


def test_a_model_that_is_asked_and_imported_has_two_rows(runs):
    model = {"name": "gpt4", "model": "gpt4", "base_url": "http://127.0.0.1:9/v1"}
    assert runs_of(runs, "runs/{model}/base.jsonl", models=[model]) == [
        ("gpt4 (imported)", "base"),
        ("llama_3", "base"),
    ]


@pytest.mark.parametrize(
    ("columns", "warning"),
    [
        ({"response": KEYS[1:] + KEYS[:1]}, 'no reply is right. For item q0 the key is "cat"'),
        ({"response": ["cat"] + [""] * 5}, "no answer can be read in most replies (m 83%)"),
        (
            {"response": SAID, "is_correct": 1},
            "differ from the verdicts that came with the replies",
        ),
        ({"response": SAID, "gold": KEYS[::-1]}, "keys in only 0% of the rows"),
    ],
)
def test_an_impossible_run_is_named(columns, warning):
    (only,) = scored({"model": "m"} | columns)[1]
    assert warning in only


def test_a_dataframe_is_read_as_its_file_is(tmp_path):
    items = ITEMS.assign(options=[KEYS] * 6, human_accuracy=[0.5, None] * 3).set_index("id")
    items.to_parquet(tmp_path / "i.parquet")
    replies = pd.DataFrame({"id": IDS, "model": "m", "response": [*SAID[:5], pd.NA]})
    from_file = read_pair(tmp_path / "i.parquet", save(tmp_path, replies.to_csv(), "r.csv"))
    from_frame = read_pair(pd.read_parquet(tmp_path / "i.parquet"), replies)
    assert from_frame.items == from_file.items
    assert [r.response for r in from_frame.published] == [r.response for r in from_file.published]


def test_score_says_how_it_read_and_takes_a_scorer(tmp_path, capsys):
    items = save(tmp_path, ITEMS.to_csv(index=False))
    replies = pd.DataFrame(
        {"id": IDS, "model": "m", "pred": SAID, "correct": [1] * 3 + [0] * 3, "ms": 9}
    )
    score(
        items,
        save(tmp_path, replies.to_csv(index=False), "r.csv"),
        tmp_path / "s.csv",
        scorer="published",
    )
    said = capsys.readouterr().out.splitlines()
    assert said[:2] == [
        "items.csv: 6 items (6 phrase). Columns: id, question, answer. Groupings: topic.",
        'r.csv: Columns: id, model, response from "pred", is_correct from "correct". Not used: ms.',
    ]
    assert "items, m: 3 of 6 by the file's own verdicts, 2 by our rules." in said
    assert pd.read_csv(tmp_path / "s.csv")["correct"].sum() == 3


@pytest.mark.mirror
def test_mmmu_pro_s_published_counts_from_its_untouched_files(tmp_path):
    (folder,) = Path(os.environ["REASONBOOK_MIRROR"]).glob("MMMU-Benchmark/*/*/mmmu-pro/output")
    items = {"path": f"{folder}/gpt-4o_vision_cot.jsonl", "scorer": "published"}
    benchmark = study_of(tmp_path, items, {"path": f"{folder}/{{model}}_{{condition}}.jsonl"})
    scores, _ = score_benchmark(benchmark, "published")
    assert scores.groupby(["model", "condition"])["correct"].sum()["gpt-4o"].to_dict() == {
        "standard(10 options)_direct": 694,
        "standard(10 options)_cot": 952,
        "vision_direct": 734,
        "vision_cot": 866,
    }
    assert "694 of 1,730" in own_counts(scores, {"mine": benchmark})[1]
    pairs = dict.fromkeys(scores["condition"].unique(), "standard(10 options)_direct")
    del pairs["standard(10 options)_direct"]
    effects = against_baseline(scores, pairs).set_index("condition")
    assert (effects["delta"] * 1730).round().to_dict() == {
        "standard(10 options)_cot": 258,
        "vision_direct": 40,
        "vision_cot": 172,
    }


@pytest.mark.parametrize("heading", ["solution", "label", "mine"])
def test_one_file_for_both_does_not_score_its_keys(heading):
    both = ITEMS.assign(model="m", **{heading: SAID})
    with pytest.raises(UserError, match=f'"{heading}" could be the reply'):
        read_pair(both, both)


def test_a_model_s_reply_and_verdict_in_two_columns():
    scores, _, _ = scored({"a_response": SAID, "a_correct": [1] * 6, "b_answer": KEYS})
    assert scores.groupby("model")[["correct", "published"]].sum().T.to_dict("list") == {
        "a": [2, 6],
        "b": [6, 0],
    }


def test_a_row_s_own_id_beside_the_item_s_is_a_question():
    columns = {"model": "m", "problem_id": IDS[::-1], "response": SAID[::-1]}
    with pytest.raises(UserError, match='both "id" and "problem_id" could name the item'):
        scored(columns)
    assert counts(columns, columns={"id": "problem_id"}) == {"m": 2}


def test_a_stray_cell_or_column_in_a_wide_sheet_is_named():
    with pytest.raises(UserError, match=r'row 6: is_correct "0.5" is neither true nor false'):
        scored({"a": ["1E+00", "１", 0, 0, 0, 0.5]})
    assert '"seen" never gives the key' in scored({"a": SAID, "seen": "checked"})[1][0]


@pytest.mark.parametrize(
    "wrap",
    [
        lambda said: said,
        lambda said: [{"role": "user", "content": "Pet?"}, said],
        lambda said: said | {"content": [{"type": "text", "text": said["content"]}]},
        lambda said: {
            "status_code": 200,
            "body": {"object": "chat.completion", "choices": [{"index": 0, "message": said}]},
        },
    ],
)
def test_a_reply_saved_with_its_envelope(wrap):
    replies = [wrap({"role": "assistant", "content": text}) for text in SAID]
    batch = {"id": [f"batch_{id_}" for id_ in IDS], "custom_id": IDS}
    assert counts(batch | {"model": "m", "response": replies}) == {"m": 2}


@pytest.mark.parametrize(
    ("reply", "mark"), [("", {"status": "failed"}), ("Error: timed out", {"error": 1})]
)
def test_other_marks_of_a_failed_call(reply, mark):
    marks = {name: [None] * 5 + [value] for name, value in mark.items()}
    scores, _, _ = scored({"model": "m", "response": [*SAID[:5], reply]} | marks)
    assert list(scores["status"] == "error") == [False] * 5 + [True]


def test_a_response_that_is_the_key_beside_a_prediction_is_a_question():
    with pytest.raises(UserError, match='"prediction" could be the reply, beside "completion"'):
        scored({"model": "m", "completion": KEYS, "prediction": SAID})


def test_keys_and_totals_in_a_wide_sheet_are_no_models():
    columns = {"GT": KEYS, "answer_gpt": SAID, "correct_gpt": RIGHT, "n_correct": RIGHT}
    assert counts(columns | {"perfect": KEYS}) == {"gpt": 2, "perfect": 6}
