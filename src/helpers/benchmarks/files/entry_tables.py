"""The tables that a study's entry stands for: one file, many, a folder of shards, a DataFrame."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from helpers.benchmarks.files.columns import Layout, plain_name
from helpers.benchmarks.files.remarks import listing, warn
from helpers.benchmarks.files.rows import Row
from helpers.benchmarks.files.table_file import each_row, frame_rows
from helpers.errors import UserError
from helpers.study import FileEntry
from helpers.study.file_patterns import is_on_hub, matches
from helpers.workspace import declare_input

if TYPE_CHECKING:
    import pandas as pd

Tabular: TypeAlias = "Path | pd.DataFrame"
Files = dict[Path, dict[str, str]]  # with the columns that each one's name gives

_TABLES = (".parquet", ".jsonl", ".csv", ".tsv", ".json", ".xlsx")
_SPLIT = re.compile(r"(?:^|[/_.-])(train|dev|val|valid|validation|test|testmini)(?=[/_.-])")


@dataclass
class Table:
    name: str
    rows: Iterator[Row]
    fields: dict[str, str]  # what its path says of every row


def files_of(pattern: Path) -> Files:
    if not (found := matches(pattern if is_on_hub(pattern) else pattern.expanduser().absolute())):
        is_pattern = {*str(pattern)} & {*"*?{"}
        cause = "no file fits this pattern" if is_pattern else "the file does not exist"
        raise UserError(f"{pattern}: {cause}")
    for path in found:
        declare_input(path)
    return {path: {plain_name(k): v for k, v in fields.items()} for path, fields in found.items()}


def tables(given: "Files | pd.DataFrame", layout: Layout, entry: FileEntry) -> list[Table]:
    if not isinstance(given, dict):
        name = f"the DataFrame of {layout.what}"
        return [Table(name, frame_rows(given, name, layout, entry), {})]
    files: Files = {}
    for path, fields in given.items():
        inner = _in_folder(path, layout) if path.is_dir() else {path: {}}
        files |= {file: fields | more for file, more in inner.items()}
    shared = os.path.commonpath([path.parent for path in files])
    names = {path: Path(os.path.relpath(path, shared)).as_posix() for path in files}
    return [
        Table(names[path], _placed(path, names[path], layout, entry), fields)
        for path, fields in files.items()
    ]


def _placed(path: Path, name: str, layout: Layout, entry: FileEntry) -> Iterator[Row]:
    """Files of one name in several folders are told apart in messages."""
    folder = name.removesuffix(path.name)
    try:
        yield from each_row(path, layout, entry, folder)
    except UserError as error:
        raise UserError(folder * str(error).startswith(path.name) + str(error)) from None


def _in_folder(folder: Path, layout: Layout) -> Files:
    """Its tables in one format. Of a Hugging Face data set, one split of every subset."""
    names = [path.relative_to(folder).as_posix() for path in sorted(folder.rglob("*.*"))]
    names = [n for n in names if not re.search(r"(^|/)(\.|~\$|dataset_(info|dict)s?\.json)", n)]
    kinds = [kind for kind in _TABLES if any(name.lower().endswith(kind) for name in names)]
    if not kinds:
        raise UserError(
            f"{folder}: the folder holds no table, and no log of Inspect or lm-eval. Name a file."
        )
    if others := [name for name in names if name.lower().endswith(tuple(kinds[1:]))]:
        warn(f"In {folder.name}/, only the {kinds[0]} files were read, not {listing(others, 3)}.")
    names = [name for name in names if name.lower().endswith(kinds[0])]
    if layout.what != "items":
        return {folder / name: {} for name in names}
    split = {name: found[1] if (found := _SPLIT.search(name)) else "" for name in names}
    if len(splits := sorted(set(split.values()))) > 1:
        said = f"{folder.name}/ holds the splits {listing(s or 'other' for s in splits)}"
        remedy = f'a pattern such as "{folder.name}/**/{splits[-1]}*{kinds[0]}"'
        if "test" not in splits:
            raise UserError(f"{said}. Choose one with {remedy}.")
        warn(f"{said}. Only test was read; choose another with {remedy}.")
        names = [name for name in names if split[name] == "test"]
    subset = {name: name.partition("/")[0] if "/" in name else "" for name in names}
    several = len(set(subset.values())) > 1
    return {folder / name: {"subset": subset[name]} if several else {} for name in names}
