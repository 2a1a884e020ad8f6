"""The other harnesses, in an environment of their own, each set up for the same calls."""

import json
import os
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

from bench.measure import Measured, measure, sum_item
from helpers.errors import UserError

REQUIREMENTS = ["lm-eval[api]==0.4.13", "inspect-ai==0.3.298", f"openai=={version('openai')}"]

_LM_EVAL_TASK = {
    "task": "sums",
    "dataset_path": "json",
    "dataset_kwargs": {"data_files": {"test": "items.jsonl"}},
    "test_split": "test",
    "output_type": "generate_until",
    "doc_to_text": "input",
    "doc_to_target": "target",
    "generation_kwargs": {"until": ["\n\n"]},
    "metric_list": [{"metric": "exact_match"}],
}
_INSPECT_TASK = """
from inspect_ai import Task, task
from inspect_ai.dataset import json_dataset
from inspect_ai.solver import generate

@task
def sums():
    return Task(dataset=json_dataset("items.jsonl"), solver=generate())
"""
_BARE_SDK = """
import asyncio, json, sys, openai

async def main(url, at_once):
    client = openai.AsyncOpenAI(base_url=url, api_key="none")
    lines = iter(open("items.jsonl"))

    async def work():
        for line in lines:
            message = {"role": "user", "content": json.loads(line)["input"]}
            await client.chat.completions.create(model="m", messages=[message])

    await asyncio.gather(*(work() for _ in range(int(at_once))))

asyncio.run(main(*sys.argv[1:]))
"""


def peers_python() -> Path:
    """BENCH_PEERS may name an environment that has the peers already."""
    folder = Path(os.environ.get("BENCH_PEERS") or Path(__file__).parent / ".peers").absolute()
    python, stamp = folder / "bin" / "python", folder / "installed.txt"
    wanted = "\n".join(REQUIREMENTS)
    if os.environ.get("BENCH_PEERS") or (stamp.is_file() and stamp.read_text() == wanted):
        return python
    print(f"Installing the peers into {folder}, once.", flush=True)
    for command in [
        [sys.executable, "-m", "venv", str(folder)],
        [str(python), "-m", "pip", "install", "--quiet", *REQUIREMENTS],
    ]:
        if subprocess.run(command, check=False).returncode:
            raise UserError(f"The peers could not be installed into {folder}.")
    stamp.write_text(wanted)
    return python


def lm_eval(folder: Path, url: str, calls: int, at_once: int) -> Measured:
    _write_items(folder, calls)
    (folder / "sums.yaml").write_text(json.dumps(_LM_EVAL_TASK))
    model = f"model=m,base_url={url}/chat/completions,num_concurrent={at_once}"
    # Naming the task by its file, with no scoring, is the quickest way to run it.
    options = ["--tasks", "sums.yaml", "--apply_chat_template", "--predict_only"]
    command = ["-m", "lm_eval", "--model", "local-chat-completions", "--model_args", model]
    offline = {"HF_HOME": str(folder / "hf"), "HF_HUB_OFFLINE": "1", "HF_DATASETS_OFFLINE": "1"}
    arguments = [peers_python(), *command, *options, "--output_path", "out"]
    return measure(arguments, folder, OPENAI_API_KEY="none", **offline)


def inspect(folder: Path, url: str, calls: int, at_once: int) -> Measured:
    _write_items(folder, calls)
    (folder / "sums.py").write_text(_INSPECT_TASK)
    model = ["--model", "openai-api/bench/m", "--model-base-url", url]
    options = ["--max-connections", at_once, "--display", "none", "--log-dir", "out"]
    command = [peers_python().with_name("inspect"), "eval", "sums.py", *model, *options]
    return measure(command, folder, BENCH_API_KEY="none", XDG_DATA_HOME=str(folder / "data"))


def bare_sdk(folder: Path, url: str, calls: int, at_once: int) -> Measured:
    _write_items(folder, calls)
    return measure([sys.executable, "-c", _BARE_SDK, url, at_once], folder)


def _write_items(folder: Path, calls: int) -> None:
    folder.mkdir(parents=True)
    with (folder / "items.jsonl").open("w") as file:
        for item in map(sum_item, range(calls)):
            lines = [item["question"], *(f"{letter}. {item[letter]}" for letter in "ABCD")]
            print(json.dumps({"input": "\n".join(lines), "target": item["answer"]}), file=file)
