"""The ablation notebooks must find the effects that were planted in a simulated model."""

import json
import re

import numpy as np
import pandas as pd
import pytest
from fake_endpoint import FakeEndpoint
from PIL import Image
from rebus_support import run_notebooks, write_study

from helpers.models import retrieval
from helpers.report.chapter import read_parts
from helpers.workspace import Workspace

NOTEBOOKS = ["06", "07", "08", "09", "11", "12"]
CONDITIONS = ["base", "caption_only", "model_caption", "skill_guided", "wrong_skills", "in_context"]
CONDITIONS += ["refinement", "resampling", "prompt_tips", "rotate_1", "rotate_2", "rotate_3"]
N = 24


def puzzle(n):
    """Odd puzzles are hard. "decoy" mostly comes with "hard", and has no effect of its own."""
    options = ["pear", "plum", "fig"]
    options.insert(n // 2 % 4, f"gold{n}")
    skills = ["seeing"] + ["hard"] * (n % 2) + ["decoy"] * (n % 8 in (0, 1, 3, 5))
    return {
        "id": str(n),
        "question": f"Puzzle {n}",
        "options": options,
        "answer": "ABCD"[n // 2 % 4],
        "image": "blank.png",
        "caption": f"It shows gold{n}." if n < 6 else "It shows little.",
        "skills": skills,
    }


def simulated(request):
    messages = request.body["messages"]
    if "Describe" in request.text:
        return "A blank."
    if len(messages) == 3 and "Puzzle" in request.text:
        return messages[1]["content"]  # copies the example
    text = json.dumps(messages[0])
    n = int(re.search(r"Puzzle (\d+)", text)[1])
    right = re.search(r"([A-D])\. gold", text)[1]
    knows = n % 2 == 0 or "hard" in text or "Tips" in request.text or len(messages) == 5
    if "in words" in text:
        knows = "It shows gold" in text
    return f"Answer: {right if knows else 'B' if right == 'A' else 'A'}"


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    folder = tmp_path_factory.mktemp("planted")
    Image.new("RGB", (8, 8)).save(folder / "blank.png")
    encoders = [{"benchmark": "mine", "model": f"test/{name}"} for name in ("sharp", "blunt")]
    with FakeEndpoint(simulated) as server, pytest.MonkeyPatch.context() as patch:
        ranks = {"test/sharp": [(0, 0), (3, 0)] * (N // 2), "test/blunt": [(9, 0)] * N}
        patch.setattr(retrieval, "_measure", lambda spec, items: ranks[spec.model])
        items = [puzzle(n) for n in range(N)]
        study = write_study(folder, items, server, CONDITIONS, captioner="m", retrieval=encoders)
        return run_notebooks(study, "01", "02", "03", *NOTEBOOKS)


def table(out, name, *index):
    return pd.read_csv(out / "figures" / "tables" / f"{name}.csv", index_col=list(index) or None)


def entries(out, kind):
    parts = read_parts(Workspace(out))
    return {
        name[:2]: [entry for entry in part["entries"] if entry["kind"] == kind]
        for name, part in parts.items()
    }


def test_every_condition_is_in_a_table_with_its_true_difference(out):
    names = ["caption", "skills", "in_context", "refinement", "prompt"]
    tables = [table(out, name) for name in [*map("ablation_{}".format, names), "retrieval_pairs"]]
    found = {(r["condition"], r["baseline"]): r for r in pd.concat(tables).to_dict("records")}
    assert {condition for condition, _ in found} == {*CONDITIONS[1:], "retrieval"}
    for pair, delta in {
        ("caption_only", "base"): -0.25,
        ("model_caption", "base"): -0.5,
        ("skill_guided", "base"): 0.5,
        ("skill_guided", "wrong_skills"): 3 / 15,  # nine items have every skill, so no control
        ("wrong_skills", "base"): 0,
        ("refinement", "resampling"): 0.5,
        ("resampling", "base"): 0,
        ("rotate_2", "base"): 0,
        ("retrieval", "test/blunt"): 0.5,
    }.items():
        assert found[pair]["delta"] == pytest.approx(delta), pair
    assert found["refinement", "resampling"]["p_holm"] == pytest.approx(3 * 2 * 0.5**12)


def test_leaking_captions_explain_the_whole_caption_score(out):
    assert list(table(out, "caption_leaks")["with_answer"]) == [6, 0]
    split = table(out, "caption_with_and_without_leaks", "condition", "captions").sort_index()
    assert split.loc["caption_only", ["n", "accuracy"]].to_numpy().tolist() == [[24, 0.25], [18, 0]]


def test_the_regression_clears_a_skill_that_only_keeps_bad_company(out):
    skills = table(out, "skill_accuracy", "skill")
    assert skills["accuracy"].to_dict() == {"decoy": 0.25, "hard": 0, "seeing": 0.5}
    effects = table(out, "skill_regression", "skill")
    assert effects["alone"].to_dict() == {"decoy": -0.5, "hard": -1}
    assert effects["delta"].to_dict() == {"decoy": 0, "hard": -1}
    assert (effects["p_holm"] < 0.05).to_dict() == {"decoy": False, "hard": True}


def test_the_example_is_held_out_and_copying_is_seen(out):
    assert table(out, "in_context_examples").loc[0, ["scored", "held_out"]].tolist() == [N - 1, 1]
    assert table(out, "in_context_copying").loc[0, "with_example"] == 1


def test_the_curve_stands_beside_resampling_and_guessing(out):
    curve = table(out, "refinement_curve", "condition")
    assert list(curve.loc["refinement", "accuracy"]) == [0.5, 0.5, 1, 1, 1, 1]
    assert list(curve.loc["resampling", "accuracy"]) == [0.5] * 6
    assert list(curve.loc["refinement", "guessing"]) == [0.25, 0.5, 0.75, 1, 1, 1]
    assert list(curve.loc["refinement", "blind"]) == pytest.approx([1 / 2, 2 / 3, 5 / 6, 1, 1, 1])
    control = table(out, "refinement_against_guessing", "condition")
    assert control.loc["refinement", "delta"] == pytest.approx(1 / 2 - 2 / 3)
    repeated = table(out, "refinement_retries", "condition")["repeated"]
    assert repeated.to_dict() == {"refinement": 0.5, "resampling": 1}


def test_rotation_shows_a_bias_that_accuracy_hides(out):
    # Half the items are known. On the rest the model says A, or B when A is right.
    positions = table(out, "position_bias", "position")
    assert positions["share"].to_dict() == {"A": 0.5, "B": 0.25, "C": 0.125, "D": 0.125}
    assert positions["p_holm"].max() < 0.001
    row = table(out, "option_consistency").iloc[0]
    assert row[["consistent", "right_in_all", "chance"]].tolist() == [0.5, 0.5, 1 / 64]


def test_retrieval_metrics_come_from_the_ranks(out):
    sharp = table(out, "retrieval", "model").loc["test/sharp"]
    expected = [0.5, 1, 0.5, (1 + 1 / 4) / 2, (1 + 1 / np.log2(5)) / 2]
    assert sharp[retrieval.METRICS].tolist() == pytest.approx(expected)
    by_skill = table(out, "retrieval_by_skill", "model", "skill")
    assert by_skill.loc[("test/sharp", "hard"), "mrr"] == 0.25


def test_with_nothing_to_work_on_each_notebook_says_so(tmp_path):
    study = write_study(tmp_path, [{"id": "1", "question": "?", "answer": "x"}], None, ["base"])
    out = run_notebooks(study, "01", "02", "03", *NOTEBOOKS)
    for number in NOTEBOOKS:
        assert entries(out, "text")[number][-1]["text"].startswith("No "), number
        assert not entries(out, "figure")[number] + entries(out, "table")[number]
