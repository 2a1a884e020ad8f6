import pytest

from helpers.cli import main
from helpers.study import load_study
from helpers.workspace import DATA, find_study, find_workspace


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("benchmark: [rebus]", 'unknown key "benchmark". Did you mean "benchmarks"?'),
        (
            "benchmarks: [{name: x, pth: a.csv}]",
            'unknown key "pth" in benchmarks entry 1. Did you mean "path"?',
        ),
        ("benchmarks: [{name: x, path: a.csv}]", "a.csv does not exist"),
        ("benchmarks: [rebus]\nmodels: [smolvlm-500]", 'Did you mean "smolvlm-500m"?'),
        ("benchmarks: [rebus]\nrepeats: 0", '"repeats": Input should be greater than 0'),
        ("benchmarks: [rebus]\njudge: nobody", '"nobody" is not among the study\'s models'),
        (
            "benchmarks: [rebus]\nbenchmarks: [mathv]",
            'line 2: not valid YAML: "benchmarks" is given twice',
        ),
        ("benchmarks: [rebus", "not valid YAML"),
        ("benchmarks: [rebus, rebus]", 'named "rebus"'),
        ("include: [study.yaml]", "includes itself"),
        ("benchmarks: [rebuss]", 'Did you mean "rebus"?'),
        (
            "benchmarks: [builtin-logic]\nmodels: [flan-t5-small]\nconditions: [caption]",
            "caption_only",
        ),
        ("", "a study is a list of keys"),
    ],
)
def test_a_faulty_study_gets_one_message(text, message, tmp_path, capsys):
    (tmp_path / "study.yaml").write_text(text)
    assert main(["ask", str(tmp_path / "study.yaml"), "--out", str(tmp_path), "--dry-run"]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert message in line


def test_a_misspelt_study_name_gets_the_nearest(capsys):
    assert main(["paper", "quik"]) == 1
    assert 'Did you mean "quick"?' in capsys.readouterr().err


@pytest.mark.parametrize(
    "path", sorted((DATA / "studies").glob("*.yaml")), ids=lambda path: path.stem
)
def test_every_shipped_study_loads(path):
    study = load_study(path)
    assert study.benchmarks or study.tables


def test_included_studies_keep_their_own_runs(tmp_path):
    (tmp_path / "a.yaml").write_text("benchmarks: [lsat-ar]\nmodels: [flan-t5-base]\nrepeats: 3")
    (tmp_path / "b.yaml").write_text(
        "include: [a.yaml]\nbenchmarks: [rebus]\nmodels: [smolvlm-500m]"
    )
    runs = load_study(tmp_path / "b.yaml").all_runs()
    assert [(run.benchmarks, run.models, run.repeats) for run in runs] == [
        (["rebus"], ["smolvlm-500m"], 1),
        (["lsat-ar"], ["flan-t5-base"], 3),
    ]


def test_only_the_default_study_builds_in_place(tmp_path):
    assert find_workspace(find_study("default"), start=tmp_path).root == tmp_path
    assert find_workspace(find_study("quick"), start=tmp_path).root == tmp_path / "results/quick"
