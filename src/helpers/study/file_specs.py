"""A study's entries for benchmarks, and for files of replies and of people's answers."""

from pathlib import Path
from typing import Annotated, Literal

from pydantic import AfterValidator, Field, ValidationInfo

from helpers.records import Kind
from helpers.study.entry import Entry
from helpers.study.file_patterns import is_on_hub, matches


def _beside_study(path: Path, info: ValidationInfo) -> Path:
    """Links are kept, as one may be pointed at another run later."""
    if is_on_hub(path):
        return path
    folder: Path = info.context["folder"] if info.context else Path.cwd()
    if not matches(full := (folder / path.expanduser()).absolute()):
        lacks = "matches no file" if set(str(path)) & set("*?{") else "does not exist"
        raise ValueError(f"{path} {lacks} (looked for {full})")
    return full


DataPath = Annotated[Path, AfterValidator(_beside_study)]  # or a pattern, or hf://datasets/...


class FileEntry(Entry):
    """How to read a user's file where the file itself leaves a doubt."""

    encoding: str | None = None
    sheet: str | None = None
    columns: dict[str, str] = {}  # our column name -> the file's
    ignore: list[str] = []  # columns to leave unread

    def files(self) -> list[Path]:
        """The files and folders that the entry stands for now."""
        named = [getattr(self, key, None) for key in ("path", "examples")]
        return [path for pattern in named if pattern for path in matches(pattern)]


class BenchmarkSpec(FileEntry):
    name: str = Field(min_length=1)
    path: DataPath | None = None
    source: str | None = None  # the catalogue entry, when `name` is the user's own
    limit: int | None = Field(None, gt=0)  # the first items
    sample: int | None = Field(None, gt=0)  # items drawn with `seed`
    seed: int = 0
    size: int | None = Field(None, gt=0)  # how many items a generator makes
    form: Literal["open", "choice"] = "open"
    draw: Literal["stable", "sets"] | None = None  # of the options; found from the store if unset
    kind: Kind | None = None
    task: str | None = None
    index_base: Literal[0, 1] | None = None
    keys: Literal["letters", "texts"] | None = None  # for a key that could be either
    labels: list[str] = []  # the classes that keys 0, 1, ... stand for
    examples: DataPath | None = None
    published: bool = True
    cluster: str | None = None  # the column that items share, such as their passage
    scorer: str | None = None

    @property
    def needs_keys(self) -> bool:
        return self.scorer in (None, "rules", "strict", "lenient")


class AnswersEntry(FileEntry):
    benchmark: str
    path: DataPath
    cells: Literal["responses", "verdicts"] | None = None  # of a sheet with a column for each


class ResponsesSpec(AnswersEntry):
    model: str | None = None
    condition: str | None = None


class HumansSpec(AnswersEntry):
    pass
