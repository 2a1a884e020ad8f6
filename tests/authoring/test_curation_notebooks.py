"""The two notebooks that curate, run cell by cell in this process."""

import json

import pandas as pd
import pytest
import yaml
from fake_endpoint import FakeEndpoint

from helpers.authoring.curation import MODEL_LABELLED
from helpers.benchmarks.files.items_file import read_items
from helpers.errors import UserError
from helpers.study import BenchmarkSpec
from helpers.workspace import BUNDLED

ITEMS = """id,question,options,answer,format,type
cats,All cats purr. Tom is a cat. Does he purr?,yes|no,A,rules,deductive
copy,all cats purr.  Tom is a cat. Does he purr?,no|yes,B,rules,
typo,All cats purr. Tom is a cat. Dose he purr?,yes|no,A,rules,
wet,The street is wet. Why?,rain|sun,A,causes,
clash,Which is larger?,two|three,A,causes,
clash2,Which is larger?,two|three,B,causes,
broken,Pick one.,same|same,A,causes,
smoke,Smoke rises from the hill. Why?,fire|snow,A,causes,
series,What follows 2 4 6?,8|9,A,series,
"""


def run(notebook, **parameters):
    names = {}
    for cell in json.loads((BUNDLED / "notebooks" / f"{notebook}.ipynb").read_bytes())["cells"]:
        if cell["cell_type"] == "code":
            exec("".join(cell["source"]), names)
            if "parameters" in cell["metadata"].get("tags", []):
                names |= parameters
    return names


def read(path):
    return {item.id: item for item in read_items(BenchmarkSpec(name="x", path=path)).items}


def tagger(request):
    if "Why?" in request.text:
        return "Abductive."
    return "No idea." if "2 4 6" in request.text else "deductive"


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MPLBACKEND", "Agg")
    (tmp_path / "items.csv").write_text(ITEMS)
    labels = tmp_path / "results" / "study" / "data" / "labels"
    files = {
        "tags/mine/x.csv": "cats,deductive\nwet,abductive\ntypo,deductive\ngone,inductive",
        "tags/mine/y.csv": "cats,deductive\nwet,abductive\ntypo,deductive",
        "tags/mine/z.csv": "cats,inductive\nwet,inductive\nsmoke,inductive",
        "controls/mine/key.csv": "cats,deductive",
    }
    for name, rows in files.items():
        (labels / name).parent.mkdir(parents=True, exist_ok=True)
        (labels / name).write_text(f"id,reasoning_type\n{rows}\n")
    return tmp_path


@pytest.fixture
def server(folder):
    with FakeEndpoint(tagger) as server:
        study = {
            "benchmarks": [{"name": "mine", "path": "items.csv"}],
            "models": [{"name": "labels", "base_url": server.url}],
            "tagger": "labels",
        }
        (folder / "study.yaml").write_text(yaml.safe_dump(study))
        yield server


def test_curating_a_file_loses_no_item(folder, server):
    run("interactive/curate_items", items="mine", study="study.yaml", out="done", examples=1)
    test, dev, removed = (read(folder / "done" / f"{p}.jsonl") for p in ["test", "dev", "removed"])
    assert {id_: item.groups["removed_because"] for id_, item in removed.items()} == {
        "copy": "exact duplicate of cats",
        "clash": "copies with clashing keys",
        "clash2": "copies with clashing keys",
        "broken": "key repeated",
    }
    assert [item.groups["format"] for item in dev.values()] == ["causes"]
    types = {
        id_: (item.groups.get("reasoning_type"), item.groups.get(MODEL_LABELLED))
        for id_, item in (test | dev).items()
    }
    assert types == {
        "cats": ("deductive", None),
        "typo": ("deductive", None),
        "wet": ("abductive", None),
        "smoke": (None, "abductive"),
        "series": (None, None),
    }
    assert pd.read_csv(folder / "done" / "labellers.csv")["kept"].tolist() == [True, True, False]


def test_a_plain_file_needs_no_study_and_near_duplicates_go_when_asked(folder):
    run("interactive/curate_items", items="items.csv", drop="near", examples=0)
    assert set(read(folder / "results" / "curated" / "items" / "removed.jsonl")) == {"typo"}


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        ({"items": "itemz.csv"}, "neither a file"),
        ({"items": "items.csv", "drop": "eror"}, 'Did you mean "errors"'),
        ({"items": "items.csv", "tags": "none.csv"}, "does not exist"),
        ({"items": "test.jsonl", "out": "."}, "would be overwritten"),
        ({"items": "items.csv", "out": "items.csv"}, "cannot be written"),
    ],
)
def test_bad_parameters_are_explained(folder, parameters, message):
    (folder / "test.jsonl").write_text('{"id": 1, "question": "Why?", "answer": "so"}\n')
    with pytest.raises(UserError, match=message):
        run("interactive/curate_items", **parameters)


def test_the_data_notebook_reports_findings_and_hands_the_tags_on(folder, server):
    book = run("01_data", study="study.yaml")["book"]

    def table(name):
        return pd.read_csv(book.workspace.figures / "tables" / f"{name}.csv").iloc[0].to_dict()

    assert table("duplicates") == {
        "benchmark": "mine",
        "items": 9,
        "duplicates": 2,
        "with_clashing_keys": 2,
        "near_duplicates": 1,
    }
    assert table("item_validity")["check"] == "key repeated"
    assert [table("labeller_agreement")[key] for key in ("excluded", "kappa")] == [1, 1]
    assert [table("tagger")[key] for key in ("unparsed", "checked", "accuracy")] == [1, 3, 1]
    handed = {item.id: item.groups for item in book.build.load("benchmarks.pickle")["mine"].items}
    assert (handed["wet"]["reasoning_type"], handed["smoke"][MODEL_LABELLED]) == ("abductive",) * 2
