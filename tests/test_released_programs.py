"""Small programs written against release 0.1.0."""

import json
import subprocess
import sys
from importlib import import_module
from pathlib import Path
from unittest import mock

import nbformat
import pytest
from helpers.files.logs import log_items, log_responses
from helpers.pipeline.execute import execute
from helpers.pipeline.paper import make_paper
from helpers.pipeline.stamps import Stamp
from helpers.scoring.commitments import Commitment, commitments
from helpers.scoring.enclosed import enclosed_answers
from helpers.scoring.options import Options

from helpers.scoring.choice import ChoiceReader
from helpers.scoring.extraction import extract
from helpers.scoring.phrase import PhraseReader
from helpers.scoring.reading import HEDGE, Piece, sentences
from helpers.scoring.value import ValueReader
from helpers.scoring.wording import pattern
from helpers.workspace import Workspace

CITIES = ("Rome", "Oslo", "Lima")
CHOICE, VALUE, PHRASE = ChoiceReader(CITIES, numbered=False), ValueReader(), PhraseReader()


def printed(program, folder):
    command = [sys.executable, "-c", program]
    return subprocess.run(command, cwd=folder, check=True, capture_output=True, text=True).stdout


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Answer: B\n", [("B", 8, 9, "label", True, False, False, False)]),
        ("The final answer is C.", [("C.", 20, 22, "prose", False, False, False, True)]),
        (
            "If wet, the answer is A",
            [("A", 22, 23, "prose", False, False, True, False)],
        ),
        ("Well, B is correct.", [(" B", 5, 7, "suffix", True, False, False, False)]),
        (r"\boxed{1} or \boxed{1}", [("1", 0, 22, "box", True, False, False, False)]),
        ("Some say the answer is A.", []),
    ],
)
def test_commitments(text, expected):
    assert list(commitments(text)) == expected


@pytest.mark.parametrize(
    ("reader", "text", "expected"),
    [
        (CHOICE, "Answer: A\nWait, it is Oslo.", ["B", "A"]),
        (CHOICE, "Answer: A and C", [HEDGE]),
        (CHOICE, "Answer:\n(A) Rome\n(B) Oslo", [HEDGE]),
        (CHOICE, "So Lima is the answer.", ["C"]),
        (VALUE, r"The answer is 12. That is \boxed{\frac{24}{2}}", [r"\frac{24}{2}", "12"]),
        (VALUE, "Answer: 3 or 4", [HEDGE]),
        (PHRASE, r'{"answer": "top hat"} \boxed{\text{cap}}', ["cap", "top hat"]),
    ],
)
def test_reading_each_commitment(reader, text, expected):
    assert [reader.committed(made, text) for made in commitments(text)] == expected


def test_reading_without_a_commitment():
    assert CHOICE.committed(Commitment("Lima", 0, 4, sort="tag", emphatic=True), "Lima") == "C"
    assert CHOICE.unmarked("Let me see.\n(B) Oslo") == ("B", (12, 20), False)
    assert CHOICE.unmarked("A and C") is None
    assert VALUE.unmarked(text="We add them.\nSo there are 12.") == ("12", (13, 29), False)
    assert PHRASE.unmarked("top hat") == ("top hat", (0, 7), False)
    assert (PhraseReader.takes_any_words, CHOICE.takes_any_words) == (True, False)
    answer, span, verbatim = extract("<answer>2</answer>", ChoiceReader(CITIES, numbered=True))
    assert (answer, span, verbatim) == ("B", (0, 18), True)


def test_options():
    options = Options(CITIES)
    assert (options.are_values, Options(("0.5", "2")).by_value("1/2")) == (False, "A")
    assert (options.whole("(b) Oslo"), options.whole("A, C")) == ("B", None)
    assert (options.read("Lima, since"), options.opens_with_label("A. No")) == ("C", "A")
    assert options.lists_options("A) Rome\nB) Oslo") and not options.lists_options("A) Rome\nYes")
    named = ["(C), by far", '"Oslo", by far', "Rome.", "Rome in spring", "(A) or (B)"]
    assert list(map(options.named_first, named)) == ["C", "B", "A", None, HEDGE]


