"""build/report.html: findings, exhibits, warnings and the appendix, with details in build/report/.

A page opened from a file may not fetch, but it may load scripts, so each detail is one.
"""

import base64
import re
import shutil
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import Any

import orjson
import pandas as pd
from jinja2 import Environment, FileSystemLoader
from markupsafe import Markup

from helpers.report.chapter import entries_of
from helpers.report.reply_lists import reply_lists
from helpers.report.results import Results
from helpers.report.sentences import counted, first_of
from helpers.report.table_description import Table
from helpers.report.table_fitting import as_html
from helpers.workspace import Workspace

INLINE_BYTES = 2_000_000  # of tables and images in the page itself; the rest loads when seen


def write_report(
    workspace: Workspace,
    title: str,
    parts: Mapping[str, Any],
    kept: Collection[str],
    *,
    findings: Sequence[str] = (),
    results: Results | None = None,
    explore: str = "reasonbook explore",
) -> Path:
    """With `results`, a cell lists its replies. `explore` is the command that shows the rest."""
    details = _Details(workspace)
    entries = [entry for part in parts.values() for entry in part["entries"]]
    exhibits = entries_of(parts, "exhibit")
    claims: list[Any] = []
    if exhibits and exhibits[0]["name"] == "paper/claims":
        table = pd.read_csv(workspace.root / f"{exhibits[0]['stem']}.csv", keep_default_na=False)
        claims = table.to_dict("records") if {"paper", "claim", "verdict"} <= {*table} else []
    if results:
        for name, content in reply_lists(results, exhibits):
            details.write(name, content)

    warnings = [*dict.fromkeys(entry["text"] for entry in entries_of(parts, "warning"))]
    templates = Environment(
        loader=FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    page = templates.get_template("report.html.jinja").render(
        title=title,
        findings=findings,
        claims=claims,
        exhibits=exhibits,
        warnings=_bearing_on(exhibits, warnings, entries),
        parts=parts,
        kept=kept,
        details=details,
        counted=counted,
        first_of=first_of,
        selectable=bool(results),
        explore=explore,
    )
    path = workspace.build / "report.html"
    path.write_text(page, encoding="utf-8")
    return path


class _Details:
    def __init__(self, workspace: Workspace) -> None:
        self._root, self._folder = workspace.root, workspace.build / "report"
        self._room, self._deferred = INLINE_BYTES, 0
        shutil.rmtree(self._folder, ignore_errors=True)
        self._folder.mkdir(parents=True, exist_ok=True)

    def write(self, name: str, content: Any) -> None:
        script = b'arrived("%s",%s)' % (name.encode(), orjson.dumps(content))
        (self._folder / f"{name}.js").write_bytes(script)

    def place(self, html: str, kind: str = "text") -> Markup:
        """Escaped HTML as it is while the page has room, and after that a stand-in for it."""
        if (size := len(html.encode())) <= self._room:
            self._room -= size
            return Markup(html)
        self._deferred += 1
        self.write(name := f"{kind}-{self._deferred}", str(html))
        return Markup('<div class="later" data-later="{}">Loading…</div>').format(name)

    def table(self, columns: list[str], rows: list[list[str]]) -> Markup:
        parts = as_html(Table.of(columns, rows), [])
        return self.place("".join(f'<div class="tall" tabindex="0">{part}</div>' for part in parts))

    def image(self, stem: str, inches: float, caption: str) -> Markup:
        png = base64.b64encode((self._root / f"{stem}.png").read_bytes()).decode()
        tag = Markup('<img src="data:image/png;base64,{}" width="{:.0f}" alt="{}">')
        return self.place(tag.format(png, inches * 140, caption), "image")


def _bearing_on(
    exhibits: Sequence[Mapping[str, Any]], warnings: list[str], entries: Sequence[Mapping[str, Any]]
) -> list[str]:
    """All but those that name only benchmarks of no exhibit. These stay in their chapters."""
    known = {name for entry in entries for name in entry.get("benchmarks", ())}
    shown = {name for exhibit in exhibits for name in exhibit["benchmarks"]} or known

    def names_one_of(benchmarks: set[str], text: str) -> bool:
        return any(re.search(rf"(?<![\w-]){re.escape(b)}(?![\w-])", text) for b in benchmarks)

    return [text for text in warnings if names_one_of(shown, text) or not names_one_of(known, text)]
