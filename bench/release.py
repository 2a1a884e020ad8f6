"""`reasonbook paper` beside the first release: the default study, and a million replies."""

import io
import shutil
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path
from statistics import median

from bench.measure import Measured, measure, verdict
from bench.million import SIZES, make_study
from bench.server import Server
from helpers.workspace import BUNDLED

RELEASE = "f47e700"
HOME = Path(__file__).with_name(".release")


def released_python() -> Path:
    """The release in an environment of its own, which its Makefile installs once."""
    if not HOME.is_dir():
        command = ["git", "archive", RELEASE]
        archive = subprocess.run(command, cwd=BUNDLED, check=True, capture_output=True).stdout
        with tarfile.open(fileobj=io.BytesIO(archive)) as files:
            files.extractall(HOME, filter="data")
    subprocess.run(["make", "--silent", ".venv/.core"], cwd=HOME, check=True)
    return HOME / ".venv" / "bin" / "python"


def paper(python: Path, study: str, folder: Path) -> Measured:
    source = (
        HOME if python.is_relative_to(HOME) else BUNDLED
    ) / "src"  # whatever the caller's path
    command = [python, "-m", "helpers", "paper", study, "--out", "out"]
    return measure(command, folder, PYTHONPATH=str(source))


def side_by_side(name: str, study: str, folder: Path, rounds: int) -> tuple[float, float]:
    """Our median time as a share of the release's, and our peak memory. Each build is clean."""
    pythons = {RELEASE: released_python(), "now": Path(sys.executable)}
    runs: dict[str, list[Measured]] = {who: [] for who in pythons}
    for _ in range(rounds):
        for who, python in pythons.items():
            for made in ("build", "figures"):
                shutil.rmtree(folder / "out" / made, ignore_errors=True)
            runs[who].append(run := paper(python, study, folder))
            print(f"{name}, {who}: {run.seconds:.0f} s, {run.megabytes:,.0f} MB", flush=True)
    then, now = (median(run.seconds for run in runs[who]) for who in pythons)
    print(f"{name}: {now / then:.2f} of the release's time")
    return now / then, max(run.megabytes for run in runs["now"])


def main(rounds: int = 3) -> int:
    with tempfile.TemporaryDirectory() as scratch, Server(0) as server:
        default, _ = side_by_side("The default study", "default", Path(scratch), rounds)
        again = paper(Path(sys.executable), "default", Path(scratch)).seconds
        print(f"Again, with nothing changed: {again:.1f} s")
        make_study(folder := Path(scratch, "million"), server.url, SIZES[-1])
        million, megabytes = side_by_side("A million replies", "study.yaml", folder, rounds)
    return (
        verdict("the default study no slower", default <= 1)
        | verdict("under 2 s with nothing changed", again < 2)
        | verdict(
            "a million in two thirds of the time and 2 GB", million <= 2 / 3 and megabytes <= 2000
        )
    )
