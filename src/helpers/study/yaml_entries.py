"""Reading a YAML file into checked entries, with an error that names the key."""

from pathlib import Path
from typing import Any, TypeVar, get_args

import yaml
from pydantic import BaseModel, ValidationError

from helpers.errors import UserError, suggest

Kind = TypeVar("Kind", bound=BaseModel)


class _Loader(yaml.SafeLoader):
    """Refuses a repeated key, which YAML would settle by dropping the first without a word."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        seen = set()
        for key, _ in node.value:
            if isinstance(key, yaml.ScalarNode):
                if key.value in seen:
                    raise yaml.MarkedYAMLError(
                        None, None, f'"{key.value}" is given twice', key.start_mark
                    )
                seen.add(key.value)
        return super().construct_mapping(node, deep)


def read_yaml(path: Path) -> Any:
    try:
        return yaml.load(path.read_bytes(), _Loader)
    except yaml.MarkedYAMLError as error:
        line = f" line {error.problem_mark.line + 1}" if error.problem_mark else ""
        raise UserError(f"{path.name}{line}: not valid YAML: {error.problem}") from None
    except (yaml.YAMLError, RecursionError):
        raise UserError(f"{path.name}: not readable as YAML. Save it as UTF-8 text.") from None


def read_entry(kind: type[Kind], path: Path, shape: str) -> Kind:
    """`shape` says what such a file is like, to one who gave something else."""
    if not isinstance(content := read_yaml(path), dict):
        raise UserError(f"{path.name}: {shape}")
    try:
        return kind.model_validate(content, context={"folder": path.parent})
    except ValidationError as error:
        # A misspelt key also makes the right one missing: name the cause, not its effect.
        first = min(error.errors(), key=lambda problem: problem["type"] != "extra_forbidden")
        raise UserError(f"{path.name}: {_explain(first, kind)}") from None


def _explain(problem: Any, kind: type[BaseModel]) -> str:
    if not problem["loc"]:
        return str(problem["msg"]).removeprefix("Value error, ")
    *parents, last = problem["loc"]
    place = " ".join(f"entry {part + 1}" if isinstance(part, int) else part for part in parents)
    place = f" in {place}".replace("own_conditions", "defined conditions") if place else ""
    if problem["type"] == "extra_forbidden":
        owner = get_args(kind.model_fields[parents[0]].annotation)[0] if parents else kind
        owner = next(iter(get_args(owner)), owner)  # through `list[...] | None`
        return f'unknown key "{last}"{place}. {suggest(str(last), owner.model_fields)}'
    if problem["type"] == "missing":
        return f'"{last}" is missing{place}'
    subject = f"entry {last + 1}" if isinstance(last, int) else f'"{last}"'
    return f"{subject}{place}: {problem['msg'].removeprefix('Value error, ')}"
