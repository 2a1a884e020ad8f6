"""Values computed from the public files by others, and our scorer against their verdicts."""

import pytest

from helpers.benchmarks import load_benchmark
from helpers.scoring.frames import score_replies
from helpers.study import BenchmarkSpec
from helpers.workspace import Workspace

pytestmark = pytest.mark.mirror


def load(name, folder):
    return load_benchmark(BenchmarkSpec(name=name), Workspace(folder))


def scored(name, folder):
    benchmark = load(name, folder)
    return score_replies({name: benchmark}, benchmark.published)


@pytest.mark.parametrize(
    ("name", "count"), [("lsat-lr", 510), ("lsat-ar", 230), ("logiqa-en", 651), ("logiqa-zh", 651)]
)
def test_agieval(name, count, tmp_path):
    items = load(name, tmp_path).items
    assert len(items) == count
    assert not any(item.options[0].startswith("(A)") for item in items)
    assert all(item.option(item.answer) for item in items)


def test_reasoning_gym(tmp_path):
    scores = scored("reasoning-gym", tmp_path)
    assert (len(scores), scores["id"].nunique()) == (12_600, 450)
    published = scores.groupby("model")["published"].mean().round(3)
    assert list(published[["deepseek-r1", "o3-mini", "qwq-32b", "gemma-3-27b-it"]]) == [
        0.764,
        0.779,
        0.678,
        0.353,
    ]
    acre = scores[scores["id"].str.startswith("acre")].groupby("model")["correct"].sum()
    assert (acre["llama-3.3-70b-instruct"], acre["gemma-3-27b-it"]) == (119, 94)


def test_mathv(tmp_path):
    scores = scored("mathv", tmp_path)
    assert scores.groupby(["model", "condition"])["published"].sum().to_dict() == {
        ("gemini-pro", "base"): 537,
        ("gemini-pro", "cot"): 436,
        ("qwen-vl-max", "base"): 474,
        ("qwen-vl-max", "cot"): 384,
        ("internlm-xcomposer2-vl", "base"): 442,
        ("internlm-xcomposer2-vl", "cot"): 437,
        ("llava-v1.5-13b", "base"): 338,
        ("chatgpt-3.5", "caption_only"): 296,
        ("gpt-4", "text_only"): 248,
    }
    assert (scores["correct"] == scores["published"]).mean() >= 0.97
