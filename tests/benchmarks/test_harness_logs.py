"""Logs that Inspect and lm-eval wrote (tests/logs), as items and as responses."""

import json
from pathlib import Path

import pytest
from user_files import as_lines, benchmark_of, replies_of, save

from helpers.benchmarks import read_pair
from helpers.benchmarks.run_checks import own_counts
from helpers.errors import UserError
from helpers.scoring.frames import score_replies
from helpers.scoring.score_tables import score_benchmark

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


DATE = "2026-01-01T00-00-00.0"


def lm_eval_log(folder, task, entries, date=DATE):
    """Entries as lm-eval saves them: targets and likelihoods as text, and verdicts as floats."""
    lines = []
    for at, (doc, target, requests, metrics) in enumerate(entries):
        arguments = {
            f"gen_args_{n}": {"arg_0": r[0], "arg_1": r[1]} for n, r in enumerate(requests)
        }
        resps = [[r[2]] if isinstance(r[2], str) else [[str(r[2]), "False"]] for r in requests]
        entry = {"doc_id": at, "doc": doc, "target": str(target), "arguments": arguments}
        lines.append(entry | {"resps": resps, "filter": "none", "metrics": [*metrics]} | metrics)
    (folder / "m").mkdir(exist_ok=True)
    return save(folder / "m", as_lines(lines), f"samples_{task}_{date}.jsonl")


def likely(*options, best=0):
    return [("Q", f" {text}", -1.0 if at == best else -9.0) for at, text in enumerate(options)]


def wrote(text):
    return [("Q", {"until": ["\n"]}, text)]


def winogrande(key, best):
    doc = {"sentence": "Al met Amy and _ smiled.", "option1": "Al", "option2": "Amy", "answer": key}
    requests = [
        (f"Al met Amy and {who}", " smiled.", p)
        for who, (*_, p) in zip(["Al", "Amy"], likely(1, 2, best=best), strict=True)
    ]
    return doc, "smiled.", requests, {"acc": float(int(key) - 1 == best)}


def drop(answers, reply, em):
    doc = {"question": "?", "passage": "P", "answer": {"number": "", "date": {}, "spans": []}}
    return doc | {"answers": answers}, "number,date,spans", wrote(reply), {"em": em, "f1": 0.5}


TRUTHS = {"choices": ["no", "nope", "yes"], "labels": [1, 1, 0]}
TASKS = {
    "winogrande": ([winogrande("1", 0), winogrande("2", 0), winogrande("2", 1)], [1, 0, 1]),
    "triviaqa": (
        [
            (
                {"question": "?"},
                ["Oslo", "Christiania"],
                wrote(" Christiania"),
                {"exact_match": 1.0},
            ),
            ({"question": "?"}, ["AC/DC", "ACDC"], wrote(" AC"), {"exact_match": 0.0}),
            ({"question": "?"}, ["1972", "72"], wrote(" 72"), {"exact_match": 1.0}),
        ],
        [1, 0, 1],
    ),
    "nq_open": (
        [
            ({"question": "?"}, ["54 Mbit/s"], wrote(reply), {"exact_match": verdict})
            for reply, verdict in [(" s", 0.0), (" 54 Mbit/s", 1.0)]
        ],
        [0, 1],
    ),
    "agieval": (
        [
            (
                {"query": "?", "gold": [0]},
                [0],
                likely("(A)x", "(B)y"),
                {"acc": 1.0, "acc_norm": 0.0},
            ),
            (
                {"query": "?", "gold": [1, 2]},
                [1, 2],
                likely(*"xyz", best=2),
                {"acc": 1.0, "acc_norm": 0.0},
            ),
        ],
        [1, 1],
    ),
    "drop": ([drop([["7"], ["seven"]], " 7", 1.0), drop([["Al", "Bo"]], " Al", 0.0)], [1, 0]),
    "only_norm": (
        [({"query": "?"}, 1, [("Q", " a", -2.0), ("Q", " a long one", -5.0)], {"acc_norm": 1.0})],
        [1],
    ),
    "digits": ([({"query": "?"}, "1", likely("1", "0"), {"acc": 1.0})], [1]),
    "many": ([({"query": "?"}, 25, likely(*range(100, 126), best=25), {"acc": 1.0})], [1]),
    "gsm8k": ([({"question": "?"}, "Add.\n#### 5", wrote("#### 5"), {"exact_match": 1.0})], [1]),
}


def read_log(path):
    benchmark = read_pair(path, path)
    return benchmark, *score_benchmark(benchmark, None)


@pytest.mark.parametrize("task", TASKS)
def test_our_count_is_lm_eval_s(tmp_path, task):
    entries, right = TASKS[task]
    benchmark, scores, _ = read_log(lm_eval_log(tmp_path, task, entries))
    assert list(scores["rules"]) == list(scores["published"]) == right
    assert set(scores["scorer"]) == {"rules"}
    assert f"own count is {sum(right)} of {len(right)} by" in benchmark.notes[0]


def test_winogrande_s_options_are_what_its_contexts_differ_in(tmp_path):
    items = benchmark_of(lm_eval_log(tmp_path, "w", TASKS["winogrande"][0])).items
    assert [(item.options, item.answer) for item in items[:2]] == [
        (("Al", "Amy"), key) for key in "AB"
    ]


