"""The slow path: Math-Verify in a process of its own, which is killed if it takes too long."""

import atexit
import json
import queue
import subprocess
import sys
import threading
import time
from typing import IO, Any

from helpers.errors import UserError

SECONDS = 3.0  # for all that one reply asks; starting the process takes up to 3 more
_START_SECONDS = 300.0


class TimedOut(Exception):
    pass


class _Allowance(threading.local):
    """Within `with ONE_REPLY`, all requests share one limit."""

    left: float | None = None

    def __enter__(self) -> None:
        self.left = SECONDS

    def __exit__(self, *_: object) -> None:
        self.left = None


ONE_REPLY = _Allowance()


class _Worker:
    def __init__(self) -> None:
        self._process: subprocess.Popen[str] | None = None
        self._lock = threading.Lock()
        self._too_slow: set[tuple[str, ...]] = set()
        atexit.register(self._stop)

    def ask(self, *request: str) -> Any:
        left = SECONDS if ONE_REPLY.left is None else ONE_REPLY.left
        if left <= 0 or request in self._too_slow:
            raise TimedOut
        with self._lock:
            process = self._process or self._start()
            assert process.stdin is not None
            began = time.monotonic()
            try:
                print(json.dumps(request), file=process.stdin, flush=True)
                return json.loads(self._answers.get(timeout=left))
            except (queue.Empty, OSError, ValueError):
                self._stop()
                self._too_slow.update([request] if left > SECONDS / 2 else [])
                raise TimedOut from None
            finally:
                if ONE_REPLY.left is not None:
                    ONE_REPLY.left = left - (time.monotonic() - began)

    def _start(self) -> subprocess.Popen[str]:
        command = [sys.executable, "-P", "-m", "helpers.scoring.maths.algebra_worker"]
        pipe = subprocess.PIPE
        self._process = subprocess.Popen(
            command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, text=True
        )
        self._answers: queue.Queue[str] = queue.Queue()
        threading.Thread(
            target=_relay, args=(self._process.stdout, self._answers), daemon=True
        ).start()
        if self._answers.get(timeout=_START_SECONDS).strip() != "ready":
            self._stop()
            raise UserError(f"Math-Verify does not start. To see why, run: {' '.join(command)}")
        return self._process

    def _stop(self) -> None:
        if self._process is not None:
            self._process.kill()
            self._process.wait()
            self._process = None


def _relay(lines: IO[str], answers: queue.Queue[str]) -> None:
    for line in lines:
        answers.put(line)
    answers.put("")


ask_algebra = _Worker().ask
