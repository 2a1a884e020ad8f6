"""The files that a path stands for: itself, those that fit a pattern, or a data set on the Hub."""

import re
from math import prod
from pathlib import Path

from helpers.errors import UserError

_FIELD = re.compile(r"\{(\w+)\}")
_WILD = {"**/": "(?:.*/)?", "*": "[^/]*", "?": "[^/]"}


def is_on_hub(path: Path) -> bool:
    return path.parts[:1] == ("hf:",)


def matches(pattern: Path) -> dict[Path, dict[str, str]]:
    """Each file or folder in order, with what stood for the pattern's {fields} in its name."""
    if is_on_hub(pattern):
        pattern = _downloaded(pattern)
    if pattern.exists():
        return {pattern: {}}
    folder = next(parent for parent in pattern.parents if parent.exists())
    rest = pattern.relative_to(folder).as_posix()
    names = {path: path.relative_to(folder).as_posix() for path in folder.glob(_as_glob(rest))}
    # Hidden files, and the lock file of a workbook that is open.
    paths = [path for path, name in names.items() if not re.search(r"(^|/)(\.\w|~\$)", name)]
    readings = [
        {
            path: found.groupdict()
            for path in sorted(paths)
            if (found := _as_regex(rest, field).fullmatch(names[path]))
        }
        for field in ("[^/]+?", "[^/]+")
    ]
    # {model}_{condition} can split llama_3_cot in two ways. The better leaves fewer gaps.
    return min(readings, key=_combinations)


def _combinations(reading: dict[Path, dict[str, str]]) -> int:
    columns = zip(*(fields.values() for fields in reading.values()), strict=True)
    return prod(len(set(values)) for values in columns)


def _as_glob(pattern: str) -> str:
    return re.sub(r"\**(\{\w+\}\**)+", "*", pattern)


def _as_regex(pattern: str, field: str) -> re.Pattern[str]:
    regex = ""
    for part in re.split(r"(\{\w+\}|\*\*/|[*?]|\[[^]]+\])", pattern):
        if name := _FIELD.fullmatch(part):
            seen = f"(?P<{name[1]}>" in regex
            regex += f"(?P={name[1]})" if seen else f"(?P<{name[1]}>{field})"
        else:
            regex += _WILD.get(part) or ("[^/]" if re.match(r"\[.+\]", part) else re.escape(part))
    return re.compile(regex)


def _downloaded(address: Path) -> Path:
    """hf://datasets/OWNER/NAME[@REVISION][/PATH] as the same path in the Hub's own cache."""
    from urllib.parse import unquote

    from huggingface_hub import snapshot_download

    shown = address.as_posix().replace("hf:/", "hf://", 1)
    if len(address.parts) < 4 or address.parts[1] != "datasets":
        raise UserError(f"{shown}: write the address as hf://datasets/OWNER/NAME/PATH.")
    _, _, owner, name, *rest = address.parts
    name, _, revision = name.partition("@")
    inner = _as_glob("/".join(rest)).replace("**/", "*")
    try:
        folder = snapshot_download(
            f"{owner}/{name}",
            repo_type="dataset",
            revision=unquote(revision) or None,
            allow_patterns=[inner, f"{inner}/*"] if inner else None,
        )
    except (OSError, ValueError) as error:
        cause = str(error).strip().partition("\n")[0]
        raise UserError(
            f"{shown} could not be downloaded ({cause}). Check the name, and set HF_TOKEN if the "
            "data set is gated."
        ) from None
    return Path(str(folder), *rest)