def test_the_parts_of_a_text():
    assert enclosed_answers(r"So \boxed{7}.") == [(3, 12, "7", "box", True)]
    assert next(sentences(Piece("One. Two.", (5, 14)))) == ("One.", (5, 9))
    assert pattern(text="yes").match("YES")


def test_a_harness_log():
    log = Path(__file__).parent / "benchmarks/logs/inspect/open.json"
    assert [row.values["id"] for row in log_items(path=log)] == ["007", "008", "009", "010"]
    assert next(log_responses(path=log)).values["id"] == "007"
    assert log_items(Path(__file__)) is None


def test_a_program_that_runs_notebooks_by_their_stamps(tmp_path):
    study, workspace = tmp_path / "study.yaml", Workspace(tmp_path)
    study.write_text("benchmarks: [builtin-logic]\ninputs: [input.txt]\n")
    (source := tmp_path / "input.txt").write_text("one")
    cells = [
        nbformat.v4.new_code_cell("study = out = None", metadata={"tags": ["parameters"]}),
        nbformat.v4.new_code_cell("import shutil; shutil.copy('input.txt', 'build/data.txt')"),
    ]
    (notebook := tmp_path / "notebooks" / "01_data.ipynb").parent.mkdir()
    nbformat.write(nbformat.v4.new_notebook(cells=cells), notebook)

    stamp = Stamp(workspace, notebook, study=study)
    assert not stamp.holds()
    make_paper(study, workspace)
    assert stamp.holds()
    source.write_text("another")
    assert not stamp.holds()
    stamp.clear()
    assert (tmp_path / "build/data.txt").read_text() == "one"
    execute(notebook, study, workspace, trace=stamp.trace)
    stamp.write()
    assert stamp.holds() and (tmp_path / "build/data.txt").read_text() == "another"
    (tmp_path / "build/data.txt").unlink()
    assert not stamp.holds()


WATCHING = """
import sys
from pathlib import Path
from helpers.pipeline.stamps import Stamp
from helpers.pipeline.tracing import watcher
from helpers.workspace import Workspace
here = Path.cwd()
stamp = Stamp(Workspace(here), here / "mine.ipynb", here / "study.yaml")
stamp.clear()
hook, trace = watcher(stamp.trace, here), stamp.trace.open()
sys.addaudithook(hook)
Path("input.txt").read_text()
list(Path("runs").glob("*.csv"))
print(*trace.readlines()[:2], sep="", end="")
stamp.write()
print(stamp.holds())
Path("input.txt").write_text("another")
print(stamp.holds())
"""


def test_a_watcher_notes_what_is_read(tmp_path):
    (tmp_path / "study.yaml").write_text("benchmarks: [builtin-logic]\ninputs: []")
    (tmp_path / "input.txt").write_text("one")
    said = printed(WATCHING, tmp_path).splitlines()
    assert list(map(json.loads, said[:2])) == [
        ["file", str(tmp_path / "input.txt")],
        ["glob", str(tmp_path / "runs"), "*.csv"],
    ]
    assert said[2:] == ["True", "False"]


@pytest.mark.local_model
def test_packing_layers_says_that_it_does_nothing():
    from helpers.models.local.cpu_tuning import pack_linear_layers

    with pytest.deprecated_call(match="does nothing"):
        pack_linear_layers(model=None)


def test_a_patch_of_a_retired_name_leaves_its_successor_alone():
    successor = import_module("helpers.cli.pipeline.stamps").Stamp
    with mock.patch("helpers.pipeline.stamps.Stamp") as patched:
        assert import_module("helpers.pipeline.stamps").Stamp is patched
    assert import_module("helpers.pipeline.stamps").Stamp is Stamp
    assert import_module("helpers.cli.pipeline.stamps").Stamp is successor


def test_the_adapters_load_only_when_asked_for(tmp_path):
    program = """
import sys, helpers.scoring, helpers.cli.pipeline.build_paper
print("helpers._retired" in sys.modules)
from helpers.scoring.enclosed import *
from helpers.scoring.reading import *
print(Enclosed.__module__, sentences.__module__, Found.__name__)
"""
    assert printed(program, tmp_path) == "False\nhelpers._retired helpers._retired Found\n"
