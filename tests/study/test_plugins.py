"""A study's own scorers, conditions and benchmarks."""

import subprocess
import sys

import pandas as pd
import pytest
from fake_endpoint import FakeEndpoint

from helpers.benchmarks import load_benchmarks
from helpers.conditions import CONDITIONS, Setting, baseline_of, define_conditions
from helpers.conditions.templates import Templates
from helpers.errors import UserError
from helpers.records import Benchmark, Item, Media, Reply
from helpers.scoring.frames import score_replies
from helpers.scoring.scorers import SCORERS, choose, chosen_scorers, retry_check
from helpers.study import Study, load_study
from helpers.workspace import Workspace

PLUGIN = """\
import reasonbook as rb


@rb.scorer("official")
def official(item: rb.Item, response: str) -> bool:
    return response.strip().endswith(item.answer)


@rb.condition("shouted")
def shouted(item: rb.Item) -> str:
    return item.question.upper()


@rb.benchmark("doubles")
def doubles() -> list[rb.Item]:
    return [rb.Item(str(n), str(2 * n), "math", f"Double {n}.") for n in range(12)]
"""
PICTURE = Media("image", "k", "a.png", lambda: None)
ITEM = Item("1", "B", "choice", "Which?", "A tale.", ("x", "y"), PICTURE, groups={"topic": "tales"})


@pytest.fixture
def study(tmp_path):
    def written(text, **files):
        for name, content in {"study_yaml": text, **files}.items():
            (path := tmp_path / ".".join(name.replace("__", "/").rsplit("_", 1))).parent.mkdir(
                exist_ok=True
            )
            path.write_text(content)
        define_conditions(loaded := load_study(tmp_path / "study.yaml"))
        return loaded

    yield written
    define_conditions(Study())
    SCORERS.discard("official")
    CONDITIONS.discard("shouted")


def sent(name):
    return CONDITIONS[name].build(ITEM, Setting(Benchmark("b", [ITEM]), Templates(), None))


def test_a_plugins_scorer_and_condition_reach_the_ablation_table_and_the_explorer(tmp_path):
    def respond(request):  # the rules read the first of these and not the second
        double = 2 * int(request.text.split()[1].rstrip("."))
        return f"Answer: {double}." if "Double" in request.text else f"7 or {double}"

    (tmp_path / "mine.py").write_text(PLUGIN)
    with FakeEndpoint(respond) as server:
        (tmp_path / "study.yaml").write_text(
            "plugins: [mine.py]\nbenchmarks: [doubles]\nscorer: official\n"
            f"conditions: [base, shouted]\nmodels: [{{name: m, base_url: '{server.url}'}}]"
        )
        command = [sys.executable, "-m", "helpers", "paper", "study.yaml", "--out", "."]
        done = subprocess.run(
            [*command, "--only", "11"], cwd=tmp_path, capture_output=True, text=True
        )
    assert done.returncode == 0, done.stderr
    (effect,) = pd.read_csv(tmp_path / "figures/tables/ablations.csv").itertuples()
    assert (effect.condition, effect.n, effect.delta, effect.scorer) == (
        "shouted",
        12,
        1,
        "official",
    )
    assert '"file": "mine.py"' in (tmp_path / "figures/manifest.json").read_text()

    look = (
        "from helpers.book import open_book; from helpers.review.widgets import Explorer\n"
        "explorer = Explorer(open_book('study.yaml', '.'))\n"
        "import ipywidgets; print(ipywidgets.Widget.get_manager_state())"
    )
    done = subprocess.run(
        [sys.executable, "-c", look], cwd=tmp_path, capture_output=True, text=True
    )
    assert "shouted" in done.stdout and "official" in done.stdout, done.stderr


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("import reasonbook", "import reasonbok", "mine.py line 1: ModuleNotFoundError"),
        ("def official(", "def official((", "mine.py line 5: SyntaxError"),
        ("item.answer)", "item.key)", "mine.py line 6: AttributeError"),
        ("response.strip().endswith(item.answer)", "0.5", "mine.py line 4: .* None, not 0.5"),
        ('"official"', '"correct"', 'mine.py line 4: "correct" names a column'),
        ("item.question.upper()", "1 / 0", "mine.py line 11: ZeroDivisionError"),
        ("range(12)", "range('x')", "mine.py line 16: TypeError"),
    ],
)
def test_a_plugin_that_fails_names_its_file_and_line(study, tmp_path, old, new, message):
    with pytest.raises(UserError, match=message):
        loaded = study("plugins: mine.py\nbenchmarks: doubles", mine_py=PLUGIN.replace(old, new))
        benchmarks = load_benchmarks(loaded, Workspace(tmp_path)).benchmarks
        score_replies(benchmarks, [Reply("doubles", "1", "m", "2")])
        sent("shouted")


