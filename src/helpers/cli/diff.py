"""`reasonbook diff`: what moved between two workspaces, and why."""

import csv
import json
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import zip_longest
from pathlib import Path
from typing import Any

import pandas as pd

from helpers.errors import UserError
from helpers.report.sentences import counted
from helpers.workspace import Workspace

SHOWN = 5  # lines under a heading
_TRIAL = ["benchmark", "model", "condition", "id", "repeat"]
_LENGTH_OR_NUMBER = re.compile(r"[\d.]+(?:pt|em|ex|\\\w+width)|([-−]?\d+(?:\.\d+)?)")
_NUMERIC = re.compile(r"([-+]?([\d.]+(e[-+]?\d+)?|inf))?")

Rows = list[dict[str, str]]


def diff(first: Path, second: Path) -> int:
    """Returns 1 if a number differs."""
    old, new = Workspace(first), Workspace(second)
    before, after = read_manifest(old), read_manifest(new)
    names = sorted(number_files(old) | number_files(new), key=lambda n: ("paper/" not in n, n))
    moved: dict[str, list[str]] = {}
    for name in names:  # a .csv comes before its .tex, and says more
        stem, pair = name.rpartition(".")[0], (old.figures / name, new.figures / name)
        if stem not in moved and (found := changes(*pair, numbers_only=True)):
            moved[stem] = found
    for stem, found in moved.items():
        most = len(found) if stem.startswith("paper/") else SHOWN
        print_some(f"{stem}: {counted(len(found), 'changed row')}", found, most)
    flipped = _print_flips(old, new)

    causes = changed_inputs(before, after)
    for what in ("items", "replies", "scorer"):
        found = [f"{benchmark}: {how}" for kind, benchmark, how in causes if kind == what]
        print_some(f"{what.capitalize()}: {'changed' if found else 'the same'}", found)
    versions = [manifest.get("version", "not recorded") for manifest in (before, after)]
    print(f"Version: {' -> '.join(dict.fromkeys(versions))}")
    if flipped and not causes:
        print("The same replies got other verdicts: a grader's code, a judge or a label changed.")
    print("The numbers differ." if moved or flipped else "No number differs.")
    return int(bool(moved) or flipped)


def read_manifest(workspace: Workspace) -> dict[str, Any]:
    path = workspace.figures / "manifest.json"
    try:
        manifest = json.loads(path.read_bytes())
        return {**manifest, **{part: dict(manifest[part]) for part in ("benchmarks", "outputs")}}
    except (FileNotFoundError, NotADirectoryError):
        raise UserError(
            f"{path} does not exist. Name a workspace that `reasonbook paper` has built."
        ) from None
    except (ValueError, KeyError, TypeError):
        raise UserError(f"{path} is damaged. Restore it, or run `reasonbook paper`.") from None


def number_files(workspace: Workspace) -> set[str]:
    """The files of figures/ that hold numbers. Images differ between machines, and are left out."""
    paths = (p for suffix in ("csv", "tex") for p in workspace.figures.rglob(f"*.{suffix}"))
    return {path.relative_to(workspace.figures).as_posix() for path in paths}


def changes(old: Path, new: Path, *, numbers_only: bool = False) -> list[str]:
    """Each difference in words. With `numbers_only`, order, wording and layout are none."""
    if not (old.is_file() and new.is_file()):
        return [f"{old.name}: {'removed' if old.is_file() else 'added'}"]
    texts = [path.read_text(encoding="utf-8", errors="replace") for path in (old, new)]
    if texts[0] == texts[1]:
        return []
    if old.suffix == ".csv":
        tables = [csv.DictReader(text.splitlines(keepends=True), restval="") for text in texts]
        if (cells := list(_moved_cells(list(tables[0]), list(tables[1])))) or numbers_only:
            return cells
    numbers = [[found for found in _LENGTH_OR_NUMBER.findall(text) if found] for text in texts]
    if numbers_only and numbers[0] == numbers[1]:
        return []
    lines = zip_longest(*(text.split("\n") for text in texts))
    return [
        f"{old.name} line {at}: {_where_they_part(a or '', b or '')}"
        for at, (a, b) in enumerate(lines, 1)
        if a != b
    ]


