import random

import yaml
from fake_endpoint import FakeEndpoint
from people_support import run_study


def test_a_model_with_the_screeners_weights_is_not_scored_on_its_subset(tmp_path):
    rows = [f"{at},Question {at},yes,no,A" for at in range(40)]
    (tmp_path / "items.csv").write_text("\n".join(["id,question,A,B,answer", *rows]))

    def answer(request):
        return "Answer: " + random.Random(request.body["model"] + request.text).choice("AAB")

    with FakeEndpoint(answer) as server:
        weights = {"small": "s", "small-warm": "s", "large": "l", "other": "o"}
        study = {
            "benchmarks": [{"name": "mine", "path": "items.csv"}],
            "models": [{"name": n, "model": w, "base_url": server.url} for n, w in weights.items()],
            "screening": [{"benchmark": "mine", "screener": "small"}],
        }
        (tmp_path / "study.yaml").write_text(yaml.safe_dump(study))
        table = run_study(tmp_path / "study.yaml", tmp_path / "out", ["05"]).table("screening")

    assert set(table.query("method == 'screener'")["model"]) == {"large", "other"}
    # Had its twin sat on the panel, the ten hardest items would all be its own failures.
    assert table.query("method == 'panel' and model == 'small'")["accuracy_hard"].item() > 0.3
