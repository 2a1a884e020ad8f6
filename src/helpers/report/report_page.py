"""build/report.html: every chapter in one file that needs nothing beside it."""

import base64
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

from jinja2 import Environment

from helpers.workspace import Workspace


def write_report(
    workspace: Workspace, title: str, parts: Mapping[str, Any], kept: Collection[str]
) -> Path:
    def embedded(stem: str) -> str:
        return base64.b64encode((workspace.root / f"{stem}.png").read_bytes()).decode()

    source = Path(__file__).with_name("report.html.jinja").read_text(encoding="utf-8")
    template = Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True).from_string(
        source
    )
    entries = [entry for part in parts.values() for entry in part["entries"]]
    warnings = [entry["text"] for entry in entries if entry["kind"] == "warning"]
    path = workspace.build / "report.html"
    page = template.render(
        title=title, parts=parts, warnings=warnings, kept=kept, embedded=embedded
    )
    path.write_text(page, encoding="utf-8")
    return path
