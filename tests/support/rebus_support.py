"""Small studies against a loopback model, for the tests of the ablations."""

import io
import json
from contextlib import redirect_stdout

import yaml

from helpers.benchmarks import load_benchmarks
from helpers.conditions.templates import Templates
from helpers.models.inference import collect
from helpers.models.runner import Runner
from helpers.scoring import is_right
from helpers.study import load_study
from helpers.workspace import BUNDLED, Workspace


def write_study(folder, items, server, conditions, **keys):
    (folder / "items.jsonl").write_text("".join(json.dumps(item) + "\n" for item in items))
    study = {
        "benchmarks": [{"name": "mine", "path": "items.jsonl"}],
        "models": [{"name": "m", "base_url": server.url, "retries": 0}] if server else [],
        "conditions": conditions,
        "use_recordings": False,
    }
    (folder / "study.yaml").write_text(yaml.safe_dump(study | keys))
    return folder / "study.yaml"


def ask(path):
    study, workspace = load_study(path), Workspace(path.parent / "out")
    benchmarks = load_benchmarks(study, workspace).benchmarks
    runner = Runner(study, workspace)
    try:
        return collect(runner, benchmarks, Templates(), is_right).replies
    finally:
        runner.close()


def run_notebooks(path, *numbers):
    """Run the notebooks' code in this process, which spares a kernel's start for each."""
    for number in numbers:
        (notebook,) = (BUNDLED / "notebooks").glob(f"{number}_*.ipynb")
        scope = {}
        with redirect_stdout(io.StringIO()):
            for cell in json.loads(notebook.read_bytes())["cells"]:
                if cell["cell_type"] == "code":
                    exec(compile("".join(cell["source"]), notebook.name, "exec"), scope)
                if "parameters" in cell["metadata"].get("tags", []):
                    scope |= {"study": str(path), "out": str(path.parent / "out")}
    return path.parent / "out"
