import itertools
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from fake_endpoint import FakeEndpoint, failure
from hypothesis import given
from hypothesis import strategies as st
from rebus_support import ask, write_study

from helpers.authoring.generators.rebus import generate
from helpers.conditions import Setting, baseline_of, define_conditions, find_condition
from helpers.conditions.leaks import contains_answer
from helpers.conditions.templates import Templates
from helpers.records import LETTERS, Benchmark, Item, media_in
from helpers.stats.attempts import guessing, solved_by_attempt, with_guessing
from helpers.stats.design import separable
from helpers.study import Study, load_study
from helpers.workspace import DATA

RIDDLE = [{"id": "1", "question": "What has keys and no locks?", "answer": "piano"}]


def shown(name, benchmark, ask_role=None):
    """The items that a condition asks, each with its messages."""
    condition, setting = find_condition(name), Setting(benchmark, Templates(), ask_role)
    items = condition.prepare(benchmark.items, setting) if condition.prepare else benchmark.items
    return [(item, condition.build(item, setting)) for item in items]


def words(messages):
    return "\n".join(p for message in messages for p in message.parts if isinstance(p, str))


def attempt(request):
    return sum(message["role"] == "assistant" for message in request.body["messages"])


def test_refinement_resumes_in_the_middle_of_a_conversation(tmp_path):
    def answer(request):
        return ["Answer: map", "Answer: door", "Answer: code", "Answer: piano"][attempt(request)]

    with FakeEndpoint(lambda r: failure(500) if attempt(r) == 2 else answer(r)) as server:
        study = write_study(tmp_path, RIDDLE, server, ["refinement"])
        assert [bool(reply.error) for reply in ask(study)] == [False, False, True]
        server.requests.clear()
        server.respond = answer
        replies = ask(study)
    assert [attempt(request) for request in server.requests] == [2, 3]  # and none once right
    assert [reply.turn for reply in replies] == [0, 1, 2, 3]
    said = [m["content"] for m in server.requests[-1].body["messages"] if m["role"] == "assistant"]
    assert said == ["Answer: map", "Answer: door", "Answer: code"]


def test_refinement_starts_from_the_base_reply_and_stops_after_five_retries(tmp_path):
    with FakeEndpoint(lambda request: "Answer: map") as server:
        ask(write_study(tmp_path, RIDDLE, server, ["base", "refinement"]))
    assert [attempt(request) for request in server.requests] == [0, 1, 2, 3, 4, 5]


def test_resampling_asks_afresh_at_a_temperature(tmp_path):
    with FakeEndpoint(lambda request: "Answer: map") as server:
        ask(write_study(tmp_path, RIDDLE, server, ["resampling"]))
    sent = [(len(r.body["messages"]), r.body["temperature"]) for r in server.requests]
    assert sent == [(1, 1.0)] * 6


@given(k=st.integers(1, 8), pool=st.integers(0, 9), problems=st.lists(st.integers(0, 12)))
def test_an_example_is_never_scored(k, pool, problems):
    def item(id_, number):
        return Item(id_, f"key{number}", "phrase", question=f"Riddle <{number}>")

    items = [item(str(at), number) for at, number in enumerate(problems)]
    benchmark = Benchmark("b", items, examples=[item(f"e{n}", n) for n in range(pool)])
    asked = shown("in_context" if k == 1 else f"in_context_{k}", benchmark)
    examples = {*range(pool), *problems[: k - pool]} if pool < k else set(range(k))
    assert [i.id for i, _ in asked] == [str(a) for a, n in enumerate(problems) if n not in examples]
    for scored, messages in asked:
        assert len(messages) == 2 * k + 1
        assert words(messages).count(scored.question) == 1


