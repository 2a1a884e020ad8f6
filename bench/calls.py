"""The same calls to the same endpoint through each harness, timed as whole processes."""

import math
import tempfile
from pathlib import Path

from bench import peers
from bench.measure import Measured, reasonbook, stored_lines, sum_item, verdict, write_study
from bench.server import Server
from helpers.errors import UserError

CALLS, DELAY, AT_ONCE = 3000, 0.2, 128


def ours(folder: Path, url: str, calls: int, at_once: int) -> Measured:
    model = {"name": "m", "model": "m", "base_url": url, "concurrency": at_once}
    write_study(folder, map(sum_item, range(calls)), models=[model])
    measured = reasonbook("ask", folder)
    if (stored := stored_lines(folder)) != calls:
        raise UserError(f"{stored} of {calls} replies were stored")
    return measured


# The contenders, and how often each is timed. The median counts.
HARNESSES = {
    "reasonbook": (ours, 3),
    "bare SDK": (peers.bare_sdk, 1),
    "lm-eval": (peers.lm_eval, 3),
    "Inspect": (peers.inspect, 1),
}


def main() -> int:
    peers.peers_python()
    print(f"The endpoint alone needs {math.ceil(CALLS / AT_ONCE) * DELAY:.1f} s.")
    print(f"{'':<12}{'whole':>8}{'in calls':>10}{'CPU':>8}{'memory':>10}   all runs")
    seconds = {}
    with tempfile.TemporaryDirectory() as scratch, Server(DELAY) as server:
        for name, (harness, times) in HARNESSES.items():
            harness(Path(scratch, f"{name}-warm-up"), server.url, 4, AT_ONCE)
            runs = []
            for run in range(times):
                server.arrivals.clear()
                measured = harness(Path(scratch, f"{name}-{run}"), server.url, CALLS, AT_ONCE)
                if len(server.arrivals) != CALLS:
                    raise UserError(f"{name} made {len(server.arrivals)} calls, not {CALLS}")
                runs.append((measured, server.arrivals[-1] - server.arrivals[0] + DELAY))
            runs.sort(key=lambda run: run[0].seconds)
            median, in_calls = runs[times // 2]
            seconds[name] = median.seconds
            print(
                f"{name:<12}{median.seconds:6.1f} s{in_calls:8.1f} s{median.cpu_seconds:6.1f} s"
                f"{median.megabytes:7.0f} MB   " + ", ".join(f"{m.seconds:.1f}" for m, _ in runs),
                flush=True,
            )
    ratios = {name: time / seconds["reasonbook"] for name, time in seconds.items()}
    print(f"{ratios['lm-eval']:.1f} times as fast as lm-eval, {ratios['Inspect']:.1f} as Inspect")
    return verdict("twice as fast as lm-eval with every reply stored", ratios["lm-eval"] >= 2)
