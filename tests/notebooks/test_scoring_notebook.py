"""03_scoring, and what 04 and 05 make of its scorers, on a study that is built to mislead."""

import numpy as np
import pandas as pd
import pytest
import yaml
from people_support import run_study

ITEMS = 80


def write_study(folder):
    """ "terse" is always right, but leaves out the article of every other key."""
    rng, ids = np.random.default_rng(0), [f"q{at}" for at in range(ITEMS)]
    keys = [
        f"the {word} lantern" for word in map("".join, rng.choice(list("bdgkmprs"), (ITEMS, 8)))
    ]
    phrases = pd.DataFrame({"id": ids, "question": ids, "answer": keys})
    phrases.assign(task=np.repeat(["x", "y"], ITEMS // 2)).to_csv(
        folder / "phrases.csv", index=False
    )
    said = {
        "terse": [key[4 * (at % 2) :] for at, key in enumerate(keys)],
        "able": [key if at % 10 else "no idea" for at, key in enumerate(keys)],
        "people": [key if at < ITEMS // 2 else "no idea" for at, key in enumerate(keys)],
        "lucky": keys[:2],
    }
    replies = [
        (id_, m, text) for m, texts in said.items() for id_, text in zip(ids, texts, strict=False)
    ]
    pd.DataFrame(replies, columns=["id", "model", "response"]).to_csv(
        folder / "said.csv", index=False
    )
    (folder / "asked.csv").write_text(
        "id,person,response\n" + "".join(f"q{at},p,no\n" for at in range(4))
    )

    choices = pd.DataFrame(
        {"id": ids, "question": ids, "A": "yes", "B": "no", "answer": ["A", "B"] * 40}
    )
    choices.assign(human_accuracy=rng.random(ITEMS).round(2), human_n=50).to_csv(
        folder / "coins.csv", index=False
    )
    guesses = pd.DataFrame({"id": ids * 2, "model": np.repeat(["heads", "tails"], ITEMS)})
    guesses.assign(response=np.repeat(["A", "B"], ITEMS)).to_csv(
        folder / "guesses.csv", index=False
    )
    study = {
        "benchmarks": [{"name": name, "path": f"{name}.csv"} for name in ("phrases", "coins")],
        "responses": [
            {"benchmark": "phrases", "path": "said.csv"},
            {"benchmark": "coins", "path": "guesses.csv"},
        ],
        "humans": [{"benchmark": "phrases", "path": "asked.csv"}],
        "screening": [
            {"benchmark": "phrases", "screener": "terse"},
            {"benchmark": "coins", "screener": "heads"},
        ],
    }
    (folder / "study.yaml").write_text(yaml.safe_dump(study))
    return folder / "study.yaml"


@pytest.fixture(scope="module")
def outcome(tmp_path_factory):
    folder = tmp_path_factory.mktemp("misleading")
    return run_study(write_study(folder), folder / "out", ["03", "04", "05"])


def test_two_right_replies_are_not_the_best_and_test_no_subset(outcome):
    assert "On phrases, able scores 90.0%" in outcome.text
    assert "Not ranked, for too few of the 80 items: lucky (2)." in outcome.text
    for name in ("ranks", "screening", "hard_subset"):
        assert "lucky" not in set(outcome.table(name)["model"])


def test_a_lead_that_another_scorer_overturns_is_marked(outcome):
    table = outcome.table("ranks").query("benchmark == 'phrases'").set_index("model")
    assert table["best"].to_dict() == {"able": True, "terse": False, "people": False}
    assert "lenient" in table.loc["terse", "changes_under"]
    assert table.loc["people", "survives"]


def test_a_model_named_people_is_a_model_and_none_of_four_has_an_interval(outcome):
    table = outcome.table("accuracy").query("benchmark == 'phrases' and chosen").set_index("model")
    assert table.loc["people", ["accuracy", "origin"]].tolist() == [0.5, "imported"]
    theirs = outcome.table("scorers").query("model == 'people (human)' and scorer == 'rules'")
    assert (
        theirs["high"].item()
        == table.loc["people (human)", "high"]
        == pytest.approx(0.49, abs=0.01)
    )


def test_all_of_one_task_and_none_of_another_get_the_exact_p(outcome):
    row = outcome.table("group_differences").query("model == 'people'").iloc[0]
    assert (row["best"], row["spread"], row["differs"]) == ("x", 1, True)
    assert row["p"] == pytest.approx(1.86e-23, rel=0.01, abs=0)


def test_models_at_chance_test_no_claim(outcome):
    for name in ("human_claims", "screening_claims"):
        assert set(outcome.table(name).query("benchmark == 'coins'")["verdict"]) == {
            "cannot be tested"
        }


def test_items_that_only_the_scorer_makes_hard_are_flagged(outcome):
    flags = pd.read_csv(outcome.out / "build" / "hard_under_one_scorer.csv")
    flagged = flags.query("chosen_by == 'terse' and other_scorer == 'lenient'")["id"]
    assert set(flagged) == {f"q{at}" for at in range(1, ITEMS, 2)}
    assert "some scorers" in (outcome.out / "build/hard_subset/phrases_terse.jsonl").read_text()


def test_every_table_of_03_names_its_scorer(outcome):
    for name in ("accuracy", "statuses", "model_pairs", "planning", "accuracy_by_group_phrases"):
        assert outcome.table(name)["scorer"].notna().all()


def test_parameters_narrow_the_analysis_and_not_the_scoring(tmp_path):
    narrow = {
        "benchmarks": "phrases",
        "models": ["able", "terse"],
        "share": 0.1,
        "bins": [0, 0.5, 1],
    }
    outcome = run_study(write_study(tmp_path), tmp_path / "out", ["03", "04", "05"], **narrow)
    assert outcome.table("ranks")["model"].tolist() == ["able", "terse"]
    assert set(outcome.table("human_bins")["bin"]) == {"0–50"}
    assert pd.read_csv(outcome.out / "build" / "scores.csv")["model"].nunique() == 6
