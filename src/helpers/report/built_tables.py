"""The tables that this build's notebooks wrote, read back."""

import pandas as pd

from helpers.report.chapter import read_parts
from helpers.workspace import Workspace

_IDS = ["benchmark", "model", "condition", "baseline", "grouping", "screener"]


def built_tables(workspace: Workspace, *names: str) -> dict[str, pd.DataFrame]:
    """Those of `names` that were made. With a source missing, they are the ones made without it."""
    entries = [entry for part in read_parts(workspace).values() for entry in part["entries"]]
    stems = {entry["name"]: entry["stem"] for entry in entries if entry["kind"] == "table"}
    tables = {}
    for name in filter(lambda name: f"tables/{name}" in stems, names):
        table = pd.read_csv(
            workspace.root / f"{stems[f'tables/{name}']}.csv",
            dtype=dict.fromkeys(_IDS, "str"),
            keep_default_na=False,  # a model may be called "None"
            na_values=[""],
        )
        for column in table.columns.intersection(_IDS):  # undo the guard against spreadsheets
            table[column] = table[column].str.replace(r"^'(\s*[-+=@])", r"\1", regex=True)
        tables[name] = table
    return tables
