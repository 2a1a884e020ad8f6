"""`python -m bench [NAME ...]`: run the benchmarks named, or all of them."""

import argparse
import os
import platform
import subprocess
import sys

BENCHMARKS = {
    "calls": "3,000 calls to an endpoint, beside lm-eval, Inspect and the bare SDK",
    "grading": "grading MATH-V's replies, beside Math-Verify",
    "agreement": "our verdicts on free prose, beside the published ones",
    "million": "1,000,000 stored replies through the notebooks",
    "release": "building the paper, beside the first release",
    "images": "memory over 20,000 calls with images",
    "local_engine": "the local engine, beside a plain loop over `generate`",
    "explorer": "how fast the failure explorer answers",
    "curation_scale": "finding near duplicates as the items grow",
}


def main() -> int:
    listing = "\n".join(f"  {name:<16}{purpose}" for name, purpose in BENCHMARKS.items())
    parser = argparse.ArgumentParser(
        prog="python -m bench", epilog=listing, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("names", nargs="*", metavar="NAME")
    names = parser.parse_args().names or list(BENCHMARKS)
    if unknown := [name for name in names if name not in BENCHMARKS]:
        parser.error(f"there is no benchmark {unknown[0]}. Choose from:\n{listing}")
    print(f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}")
    failed = []
    for name in names:
        print(f"\n== {name}: {BENCHMARKS[name]}", flush=True)
        # A process each, so that none inherits another's memory or is ended by its failure.
        if subprocess.run([sys.executable, "-m", "bench.one", name], check=False).returncode:
            failed.append(name)
    if failed:
        print(f"\nFailed, or short of the goal: {', '.join(failed)}")
    return int(bool(failed))


if __name__ == "__main__":
    sys.exit(main())
