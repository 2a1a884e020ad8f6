"""The local engine against a plain transformers loop, over the whole ablation grid.

    python -m bench.local_engine [--items N] [--model NAME]

Both answer the very same calls with the same weights and token limit. Loading is not timed.
"""

import argparse
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from unittest.mock import patch

import torch

from helpers.benchmarks import load_benchmarks
from helpers.conditions.templates import Templates
from helpers.media.images import open_image
from helpers.models.calls import Call, Completion, Deliver, Engine
from helpers.models.inference import collect
from helpers.models.local import load_engine
from helpers.models.local.loading import LoadedModel, load_model
from helpers.models.runner import Runner
from helpers.records import media_in
from helpers.scoring import is_right
from helpers.study import Study
from helpers.workspace import Workspace

GRID = [
    "base", "caption_only", "skill_guided", "wrong_skills", "in_context", "refinement",
    "resampling", "prompt_explained", "prompt_tips", "rotate_1", "rotate_2", "rotate_3",
]  # fmt: skip
TARGET = 3


@dataclass
class Clock:
    wall: float = 0.0
    cpu: float = 0.0

    @contextmanager
    def running(self) -> Iterator[None]:
        wall, cpu = time.perf_counter(), time.process_time()
        yield
        self.wall += time.perf_counter() - wall
        self.cpu += time.process_time() - cpu


class Watched:
    """An engine that is timed, and keeps its calls for the plain loop to answer too."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self.clock = Clock()
        self.answered: list[tuple[Call, str]] = []

    def complete(self, calls: Sequence[tuple[str, Call]], deliver: Deliver) -> None:
        by_key = dict(calls)

        def keep(key: str, completion: Completion) -> None:
            self.answered.append((by_key[key], completion.response))
            deliver(key, completion)

        with self.clock.running():
            self._engine.complete(calls, keep)


@torch.inference_mode()
def plain_reply(loaded: LoadedModel, call: Call) -> str:
    """One call at a time, as a model card shows it."""
    images = [open_image(media) for media in media_in(call.messages)]
    inputs = loaded.processor(
        text=loaded.prompt(call),
        **({"images": [images]} if images else {}),
        add_special_tokens=not loaded.processor.chat_template,
        return_tensors="pt",
    ).to(loaded.model.device)
    temperature = loaded.temperature(call)
    sampling = {"temperature": temperature, "top_k": 0} if temperature else {}
    output = loaded.model.generate(
        **inputs, max_new_tokens=loaded.max_tokens(call), do_sample=bool(temperature), **sampling
    )
    return loaded.text(call, output[0, inputs["input_ids"].shape[1] :].tolist())


def main(arguments: Sequence[str] | None = None) -> int:
    """The exit status is 1 if the engine is under TARGET times as fast."""
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--items", type=int, default=2, help="built-in rebuses to ask (2)")
    parser.add_argument("--model", default="smolvlm-256m", help="a local vision model")
    options = parser.parse_args(arguments)
    study = Study.model_validate(
        {
            "benchmarks": [{"name": "builtin-rebus-mc", "limit": options.items}],
            "models": [options.model],
            "conditions": GRID,
            "use_recordings": False,
        }
    )
    engine = Watched(load_engine(study.models[0]))
    with (
        tempfile.TemporaryDirectory() as folder,
        patch("helpers.models.local.load_engine", return_value=engine),
    ):
        workspace = Workspace(Path(folder))
        runner = Runner(study, workspace)
        collect(runner, load_benchmarks(study, workspace).benchmarks, Templates(), is_right)
        runner.close()
    ours = engine.clock
    print(f"{options.model}, {options.items} items, {len(engine.answered)} distinct calls")
    print(f"engine      {ours.wall:7.1f} s wall {ours.cpu:7.1f} s CPU", flush=True)

    loaded, plain, same = load_model(study.models[0]), Clock(), []
    torch.manual_seed(0)
    for call, response in engine.answered:
        with plain.running():
            reply = plain_reply(loaded, call)
        if not loaded.temperature(call):
            same.append(reply.startswith(response))  # the engine stops at the answer
    print(f"plain loop  {plain.wall:7.1f} s wall {plain.cpu:7.1f} s CPU")
    print(f"speed-up    {plain.wall / ours.wall:7.1f} x wall {plain.cpu / ours.cpu:7.1f} x CPU")
    print(f"same greedy replies: {sum(same)} of {len(same)}")
    return int(plain.wall / ours.wall < TARGET)


if __name__ == "__main__":
    raise SystemExit(main())
