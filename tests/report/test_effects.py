"""One estimate and one corrected p-value an effect, from a user's own files."""

import json

import pandas as pd
import pytest
import yaml
from rebus_support import run_notebooks

from helpers.book import open_book
from helpers.errors import UserError
from helpers.report.chapter import read_parts
from helpers.report.contrasts import all_effects
from helpers.workspace import Workspace

N = 40
RIGHT = {  # how many of the first items each run gets right
    ("able", "zero_shot"): 20,
    ("able", "one_shot"): 32,
    ("able", "polite"): 28,
    ("able", "very_polite"): 28,
    ("other", "zero_shot"): 24,
    ("other", "polite"): 24,
}


def replies():
    for n in range(N):
        key, wrong = "ABCD"[n % 4], "BCDA"[n % 4]
        for (model, condition), count in RIGHT.items():
            published = n < (20 if condition == "one_shot" else count)  # they saw no gain
            said = {"response": key if n < count else wrong, "correct": published}
            yield {"id": n, "model": model, "condition": condition, **said}
        for condition in ("zero_shot", "polite"):
            yield {"id": n, "model": "guesser", "condition": condition, "response": "A"}
        for turn, response in enumerate([key if n < 24 else wrong, key if n < 12 else wrong]):
            run = {"model": "other", "condition": "doubted", "turn": turn}  # right or wrong
            yield {"id": n, **run, "response": response}
        for turn, response in enumerate([key] if n < 24 else [wrong, key]):
            yield {
                "id": n,
                "model": "other",
                "condition": "told",
                "turn": turn,
                "response": response,
            }
        for repeat in range(4):  # half the items are always right, and half one time in four
            response = key if n < N / 2 or not repeat else wrong
            run = {"model": "sampled", "condition": "zero_shot", "repeat": repeat}
            yield {"id": n, **run, "response": response}


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    folder = tmp_path_factory.mktemp("effects")
    items = [
        {"id": n, "question": f"Q{n}", "options": list("wxyz"), "answer": "ABCD"[n % 4]}
        for n in range(N)
    ]
    for name, rows in [("items", items), ("replies", replies())]:
        (folder / f"{name}.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    content = {
        "benchmarks": [{"name": "mine", "path": "items.jsonl"}],
        "responses": [{"benchmark": "mine", "path": "replies.jsonl"}],
        "baseline": "zero_shot",
        "conditions": [
            {"name": "one_shot", "ablation": "in_context"},
            {"name": "very_polite", "baseline": "polite"},
        ],
    }
    (folder / "study.yaml").write_text(yaml.safe_dump(content))
    run_notebooks(folder / "study.yaml", "01", "02", "03", "06", "07", "08", "09", "10", "11")
    return folder / "study.yaml"


def effects(study, *ablations, **only):
    book = open_book(str(study), str(study.parent / "out"), **only)
    return all_effects(book, *ablations).set_index(["model", "condition"])


def table(study, name):
    return pd.read_csv(study.parent / "out" / "figures" / "tables" / f"{name}.csv")


def test_each_condition_meets_its_own_baseline_in_its_own_ablation(study):
    assert effects(study)[["baseline", "ablation", "delta"]].T.to_dict("list") == {
        ("able", "one_shot"): ["zero_shot", "in_context", 0.3],
        ("able", "polite"): ["zero_shot", "prompt", 0.2],
        ("able", "very_polite"): ["polite", "prompt", 0],
        ("other", "polite"): ["zero_shot", "prompt", 0],
        ("other", "doubted"): ["zero_shot", "refinement", -0.3],
        ("other", "told"): ["zero_shot", "refinement", 0.4],
        ("guesser", "polite"): ["zero_shot", "prompt", 0],
    }


def test_an_effect_has_one_corrected_p_however_it_is_asked_for(study):
    expected = 4 * 2 * 0.5**8  # eight gains and no loss, in a family of four
    written = table(study, "ablation_prompt").set_index(["model", "condition"])
    for found in effects(study), effects(study, "prompt"), effects(study, models="able"), written:
        assert found.loc[("able", "polite"), "p_holm"] == pytest.approx(expected)
    assert set(effects(study, models="able").index.get_level_values("model")) == {"able"}


def test_an_effect_that_another_scorer_does_not_see_is_marked(study):
    marked = effects(study).query("not survives")["changes_under"]
    assert marked.to_dict() == {("able", "one_shot"): "published"}
    assert table(study, "ablation_in_context_by_scorer")["delta"].tolist() == [0]


def test_a_model_at_chance_is_shown_and_not_judged(study):
    assert list(effects(study).query("not testable").index) == [("guesser", "polite")]
    entries = read_parts(Workspace(study.parent / "out"))["11_ablation_prompt"]["entries"]
    said = " ".join(entry.get("text", "") for entry in entries)
    assert "accuracy changes in one of three comparisons" in said
    assert "too incomplete: one of four comparisons" in said


def test_only_retries_that_follow_wrong_answers_alone_are_called_oracle(study):
    assert list(effects(study).query("oracle").index) == [("other", "told")]


def test_pass_at_k_comes_with_its_paired_gain(study):
    passes = table(study, "pass_at_k")
    assert passes["pass_at_k"].tolist() == [0.625, 0.75, 0.875, 1]
    assert passes["gain"].tolist() == [0, 0.125, 0.25, 0.375]
    assert passes["low"].iloc[-1] < 1 and passes["gain_low"].iloc[-1] > 0


def test_an_unknown_ablation_is_refused(study):
    with pytest.raises(UserError, match='no ablation "captions"'):
        effects(study, "captions")
