"""Logs that Inspect and lm-eval wrote (tests/logs), as items and as responses."""

from pathlib import Path

import pytest
from user_files import benchmark_of, replies_of, save

from helpers.errors import UserError
from helpers.scoring.frames import score_replies

INSPECT, LM_EVAL = (Path(__file__).parent / "logs" / name for name in ("inspect", "lm_eval"))
CHOICE = [
    ("c1", "Which number is larger?", ("9", "4", "7"), "A", "order"),
    ("c2", "Which word is a colour?", ("table", "green", "run"), "B", "words"),
    ("c3", "Which shape has no corners?", ("square", "triangle", "circle"), "C", "words"),
]
OPEN = [
    ("007", "How many sides has a hexagon?", (), "6", "shapes"),
    ("008", "What is half of one, as a fraction?", (), "1/2", "numbers"),
    ("009", "Give the opposite of 热 in Chinese.", (), "冷", "words"),
    ("010", "What is the square of 3?", (), "9", "numbers"),
]


def scores_of(items, responses=None):
    benchmark = benchmark_of(items)
    return score_replies({"mine": benchmark}, replies_of(responses or items, benchmark))


@pytest.mark.parametrize(
    ("log", "expected"),
    [
        (INSPECT / "choice.eval", CHOICE),
        (INSPECT / "open.json", OPEN),
        (LM_EVAL / "stub-base", CHOICE),
        (next((LM_EVAL / "stub").glob("samples_*")), OPEN),
    ],
)
def test_a_log_gives_back_the_items_that_were_asked(log, expected):
    items = benchmark_of(log).items
    assert [(i.id, i.question, i.options, i.answer, i.groups["topic"]) for i in items] == expected


def test_epochs_are_repeats():
    scores = scores_of(INSPECT / "choice.eval")
    assert list(scores["repeat"]) == [0, 1] * 3
    assert list(scores["correct"]) == list(scores["published"]) == [1, 1, 1, 1, 0, 0]
    assert set(scores["model"]) == {"openai-api/loop/stub"}


@pytest.mark.parametrize("name", ["shuffled_dataset.eval", "shuffled_solver.eval"])
def test_shuffled_options_are_scored_as_they_were_shown(name):
    scores = scores_of(INSPECT / "choice.eval", INSPECT / name)
    assert list(scores["correct"]) == list(scores["published"])
    assert scores["chosen"][0] == "B"  # the model said A, where "4" stood


def test_errors_and_cut_replies_keep_their_status():
    statuses = scores_of(INSPECT / "open.json")["status"]
    assert list(statuses) == ["correct", "truncated", "correct", "error"]


def test_lm_eval_s_filters_do_not_double_the_replies():
    replies = replies_of(LM_EVAL / "stub", benchmark_of(INSPECT / "open.json"))
    assert [(r.id, r.model, r.published) for r in replies] == [
        ("007", "stub", True),
        ("008", "stub", False),
        ("009", "stub", True),
        ("010", "stub", False),
    ]
    assert replies[0].response == "It has six sides.\nAnswer: 6"
    assert replies[0].prompt == '[["user", ["Question: How many sides has a hexagon?"]]]'


def test_the_likeliest_option_is_the_answer():
    scores = scores_of(LM_EVAL / "stub-base")
    assert scores["extracted"][0] == "C"
    assert list(scores["correct"]) == list(scores["published"])
    assert scores["correct"].sum() == 1


def test_a_folder_of_several_tasks_keeps_their_ids_apart():
    scores = scores_of(LM_EVAL)
    assert list(scores["id"][[0, 4]]) == ["ours_open/007", "ours_choice/c1"]
    assert len(scores) == 7


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("cut.eval", (INSPECT / "choice.eval").read_bytes()[:9000], "not a readable Inspect log"),
        ("bare.json", '{"version": 2, "eval": {"dataset": {}}}', "holds no samples"),
        ("odd.jsonl", '{"doc_id": 0, "doc": {}}\n', "not laid out as the logs of lm-eval"),
    ],
    ids=["cut", "bare", "odd"],
)
def test_a_faulty_log_is_named(tmp_path, name, content, message):
    with pytest.raises(UserError, match=f"^{name}: .*{message}"):
        benchmark_of(save(tmp_path, content, name))