def _where_they_part(old: str, new: str) -> str:
    same = next((at for at, (a, b) in enumerate(zip_longest(old, new)) if a != b), 0)
    start = max(0, same - 25)
    return " -> ".join(f'"{line[start : same + 15].strip()}"' for line in (old, new))


def _moved_cells(old: Rows, new: Rows) -> Iterator[str]:
    """Rows are matched by the fewest leading text columns that tell them apart."""
    headers = [[name for name in rows[0] if name] if rows else [] for rows in (old, new)]
    shared = [name for name in headers[0] if name in headers[1]]
    key: list[str] = []
    for name in shared:
        if not all(_NUMERIC.fullmatch(row[name]) for row in old + new):
            key.append(name)
            if all(len({tuple(map(r.get, key)) for r in rows}) == len(rows) for rows in (old, new)):
                break
    before, after = _by_label(old, key), _by_label(new, key)
    for label in before | after:
        if label not in before or label not in after:
            yield f"{label}: row {'removed' if label in before else 'added'}"
            continue
        cells = [(name, before[label][name], after[label][name]) for name in shared]
        if moved := [
            f"{name} {a or '(empty)'} -> {b or '(empty)'}" for name, a, b in cells if a != b
        ]:
            yield f"{label}: {', '.join(moved)}"
    for name in sorted({*headers[0]} ^ {*headers[1]}) if old and new else []:
        yield f"column {name} {'removed' if name in headers[0] else 'added'}"


def _by_label(rows: Rows, key: Sequence[str]) -> dict[str, dict[str, str]]:
    seen: Counter[str] = Counter()
    labelled = {}
    for row in rows:
        label = ", ".join(row[name] for name in key) or "the table"
        seen[label] += 1
        labelled[label + f" (row {seen[label]})" * (seen[label] > 1)] = row
    return labelled


def changed_inputs(old: Mapping[str, Any], new: Mapping[str, Any]) -> list[tuple[str, str, str]]:
    """From two manifests: what changed (items, replies or scorer), in which benchmark, and how."""
    found = []
    for name in old["benchmarks"] | new["benchmarks"]:
        was, now = old["benchmarks"].get(name), new["benchmarks"].get(name)
        if not (was and now):
            found.append(("items", name, f"the benchmark was {'removed' if was else 'added'}"))
            continue
        if was["items_sha256"] != now["items_sha256"]:
            found.append(("items", name, f"other items ({was['items']:,} -> {now['items']:,})"))
        for model in was["replies"] | now["replies"]:
            a, b = (side["replies"].get(model, {}).get("digest") for side in (was, now))
            if a != b:
                how = "changed" if a and b else "were removed" if a else "were added"
                found.append(("replies", name, f"the replies of {model} {how}"))
        scorers = [side.get("scorer", "rules") for side in (was, now)]
        if scorers[0] != scorers[1]:
            found.append(("scorer", name, " -> ".join(scorers)))
    return found


def _print_flips(*workspaces: Workspace) -> bool:
    paths = [workspace.build / "scores.parquet" for workspace in workspaces]
    if lacking := [path for path in paths if not path.is_file()]:
        print(f"Flipped items: unknown, as {lacking[0]} has not been built")
        return False
    wanted = [("final", "==", True), ("status", "!=", "error")]
    old, new = (pd.read_parquet(p, columns=[*_TRIAL, "correct"], filters=wanted) for p in paths)
    both = old.merge(new, on=_TRIAL, suffixes=("_before", ""))
    flips = both[both["correct"] != both["correct_before"]]
    print(f"Flipped items: {len(flips):,} of the {len(both):,} replies that both have")
    for run, own in flips.groupby(_TRIAL[:3], observed=True):
        for verdict, word in [(1, "right"), (0, "wrong")]:
            if ids := own.loc[own["correct"] == verdict, "id"].tolist():
                named = [*dict.fromkeys(ids)]
                listed = ", ".join(named[:20]) + ", ..." * (len(named) > 20)
                print(f"  {', '.join(map(str, run))}: {len(ids):,} became {word} ({listed})")
    return len(flips) > 0


def print_some(heading: str, lines: Sequence[str], most: int = SHOWN) -> None:
    rest = [f"and {len(lines) - most:,} more"] * (len(lines) > most)
    print(heading, *lines[:most], *rest, sep="\n  ")
