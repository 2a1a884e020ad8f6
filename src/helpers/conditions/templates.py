"""Prompt templates: text files with $placeholders, which a user's own files override."""

from collections.abc import Sequence
from pathlib import Path
from string import Template

from helpers.errors import UserError
from helpers.records import Item
from helpers.workspace import DATA, Workspace


class Templates:
    def __init__(self, folders: Sequence[Path] = ()) -> None:
        self._folders = [*folders, DATA / "prompts"]
        self._found: dict[tuple[str, ...], tuple[Path, Template]] = {}

    def fill(self, name: str, item: Item | None = None, /, **values: object) -> str:
        """The template NAME, in its variant for the item's task or language where it has one."""
        variants = (item.task, item.groups.get("language", "")) if item else ()
        if (name, *variants) not in self._found:
            self._found[name, *variants] = self._read(name, variants)
        path, template = self._found[name, *variants]
        try:
            return template.substitute(values)
        except (KeyError, ValueError) as error:
            known = ", ".join(f"${key}" for key in values) or "none"
            raise UserError(
                f"{path}: bad placeholder {error}. This template may use: {known}. "
                "Write $$ for a dollar sign."
            ) from None

    def _read(self, name: str, variants: Sequence[str]) -> tuple[Path, Template]:
        filenames = [f"{name}.{variant}.txt" for variant in variants if variant] + [f"{name}.txt"]
        for folder in self._folders:
            # Listed, not probed, so that a file added later counts as a change to the inputs.
            present = {path.name for path in folder.glob("*.txt")}
            for path in (folder / filename for filename in filenames if filename in present):
                try:
                    return path, Template(path.read_text(encoding="utf-8-sig").strip())
                except UnicodeDecodeError:
                    raise UserError(f"{path}: save this template as UTF-8") from None
        raise UserError(f"There is no prompt template {name}.txt in {self._folders[0]}")


def study_templates(prompts: Path | None, workspace: Workspace) -> Templates:
    """The study's `prompts` folder comes first, then the workspace's data/prompts, then ours."""
    return Templates([*filter(None, [prompts]), workspace.root / "data" / "prompts"])