def test_the_studys_scorer_decides_whether_to_retry(study):
    loaded = study("plugins: mine.py\nbenchmarks: doubles\nscorer: official", mine_py=PLUGIN)
    item, is_right = Item("1", "2", "math"), retry_check(loaded)
    assert is_right(item, Reply("doubles", "1", "m", "1 or 2"))
    assert not is_right(item, Reply("doubles", "1", "m", "Answer: 2."))


def test_the_chosen_scorer_gives_correct_and_status_and_its_gaps_are_left_out():
    benchmarks = {"b": Benchmark("b", [Item("1", "2", "math")])}
    said = [("2", False), ("3", True), ("hmm", False), ("2", None)]
    replies = [Reply("b", "1", f"m{n}", text, published=p) for n, (text, p) in enumerate(said)]
    scores = score_replies(benchmarks, replies)
    (warning,) = choose(scores, chosen_scorers(benchmarks, Study(scorer="published")))
    assert list(scores["status"]) == ["wrong", "correct", "wrong", "error"]
    assert list(scores["correct"]) == [0, 1, 0, 0] and list(scores["rules"]) == [1, 0, 0, 1]
    assert set(scores["scorer"]) == {"published"} and "(m3 1)" in warning
    with pytest.raises(UserError, match="no verdict on any reply"):
        choose(score_replies(benchmarks, replies[3:]), {"b": "published"})
    with pytest.raises(UserError, match='Did you mean "published"'):
        chosen_scorers(benchmarks, Study(scorer="publishd"))


def test_an_included_studys_scorer_stays_with_its_own_benchmarks(study):
    loaded = study(
        "include: part\nbenchmarks: rebus", part_yaml="benchmarks: mathv\nscorer: strict"
    )
    assert (loaded.scorer_for("rebus"), loaded.scorer_for("mathv")) == (None, "strict")


def test_a_condition_with_a_system_prompt_a_template_and_dropped_inputs(study):
    loaded = study(
        "benchmarks: rebus\nbaseline: zero\nconditions:\n- base\n"
        "- {name: tutor, system: Be patient., template: tutor.txt, drop: image, baseline: cot}\n"
        "- {name: cot, drop: [context]}",
        tutor_txt="On $topic: $question",
    )
    assert loaded.conditions == ["base", "tutor", "cot"]
    assert sent("tutor") == (
        ("system", ("Be patient.",)),
        ("user", ("On tales: Which?\nA tale.\nA. x\nB. y",)),
    )
    assert sent("cot")[0].parts[0] is PICTURE and "tale" not in sent("cot")[0].parts[1]
    assert [baseline_of(name, loaded) for name in ("tutor", "cot", "other")] == [
        "cot",
        "zero",
        "zero",
    ]
    study("benchmarks: rebus")
    assert "tutor" not in CONDITIONS and CONDITIONS["cot"].answer_format == "cot"


def test_prompt_files_that_would_be_ignored_are_refused(study):
    text = "benchmarks: rebus\nprompts: prompts\nconditions: [{name: t, template: mine.txt}]"
    study(text, prompts__mine_txt="$problem", prompts__retry_txt="Again.", prompts__README_md="")
    with pytest.raises(UserError, match=r"write \$question in place of \{question\}"):
        study(text, prompts__mine_txt="{question}")
    with pytest.raises(UserError, match=r"system\.txt matches no template"):
        study(text, prompts__mine_txt="$problem", prompts__system_txt="Be brief.")
