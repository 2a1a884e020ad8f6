"""The runner against a server that we did not write: `transformers serve`."""

import os
import signal
import socket
import subprocess
import sys
from contextlib import suppress
from dataclasses import replace
from importlib.util import find_spec

import pytest
from paid_study import ask, wait_until

from helpers.models.calls import Call
from helpers.records import assistant, user

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"


@pytest.fixture
def url():
    if lacking := [name for name in ("accelerate", "fastapi", "uvicorn") if not find_spec(name)]:
        pytest.skip(f"needs {', '.join(lacking)} for `transformers serve`")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [sys.executable, "-m", "transformers.cli.transformers", "serve", MODEL]
    command += ["--host", "127.0.0.1", "--port", str(port), "--device", "cpu", "--dtype", "float32"]

    def is_up():
        assert server.poll() is None, "the server has ended"
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    with subprocess.Popen(command, start_new_session=True) as server:
        try:
            wait_until(is_up, seconds=600)
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            with suppress(ProcessLookupError):
                os.killpg(server.pid, signal.SIGKILL)  # the model runs in a child of its own


@pytest.mark.local_model
def test_whole_streamed_cut_and_multi_turn_replies(tmp_path, url):
    capital = Call((user("What is the capital of France?"),))
    name = Call((user("My name is Ada."), assistant("Hello."), user("What is my name?")))
    calls = [capital, name, replace(capital, max_tokens=2), replace(capital, json_answer=True)]
    model = {"model": MODEL, "temperature": 0, "max_tokens": 12, "concurrency": 2}
    whole = ask(tmp_path / "whole", url, calls, **model)
    streamed = ask(tmp_path / "streamed", url, calls[::2], **model, stream=True)

    assert [reply.error for reply in whole] == [""] * 4
    assert ("Paris" in whole[0].response, whole[0].finish_reason) == (True, "stop")
    assert whole[1].input_tokens > whole[0].input_tokens > 10
    assert (whole[2].finish_reason, whole[2].output_tokens) == ("length", 2)
    # This server takes a schema and may not keep to it.
    assert whole[3].response.startswith("{") != ("is not JSON" in whole[3].notes)
    assert [(r.response, r.finish_reason) for r in streamed] == [
        (r.response, r.finish_reason) for r in whole[::2]
    ]