def test_a_disguised_copy_of_an_example_is_not_scored():
    example = Item("e", "A", "choice", question="Which is a fish?", options=("cod", "cat"))
    items = [
        replace(example, id="respaced", question="which is  a FISH?"),
        replace(example, id="reordered", options=("cat", "cod"), answer="B"),
        replace(example, id="other distractor", options=("cod", "dog")),
        replace(example, id="another problem", options=("eel", "dog")),
    ]
    asked = shown("in_context", Benchmark("b", items, examples=[example]))
    assert [item.id for item, _ in asked] == ["another problem"]


def test_an_example_comes_with_image_answer_and_reasoning():
    benchmark = generate(size=1)
    ((item, messages),) = shown("in_context", benchmark)
    example = benchmark.examples[0]
    assert media_in(messages) == [example.image, item.image]
    assert example.answer in words(messages[1:2]) and example.reasoning in words(messages[1:2])


def test_a_caption_takes_the_place_of_the_image():
    benchmark = generate(size=2)
    for item, messages in shown("caption_only", benchmark):
        assert not media_in(messages) and item.caption in words(messages)
    # The second caption could not be had: that item must not fall back on the supplied one.
    ((item, messages),) = shown("model_caption", benchmark, lambda *_: ["Seen by a model.", None])
    assert "Seen by a model." in words(messages)
    assert not media_in(messages) and benchmark.items[0].caption not in words(messages)


def test_the_control_names_as_many_skills_and_none_of_the_right_ones():
    benchmark = generate()
    control = shown("wrong_skills", benchmark)
    for real, (swapped, _) in zip(benchmark.items, control, strict=True):
        assert len(swapped.skills) == len(real.skills)
        assert not set(swapped.skills) & set(real.skills)
    assert shown("wrong_skills", generate(size=2)) == control[:2]  # replies outlive a `limit`


@given(count=st.integers(2, 10), keys=st.sets(st.integers(0, 9), min_size=1, max_size=3))
def test_a_full_rotation_puts_every_option_in_every_place_and_the_key_follows(count, keys):
    answer = "/".join(sorted({LETTERS[key % count] for key in keys}))
    item = Item("1", answer, "choice", "?", options=tuple(f"option {n}" for n in range(count)))
    turned = [i for k in range(1, 10) for i, _ in shown(f"rotate_{k}", Benchmark("b", [item]))]
    for place in zip(*(version.options for version in [item, *turned]), strict=True):
        assert sorted(place) == sorted(item.options)
    right = {item.option(letter) for letter in answer.split("/")}
    assert all(set(map(version.option, version.answer.split("/"))) == right for version in turned)


@pytest.mark.parametrize(
    ("caption", "answer", "kind", "leaks"),
    [
        ('It suggests "safe" and "sound".', "Safe and sound", "phrase", True),
        ("A four wheel drive.", "Four-wheel drive", "phrase", True),
        ("It says don’t mind", "Never mind/Don't mind", "phrase", True),
        ("A heart.", "Art", "phrase", False),
        ("MIND above MATTER", "Mind over matter", "phrase", False),
        ("图中是画蛇添足的故事", "画蛇添足", "phrase", True),
        ("The side is 3cm.", "3", "math", True),
        ("The sides are 13, 3.5 and -3.", "3", "math", False),
        ("There is 1 circle.", "1/2", "math", False),
        ("A circle and a square.", "A", "math", False),
        ("The longest is A here.", "A", "math", True),
        ("Anything at all", "?", "phrase", False),
    ],
)
def test_a_caption_leaks_only_a_whole_answer(caption, answer, kind, leaks):
    assert contains_answer(caption, Item("1", answer, kind)) is leaks


def test_with_options_a_leak_is_the_right_option_and_not_its_letter():
    item = Item("1", "B", "choice", options=("cat", "cod"))
    assert contains_answer("A cod.", item) and not contains_answer("The cat marked B.", item)


