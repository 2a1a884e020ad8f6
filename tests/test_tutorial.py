"""docs/tutorial.md, followed to the letter, and its data through the Python interface."""

import re
import shlex
import subprocess
import sys

import pandas as pd
import pytest

import reasonbook as rb
from helpers.workspace import BUNDLED

TUTORIAL = (BUNDLED / "docs/tutorial.md").read_text(encoding="utf-8")
COUNTS = {("large", "Arithmetic"): 2, ("large", "Geometry"): 2, ("large", "all"): 4}
COUNTS |= {("small", "Arithmetic"): 1, ("small", "Geometry"): 1, ("small", "all"): 2}


@pytest.fixture
def folder(tmp_path, monkeypatch):
    for name, content in re.findall(r"(?ms)^`(\S+)`\n\n```\w+\n(.*?)^```", TUTORIAL):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(content)
    monkeypatch.chdir(tmp_path)
    return tmp_path


def counts(table):
    models = table[table["model"].isin(["large", "small"])]
    return models.set_index(["model", "column"])["correct"].to_dict()


@pytest.mark.program("pdflatex")
@pytest.mark.program("pdftotext")
def test_the_tutorial_ends_in_a_compiled_table(folder):
    _, *arguments = shlex.split(re.search(r"```sh\n(.*)\n", TUTORIAL)[1])
    done = subprocess.run(
        [sys.executable, "-m", "helpers", *arguments], capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    assert "items.csv" in done.stdout and "build/paper.pdf" in done.stdout
    assert counts(pd.read_csv("figures/paper/main.csv")) == COUNTS
    (effect,) = pd.read_csv("figures/tables/ablations.csv").itertuples()
    assert (effect.accuracy, effect.gained, effect.p) == (1, 2, 0.5)

    subprocess.run(["pdflatex", "-halt-on-error", "paper.tex"], check=True, capture_output=True)
    text = subprocess.run(["pdftotext", "paper.pdf", "-"], capture_output=True, text=True).stdout
    assert "scores 66.7" in text and "Small model" in text and "33.3" in text


def test_the_same_numbers_come_from_frames_with_no_study(folder):
    scores = rb.score(pd.read_csv("items.csv"), "runs/{model}/{condition}.csv")
    direct = scores[scores["condition"] == "direct"]
    assert list(rb.accuracy(direct, ["model", "subject"])["correct"]) == [2, 2, 1, 1]
    assert counts(table := rb.results_table(direct, "subject")) == COUNTS
    assert "66.7" in rb.to_latex(table, names={"large": "Large"})
    effects = rb.compare(scores, baseline="direct")
    assert effects[["model", "gained", "lost", "p"]].to_numpy().tolist() == [["large", 2, 0, 0.5]]
    assert rb.to_figure(effects).axes
    with pytest.raises(rb.UserError, match='Did you mean "direct"'):
        rb.compare(scores, baseline="directly")
    assert {path.name for path in folder.iterdir()} == {
        "items.csv",
        "runs",
        "study.yaml",
        "paper.tex",
    }
