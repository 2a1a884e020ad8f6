"""Labellers' files: those that the annotation notebook writes, or any table."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import pandas as pd

from helpers.benchmarks.files.collected_answers import person_key
from helpers.benchmarks.files.columns import Layout, plain_name
from helpers.benchmarks.files.rows import Row, brief, folded
from helpers.benchmarks.files.table_file import each_row
from helpers.errors import UserError, suggest
from helpers.review.labels.item_labels import names_a_folder
from helpers.workspace import Workspace, declare_input

FIELDS = ("reasoning_type", "skills")
TAGS = Layout(
    "tags",
    {
        "id": "item_id question_id qid 编号 题号 | item",
        "labeller": "labeler annotator rater 标注员 | person name",
        "field": "",
        "value": "| label tag",
        "reasoning_type": "推理类型 | type category",
        "skills": "| skill",
    },
    required=["id"],
)
_OTHER_NAMES = {
    "deductive": ["deduction", "演绎", "演绎推理"],
    "inductive": ["induction", "归纳", "归纳推理"],
    "abductive": ["abduction", "溯因", "溯因推理"],
    "analogical": ["analogy", "类比", "类比推理"],
}
TYPE_NAMES = {name: type_ for type_, names in _OTHER_NAMES.items() for name in [type_, *names]}


def read_tags(paths: Iterable[Path]) -> pd.DataFrame:
    """The tags that stand: id, labeller, field, value. A folder means the files in it.

    The last row for an item, labeller and field wins, and an empty value withdraws the tag.
    """
    latest = {}
    spellings: dict[str, str] = {}
    for path in (file for given in paths for file in _files(given)):
        for row in each_row(path, TAGS):
            if not row.text("id"):
                raise row.problem("the id is empty. Fill it in, or remove the row.")
            name = row.text("labeller") or path.stem
            labeller = spellings.setdefault(person_key(name), name)
            for field, value in _said(row):
                latest[row.text("id"), labeller, field] = value
    rows = [(*key, value) for key, value in latest.items() if value]
    return pd.DataFrame(rows, columns=["id", "labeller", "field", "value"], dtype="str")


def tags_in_workspace(workspace: Workspace, benchmark: str) -> tuple[pd.DataFrame, pd.DataFrame]:
    """What lies in data/labels/tags/BENCHMARK/, and in data/labels/controls/BENCHMARK/."""
    if not names_a_folder(benchmark):
        return read_tags([]), read_tags([])
    tags, controls = (_listed(workspace.labels / kind / benchmark) for kind in ("tags", "controls"))
    return read_tags(tags), read_tags(controls)


def _files(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    if not (files := _listed(path)):
        raise UserError(f"{path}: the folder holds no tag files. Give one table for each labeller.")
    return files


def _listed(folder: Path) -> list[Path]:
    declare_input(folder)
    tables = (".jsonl", ".json", ".csv", ".tsv", ".xlsx", ".xls", ".ods", ".parquet")
    return [
        path
        for path in sorted(folder.glob("*"))
        if path.suffix.lower() in tables and not path.name.startswith((".", "~$"))
    ]


def _said(row: Row) -> Iterator[tuple[str, str]]:
    if "value" in row.values:
        field = plain_name(row.text("field") or "reasoning_type")
        if field not in FIELDS:
            raise row.problem(f'field "{brief(field)}" is not known. {suggest(field, FIELDS)}')
        columns = {field: "value"}
    else:
        columns = {field: field for field in FIELDS if field in row.values}
    if not columns:
        raise row.problem('there is no tag. Add a column "reasoning_type" or "skills".')
    for field, column in columns.items():
        listed = row.structure(column)
        if not isinstance(listed, list):
            listed = [] if row.is_blank(column) else row.text(column).replace("；", ";").split(";")
        names = sorted({" ".join(row.as_text(name, column).split()) for name in listed} - {""})
        if field == "skills":
            yield field, ";".join(names)
        elif len(names) > 1:
            raise row.problem("an item has one reasoning type, and here are several. Keep one.")
        else:
            name = folded("".join(names)).removesuffix(" reasoning")
            yield field, TYPE_NAMES.get(name, name)