def test_an_error_ends_what_is_known_of_a_conversation():
    statuses = {"late": ["wrong", "correct"], "broken": ["wrong", "error"], "never": ["wrong"] * 3}
    turns = pd.DataFrame(
        {"id": id_, "turn": turn, "status": status, "correct": int(status == "correct")}
        for id_, conversation in statuses.items()
        for turn, status in enumerate(conversation)
    ).assign(benchmark="b", model="m", condition="refinement", repeat=0)
    solved = solved_by_attempt(turns, 3).pivot(index="id", columns="attempt", values="correct")
    np.testing.assert_equal(solved.to_numpy(), [[0, np.nan, np.nan], [0, 1, 1], [0, 0, 0]])


@given(options=st.integers(2, 6), right=st.integers(1, 2), attempts=st.integers(1, 7))
def test_guessing_without_repeats_equals_a_count_over_all_orders(options, right, attempts):
    hits = [min(order[:attempts]) < right for order in itertools.permutations(range(options))]
    assert guessing(options, right, attempts) == pytest.approx(np.mean(hits))


def test_a_regression_gets_only_the_skills_that_it_can_tell_apart():
    n = np.arange(60)
    columns = {"always": n >= 0, "most": n < 40, "the rest": n >= 40, "odd": n % 2, "rare": n < 4}
    assert separable(pd.DataFrame(columns).astype(int)) == ["most", "odd"]


def test_the_patient_refinement_opens_with_its_own_prompt_and_pays_for_it_once(tmp_path):
    conditions = ["base", "prompt_patient", "refinement_patient"]
    with FakeEndpoint(lambda request: '{"answer": "map"}') as server:
        ask(write_study(tmp_path, RIDDLE, server, conditions))
    patient = [r for r in server.requests if "no hurry" in str(r.body["messages"][0])]
    assert sorted(map(attempt, patient)) == [0, 1, 2, 3, 4, 5]
    assert len(server.requests) == 7 and "reasoning" not in str(patient[0].body["messages"][0])


def test_the_papers_studies_ask_as_the_papers_do():
    rebus, maths = (load_study(DATA / "studies" / f"paper-{n}.yaml") for n in ("rebus", "mathall"))
    asked = {condition for run in rebus.all_runs() for condition in run.conditions}
    assert "refinement_patient" in asked and "refinement" not in asked
    ablated = [
        name for run in maths.all_runs() if "no_audio" in run.conditions for name in run.models
    ]
    assert {maths.model(name).answer_format for name in ablated} == {"cot"}


def test_rotation_moves_a_key_of_several_options():
    item = Item("1", "A+D", "choice", options=tuple("wxyz"))
    ((moved, _),) = shown("rotate_1", Benchmark("mine", [item]))
    assert (moved.answer, moved.options) == ("A+B", tuple("zwxy"))


@given(options=st.integers(2, 6), keys=st.integers(1, 2), was_read=st.booleans())
def test_the_blind_control_is_the_mean_over_every_order_of_guessing(options, keys, was_read):
    keys = min(keys, options - 1)
    first = {"benchmark": "b", "model": "m", "condition": "c", "id": "1", "repeat": 0, "turn": 0}
    first |= {"correct": 0, "status": "wrong" if was_read else "unparsed", "chance": keys / options}
    turns = pd.DataFrame([first | {"answer": "/".join(LETTERS[:keys])}])
    orders = list(itertools.permutations(range(options - was_read)))
    expected = [np.mean([min(o[:n], default=keys) < keys for o in orders]) for n in range(4)]
    blind = with_guessing(solved_by_attempt(turns, 4), turns)["blind"]
    assert blind.tolist() == pytest.approx(expected)


def test_an_entry_that_only_moves_a_shipped_condition_keeps_its_baseline():
    entries = [{"name": name, "ablation": "prompt"} for name in ("refinement_patient", "cot")]
    study = Study.model_validate({"baseline": "zero", "conditions": entries})
    define_conditions(study)
    baselines = [baseline_of(entry["name"], study) for entry in entries]
    define_conditions(Study())
    assert baselines == ["prompt_patient", "zero"]
