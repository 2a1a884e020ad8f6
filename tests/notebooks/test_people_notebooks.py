"""04_human_vs_model and 05_hard_subset, on simulated studies and on the public data."""

import re

import numpy as np
import pandas as pd
import pytest
import yaml
from people_support import run_study

from helpers.benchmarks.files.items_file import read_items
from helpers.errors import UserError
from helpers.study import BenchmarkSpec
from helpers.workspace import DATA

ODD_NAME = "a/b $x$ 模型_%"


def benchmark(folder, name, rates, verdicts, human_n=None):
    """Items keyed A. `verdicts` gives each model's trials on each item; a wrong reply is B."""
    stem = re.sub(r"\W", "", name)
    items = pd.DataFrame({"id": [f"q{at}" for at in range(len(rates))], "human_accuracy": rates})
    items = items.assign(question=items["id"], A="w", B="x", C="y", D="z", answer="A")
    items = items.assign(format=["even", "odd"] * (len(rates) // 2) + ["even"] * (len(rates) % 2))
    items.assign(human_n=human_n).to_csv(folder / f"{stem}.csv", index=False)
    replies = [
        (f"q{at}", model, repeat, "Answer: A" if right else "Answer: B")
        for model, rows in verdicts.items()
        for at, trials in enumerate(rows)
        for repeat, right in enumerate(np.atleast_1d(trials))
    ]
    columns = ["id", "model", "repeat", "response"]
    pd.DataFrame(replies, columns=columns).to_csv(folder / f"{stem}-replies.csv", index=False)
    responses = [{"benchmark": name, "path": f"{stem}-replies.csv"}] if replies else []
    return {"name": name, "path": f"{stem}.csv"}, responses


def run(folder, *parts, numbers=("04", "05"), **keys):
    study = {"benchmarks": [entry for entry, _ in parts]}
    study["responses"] = [entry for _, responses in parts for entry in responses]
    (folder / "study.yaml").write_text(yaml.safe_dump(study | keys))
    outcome = run_study(folder / "study.yaml", folder / "out", numbers)
    printed = [path.read_text() for path in (folder / "out").glob("figures/tables/*.tex")]
    assert not re.search(r"(?i)\b(nan|inf)\b", "\n".join([outcome.text, *printed]))
    return outcome


@pytest.fixture(scope="module")
def mixed(tmp_path_factory):
    folder, rng = tmp_path_factory.mktemp("mixed"), np.random.default_rng(0)
    human = np.linspace(0.02, 0.98, 240).round(3)

    def trials(chances, repeats=1):
        return rng.random((len(human), repeats)) < chances[:, None]

    alike = {
        "small": trials(human**1.5, 3),
        "middle": trials(0.1 + 0.85 * human),
        "large": trials(0.2 + 0.8 * human),
    }
    typed = {"plain": [63, 20, 85, None], "shares": [0.63, 0.2, 0.85, None]}
    typed["signed"] = ["63%", "20%", "85%", None]
    (folder / "people.csv").write_text(
        "id,person,response\n"
        + "".join(f"q{at},p{who},{'BBA'[who]}\n" for at in range(30) for who in range(3))
    )
    outcome = run(
        folder,
        benchmark(folder, "alike", human, alike, human_n=100),
        benchmark(folder, "dip", human, {ODD_NAME: trials(0.05 + 3.7 * (human - 0.5) ** 2)}),
        benchmark(folder, "flat", human[::12], {"ace": [1] * 20, "dud": [0] * 20}, human_n=50),
        benchmark(folder, "asked", [None] * 30, {"dud": [0] * 30}),
        benchmark(folder, ODD_NAME, [0.5] * 10, {}),
        *(benchmark(folder, name, rates, {"solo": [1, 0, 1, 1]}) for name, rates in typed.items()),
        humans=[{"benchmark": "asked", "path": "people.csv"}],
    )
    return outcome, alike


def test_rates_typed_in_three_ways_give_one_result_and_unrated_items_are_left_out(mixed):
    table = mixed[0].table("human_vs_model").query("model == 'solo'")
    assert table["n"].tolist() == [3, 3, 3]
    assert table["human_accuracy"].tolist() == pytest.approx([0.56] * 3)
    assert table["accuracy"].tolist() == pytest.approx([2 / 3] * 3)
    assert "plain: left out, with no human rate: one item" in mixed[0].text


def test_a_column_that_never_varies_gets_a_sentence_and_no_correlation(mixed):
    table = mixed[0].table("human_vs_model").query("benchmark == 'flat'")
    assert table["accuracy"].tolist() == [1, 0]
    assert table["spearman"].isna().all()
    assert "no correlation for ace and dud, because the model has the same score" in mixed[0].text
    assert "flat: dud mostly fails on every item" in mixed[0].text
    assert f"{ODD_NAME}: no model has answered" in mixed[0].text


def test_the_verdicts_follow_what_was_simulated(mixed):
    verdicts = mixed[0].table("human_claims").set_index(["claim", "benchmark"])["verdict"]
    turning = verdicts["The relation is non-monotonic"]
    assert turning[["dip", "alike", "plain"]].tolist() == [
        "holds",
        "is not shown",
        "cannot be tested",
    ]
    assert verdicts["Models' failures do not mirror people's", "alike"] == "does not hold"
    assert verdicts["Models beat people on what people find hardest", "dip"] == "holds"
    assert verdicts["Models surpass people", "flat"] == "holds"
    dip = mixed[0].table("human_shape").query("benchmark == 'dip'").iloc[0]
    assert dip["slope_below"] < 0 < dip["slope_above"]
    assert mixed[0].figures == ["human_vs_model", "human_likeness", "screening"]


def test_fisher_is_used_only_where_counts_are_known(mixed):
    tests = mixed[0].table("human_bins").groupby("benchmark")["test"].agg(set)
    assert (tests["alike"], tests["dip"]) == ({"Fisher"}, {"binomial"})


def test_peoples_own_answers_give_rates_and_shared_wrong_options(mixed):
    asked = mixed[0].table("human_vs_model").query("benchmark == 'asked'").iloc[0]
    assert asked["human_accuracy"] == pytest.approx(1 / 3)
    errors = mixed[0].table("human_shared_errors").iloc[0]
    assert errors[["n", "agreement", "chance"]].tolist() == pytest.approx([30, 1, 1 / 3])


def test_the_subset_is_what_the_screener_mostly_misses_and_reads_back_as_items(mixed):
    outcome, verdicts = mixed
    hard = np.flatnonzero(verdicts["small"].sum(axis=1) <= 1)
    path = outcome.out / "build" / "hard_subset" / "alike_small.jsonl"
    items = read_items(BenchmarkSpec(name="hard", path=path)).items
    assert [item.id for item in items] == [f"q{at}" for at in hard]
    assert items[0].groups == {"format": "even" if hard[0] % 2 == 0 else "odd"}

    rows = outcome.table("screening").query("benchmark == 'alike'").set_index(["method", "model"])
    assert ("screener", "small") not in rows.index
    assert rows.loc["screener", "large"]["accuracy_hard"] == pytest.approx(
        verdicts["large"][hard].mean()
    )
    sizes = rows.xs("large", level="model")["n_hard"]
    assert set(sizes[["screener", "random", "panel_same_size", "irt_same_size"]]) == {len(hard)}
    assert set(sizes[["panel", "irt"]]) == {60}
    even = outcome.table("hard_subset").query("benchmark == 'alike' and group == 'even'")
    assert set(even["n_hard"]) == {np.sum(hard % 2 == 0)}
    assert "dip has one model only" in outcome.text


def test_a_study_with_nothing_to_work_on_says_so(tmp_path):
    outcome = run(tmp_path, benchmark(tmp_path, "bare", [None] * 3, {}))
    assert "No item has a human rate" in outcome.text
    assert "there is no hard subset" in outcome.text
    assert not outcome.figures


@pytest.mark.parametrize(("items", "right"), [(1, 1), (12, 0)])
def test_one_model_that_is_always_right_or_always_wrong(tmp_path, items, right):
    part = benchmark(tmp_path, "mine", [float(right)] * items, {"m": [right] * items}, human_n=5)
    outcome = run(tmp_path, part)
    assert outcome.table("human_vs_model")["accuracy"].tolist() == [right]
    assert outcome.table("hard_subsets")["n_hard"].tolist() == [0 if right else items]
    assert "claims about screening cannot be tested" in outcome.text


def test_a_misspelt_screener_is_an_error_that_offers_the_nearest(tmp_path):
    part = benchmark(tmp_path, "mine", [None] * 2, {"small": [1, 0]})
    with pytest.raises(UserError, match=r'"smal" has no replies on mine\. Did you mean "small"'):
        run(tmp_path, part, numbers=["05"], screening=[{"benchmark": "mine", "screener": "smal"}])


@pytest.fixture(scope="module")
def public(tmp_path_factory):
    return run_study(DATA / "studies" / "humans.yaml", tmp_path_factory.mktemp("public"))


@pytest.mark.mirror
def test_people_and_models_on_the_public_data(public):
    table = public.table("human_vs_model").set_index(["benchmark", "model"])
    syllogisms = table.loc["ragni-syllogisms"]
    assert set(syllogisms["human_accuracy"].round(3)) == {0.414}
    published = syllogisms.query("source == 'published'")["spearman"].round(2)
    assert len(published) == 12
    assert published[["llama-3-70b-chat", "llama-3-8b-chat", "pythia-160m"]].tolist() == [
        0.68,
        0.47,
        0.15,
    ]
    for name in ("alphanli", "snli", "mnli"):
        local = table.loc[f"chaosnli-{name}"]
        assert local["n"].to_dict() == {"flan-t5-base": 100, "flan-t5-small": 100}


@pytest.mark.mirror
def test_screening_on_the_public_data(public):
    r1 = public.table("screening").query("model == 'deepseek-r1'").set_index(["scorer", "method"])
    paper = r1.loc["published", "screener"]
    assert (paper["n_all"], paper["n_hard"], round(paper["accuracy_hard"], 3)) == (450, 290, 0.687)
    for scorer in ("published", "rules"):
        assert r1.loc[(scorer, "panel"), "n_hard"] == 112
        assert r1.loc[(scorer, "panel"), "accuracy_hard"] < 0.5
    # Its key has the relation the wrong way round.
    flagged = pd.read_csv(public.out / "build" / "possible_key_errors.csv")
    assert "family_relationships-03" in set(flagged["id"])
