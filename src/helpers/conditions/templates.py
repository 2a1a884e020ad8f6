"""Prompt templates: text files with $placeholders, which a user's own files override."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from string import Template

from helpers.errors import UserError, suggest
from helpers.records import Item
from helpers.study import Study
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
        return fill_template(template, path, values)

    def _read(self, name: str, variants: Sequence[str]) -> tuple[Path, Template]:
        filenames = [f"{name}.{variant}.txt" for variant in variants if variant] + [f"{name}.txt"]
        for path in (folder / filename for folder in self._folders for filename in filenames):
            if path.is_file():
                return path, read_template(path)
        raise UserError(f"There is no prompt template {name}.txt in {self._folders[0]}")


def read_template(path: Path) -> Template:
    try:
        return Template(path.read_text(encoding="utf-8-sig").strip())
    except UnicodeDecodeError:
        raise UserError(f"{path}: save this template as UTF-8") from None


def fill_template(template: Template, path: Path, values: Mapping[str, object]) -> str:
    try:
        return template.substitute(values)
    except (KeyError, ValueError) as error:
        known = ", ".join(f"${key}" for key in values) or "none"
        raise UserError(
            f"{path}: bad placeholder {error}. This template may use: {known}. "
            "Write $$ for a dollar sign."
        ) from None


def check_prompts(study: Study) -> None:
    """Refuse a file in the study's `prompts` folder that nothing would read."""
    if not study.prompts:
        return
    known = {path.name.partition(".")[0] for path in (DATA / "prompts").glob("*.txt")}
    plugins = b"".join(path.read_bytes() for path in study.plugins)
    for path in sorted(study.prompts.glob("[!.]*")):
        name = path.name.partition(".")[0]
        is_known = name in known or name.encode() in plugins
        is_read = (is_known and path.suffix == ".txt") or any(
            spec.template and path.samefile(spec.template) for spec in study.own_conditions
        )
        if not is_read and (is_known or path.suffix in (".txt", ".md")) and name != "README":
            raise UserError(
                f"{path} matches no template, so it would be ignored. "
                f"{suggest(f'{name}.txt', [f'{other}.txt' for other in known])} A system prompt "
                "or a prompt of your own goes in a condition, as `system` or `template`."
            )


def study_templates(prompts: Path | None, workspace: Workspace) -> Templates:
    """The study's `prompts` folder comes first, then the workspace's data/prompts, then ours."""
    return Templates([*filter(None, [prompts]), workspace.root / "data" / "prompts"])
