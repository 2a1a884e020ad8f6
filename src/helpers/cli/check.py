"""`reasonbook check`: do the committed numbers come out of the stored replies?"""

import json
import os
import shutil
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from helpers.cli.diff import changed_inputs, changes, number_files, print_some, read_manifest
from helpers.cli.pipeline.build_paper import make_paper
from helpers.report.sentences import counted, listed
from helpers.workspace import Workspace

_WHOLE_PAPER = "paper/paper"


def check(study: Path, workspace: Workspace) -> int:
    """Returns 1 on a difference, or if nothing could be rebuilt."""
    read_manifest(workspace)  # a workspace with nothing to check is refused before the build
    fresh = fresh_copy(workspace)
    print(f"Rebuilding from the stored replies in {fresh.root}. No model is asked.", flush=True)
    os.environ["REASONBOOK_STORED_ONLY"] = "1"  # the kernels inherit it
    try:
        make_paper(study, fresh, strict=os.environ.get("STRICT", "") not in ("", "0"))
    finally:
        del os.environ["REASONBOOK_STORED_ONLY"]
    return compare(workspace, fresh)


def fresh_copy(workspace: Workspace) -> Workspace:
    """An unbuilt workspace with links to the replies, labels, notebooks and all else.

    The committed figures come along, as a build keeps those that need a missing source. They are
    dated 1970, so a file that the build did not write is known afterwards.
    """
    fresh = Workspace(workspace.build.absolute() / "check")
    if fresh.root.exists():
        shutil.rmtree(fresh.root)
    shutil.copytree(workspace.figures, fresh.figures, copy_function=shutil.copyfile)
    for path in fresh.figures.rglob("*"):
        os.utime(path, (0, 0))
    for path in workspace.root.absolute().iterdir():
        if path.name not in ("build", "figures") and not path.name.startswith("."):
            (fresh.root / path.name).symlink_to(path, target_is_directory=path.is_dir())
    return fresh


def compare(committed: Workspace, fresh: Workspace) -> int:
    """Prints a line for each exhibit, and a summary of the appendix."""
    before, after = read_manifest(committed), read_manifest(fresh)
    causes = changed_inputs(before, after)
    found: dict[str, list[str]] = {}
    unbuilt: set[str] = set()
    for name in sorted(number_files(committed) | number_files(fresh)):
        stem, rebuilt = name.rpartition(".")[0], fresh.figures / name
        if rebuilt.is_file() and not rebuilt.stat().st_mtime:
            unbuilt.add(stem)
        found.setdefault(stem, []).extend(changes(committed.figures / name, rebuilt))
    exhibits = [stem for stem in found if stem.startswith("paper/") and stem != _WHOLE_PAPER]
    for stem in exhibits:  # equal numbers from other inputs are no reproduction
        needs = before["outputs"].get(stem, {}).get("benchmarks", [])
        found[stem][:0] = [f"{name}: {how}" for _, name, how in causes if name in needs]

    print("\nExhibits (committed -> rebuilt)")
    for stem in exhibits:
        state = "DIFFERS" if found[stem] else "not rebuilt" if stem in unbuilt else "same"
        print_some(f"{state:<12}{stem}", found[stem])
    rest = [stem for stem in found if stem not in exhibits]
    same = [stem for stem in rest if not found[stem] and stem not in unbuilt]
    print(f"\nAppendix tables and LaTeX files: {len(same)} of {len(rest)} are the same")
    for stem in filter(found.get, rest):
        print_some(f"{'DIFFERS':<12}{stem}", found[stem])
    if causes:
        print_some("\nInputs that changed:", [f"{name}: {how}" for _, name, how in causes])
    if unbuilt:
        print(f"\nNot rebuilt, and so not checked: {', '.join(sorted(unbuilt))}")
        print(_why_unbuilt(fresh, unbuilt, before))

    differing = [stem for stem in found if found[stem]]
    if differing or causes:
        print(f"\nFailed: {listed(differing, 6) or 'the inputs'} did not come out as committed.")
        print(f"For the items that flipped: reasonbook diff {committed.root} {fresh.root}")
        return 1
    if not (before["outputs"].keys() & found.keys()) - unbuilt:
        print("\nFailed: no table could be rebuilt.")
        return 1
    but = f", but {counted(len(unbuilt), 'output')} could not be checked" * bool(unbuilt)
    print(f"\nEvery rebuilt number came out as committed{but}.")
    return 0


def _why_unbuilt(fresh: Workspace, unbuilt: set[str], manifest: Mapping[str, Any]) -> str:
    missing = json.loads((fresh.build / "data.json").read_bytes())["unavailable"]
    strays = sorted(unbuilt - manifest["outputs"].keys() - {_WHOLE_PAPER})
    reasons = [f"These benchmarks could not be had: {', '.join(missing)}."] * bool(missing)
    return " ".join(reasons + [f"No notebook makes {listed(strays, 6)}."] * bool(strays))
