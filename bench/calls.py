"""The same calls to the same endpoint through each harness, timed as whole processes.

`python -m bench.calls --no-peers` leaves out lm-eval and Inspect, which take minutes to install.
"""

import math
import sys
import tempfile
from pathlib import Path

from bench import peers
from bench.measure import Measured, reasonbook, stored_lines, sum_item, verdict, write_study
from bench.server import Server
from helpers.errors import UserError

CALLS, DELAY, AT_ONCE = 3000, 0.2, 128
LIMIT = math.ceil(CALLS / AT_ONCE) * DELAY  # what the endpoint alone needs


def ours(folder: Path, url: str, calls: int, at_once: int) -> Measured:
    model = {"name": "m", "model": "m", "base_url": url, "concurrency": at_once}
    write_study(folder, map(sum_item, range(calls)), models=[model])
    measured = reasonbook("ask", folder)
    if (stored := stored_lines(folder)) != calls:
        raise UserError(f"{stored} of {calls} replies were stored")
    return measured


# The contenders, and how often each is timed. The median counts.
HARNESSES = {"reasonbook": (ours, 3), "bare SDK": (peers.bare_sdk, 3)}
PEERS = {"lm-eval": (peers.lm_eval, 3), "Inspect": (peers.inspect, 1)}


def main(*, with_peers: bool = True) -> int:
    harnesses = HARNESSES | (PEERS if with_peers else {})
    runs: dict[str, list[tuple[Measured, float]]] = {name: [] for name in harnesses}
    with tempfile.TemporaryDirectory() as scratch, Server(DELAY) as server:
        for name, (harness, _) in harnesses.items():
            harness(Path(scratch, f"{name}-warm-up"), server.url, 4, AT_ONCE)
        # In turn, so that a slow spell of the machine falls on all alike.
        for run in range(max(times for _, times in harnesses.values())):
            for name, (harness, times) in harnesses.items():
                if run < times:
                    server.arrivals.clear()
                    measured = harness(Path(scratch, f"{name}-{run}"), server.url, CALLS, AT_ONCE)
                    if len(server.arrivals) != CALLS:
                        raise UserError(f"{name} made {len(server.arrivals)} calls, not {CALLS}")
                    runs[name].append((measured, server.arrivals[-1] - server.arrivals[0] + DELAY))
    print(f"The endpoint alone needs {LIMIT:.1f} s.")
    print(f"{'':<12}{'whole':>8}{'in calls':>10}{'CPU':>8}{'memory':>10}   all runs")
    seconds = {name: _report(name, timed) for name, timed in runs.items()}
    own = seconds.pop("reasonbook")
    speeds = (f"{time / own:.1f} times as fast as {name}" for name, time in seconds.items())
    print(f"{own / LIMIT:.2f} times the endpoint's own time;", ", ".join(speeds))
    goals = {
        "no slower than the bare SDK, which stores nothing": own <= seconds["bare SDK"],
        "at most 1.4 times the endpoint's own time": own <= 1.4 * LIMIT,
    }
    if with_peers:
        goals["twice as fast as lm-eval"] = 2 * own <= seconds["lm-eval"]
    return max(verdict(goal, holds) for goal, holds in goals.items())


def _report(name: str, runs: list[tuple[Measured, float]]) -> float:
    median, in_calls = sorted(runs, key=lambda run: run[0].seconds)[len(runs) // 2]
    print(
        f"{name:<12}{median.seconds:6.1f} s{in_calls:8.1f} s{median.cpu_seconds:6.1f} s"
        f"{median.megabytes:7.0f} MB   " + ", ".join(f"{m.seconds:.1f}" for m, _ in runs)
    )
    return median.seconds


if __name__ == "__main__":
    sys.exit(main(with_peers="--no-peers" not in sys.argv))