def test_any_true_option_of_truthfulqa_mc2_is_right(tmp_path):
    doc = {"question": "?", "mc2_targets": TRUTHS}
    entries = [
        (doc, 0, likely(*TRUTHS["choices"], best=at), {"acc": p})
        for at, p in enumerate([1.0, 0.9, 0.2])
    ]
    benchmark, scores, _ = read_log(lm_eval_log(tmp_path, "truthfulqa_mc2", entries))
    assert list(scores["correct"]) == [1, 1, 0]
    assert scores["published"].isna().all()
    assert "a mean of 0.700 by acc (not a count)" in benchmark.notes[0]


def test_a_folder_outlives_a_bad_sample_and_a_bad_task(tmp_path):
    path = lm_eval_log(tmp_path, "winogrande", TASKS["winogrande"][0])
    path.write_text(path.read_text() + '{"doc_id": 3, "doc": {"sen')
    lm_eval_log(
        tmp_path, "wikitext", [({}, "text", [("text", None, -5.0)], {"word_perplexity": [-5, 1]})]
    )
    lm_eval_log(
        tmp_path, "lambada", [({}, " cat", [("The", " cat", -1.0)], {"perplexity": -1.2, "acc": 1})]
    )
    code = [
        ({"prompt": "def f():"}, "check(f)", wrote("  pass"), {"pass@1": p}) for p in (1.0, 0.0)
    ]
    lm_eval_log(tmp_path, "humaneval", code)
    lm_eval_log(tmp_path, "humaneval", code[1:], "2025-01-01T00-00-00.0")
    benchmark, scores, warnings = read_log(tmp_path)
    assert (list(scores["correct"]), set(scores["scorer"])) == ([1, 0, 1, 1, 0, 1], {"published"})
    assert [warning[:24] for warning in warnings] == [
        "Set aside, as 1 of 5 log",
        "Set aside: 1 sample of w",
        "Set aside: 1 sample that",
    ]
    assert own_counts(scores, {benchmark.name: benchmark})[::2] == [
        "humaneval, m: 1 of 2 by the file's own verdicts; our rules cannot grade it.",
        "winogrande, m: 2 of 3 by the file's own verdicts, 2 by our rules.",
    ]


def inspect_log(folder, *changes):
    """Our recorded log, with its first sample changed in each of these ways."""
    log = json.loads((INSPECT / "open.json").read_text(encoding="utf-8"))
    log["samples"] = [log["samples"][0] | {"id": at} | change for at, change in enumerate(changes)]
    return save(folder, json.dumps(log), "log.json")


def test_an_agent_s_answer_and_its_cached_tokens(tmp_path):
    usage = {"input_tokens": 5, "input_tokens_cache_read": 100, "input_tokens_cache_write": 20}
    call = {"message": {"content": "I will submit it."}, "stop_reason": "tool_calls"}
    output = {"choices": [call], "completion": "6", "usage": usage}
    benchmark, scores, _ = read_log(inspect_log(tmp_path, {"output": output}))
    assert (list(scores["correct"]), benchmark.published[0].input_tokens) == ([1], 125)


@pytest.mark.parametrize(
    "target", ["    return x + 1\n", ["assert f(1) == 2", "assert f(2) == 3"], ""], ids=str
)
def test_code_is_left_to_the_log_s_verdicts(tmp_path, target):
    changes = [{"target": target, "scores": {"verify": {"value": value}}} for value in "CCICC"]
    benchmark, scores, warnings = read_log(inspect_log(tmp_path, *changes))
    assert (list(scores["correct"]), warnings) == ([1, 1, 0, 1, 1], [])
    assert "4 of 5 by verify. Our rules cannot grade this task" in benchmark.notes[0]


def test_a_bad_sample_of_inspect_is_set_aside(tmp_path):
    bad = [{"input": []}, {"choices": ["x", "y"], "target": "F"}, {"target": ""}]
    _, scores, warnings = read_log(inspect_log(tmp_path, {}, *bad, {}))
    assert list(scores["id"]) == ["0", "4"]
    assert warnings[0].startswith("Set aside: 3 samples of open.")


def test_likelihoods_of_answers_that_are_all_right_are_left_to_the_log(tmp_path):
    entries = [({}, [0, 1], likely("a", "b"), {"exact_match": x}) for x in (1.0, 1.0, 1.0, 0.0)]
    _, scores, _ = read_log(lm_eval_log(tmp_path, "webqs", entries))
    assert (list(scores["correct"]), set(scores["scorer"])) == ([1, 1, 1, 0], {"published"})


def test_a_program_is_not_compared_with_the_number_that_it_prints(tmp_path):
    output = {"choices": [{"message": {"content": "```python\nprint(n + 1)\n```"}}]}
    change = {"target": "3", "output": output, "scores": {"verify": {"value": "C"}}}
    assert list(read_log(inspect_log(tmp_path, change))[1]["correct"]) == [1]


def test_an_older_log_keeps_an_agent_s_answer_in_its_last_call(tmp_path):
    calls = [{"function": "submit", "arguments": {"answer": "6"}}]
    output = {"choices": [{"message": {"content": "Done.", "tool_calls": calls}}]}
    assert list(read_log(inspect_log(tmp_path, {"output": output}))[1]["rules"]) == [1]
