"""What all entries of a study share: no unknown key, and paths that start beside the study."""

from pathlib import Path
from typing import Annotated

from pydantic import AfterValidator, BaseModel, ConfigDict, ValidationInfo


def _beside_study(path: Path, info: ValidationInfo) -> Path:
    folder: Path = info.context["folder"] if info.context else Path.cwd()
    full = (folder / path.expanduser()).resolve()
    if not full.exists():
        raise ValueError(f"{path} does not exist (looked for {full})")
    return full


StudyPath = Annotated[Path, AfterValidator(_beside_study)]


class Entry(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)
