"""A study's entries for benchmarks, and for files of replies and of people's answers."""

from typing import Literal

from pydantic import Field

from helpers.records import Kind
from helpers.study.entry import Entry, StudyPath


class FileEntry(Entry):
    """How to read a user's file where the file itself leaves a doubt."""

    encoding: str | None = None
    sheet: str | None = None
    columns: dict[str, str] = {}  # our column name -> the file's


class BenchmarkSpec(FileEntry):
    name: str = Field(min_length=1)
    path: StudyPath | None = None
    source: str | None = None  # the catalogue entry, when `name` is the user's own
    limit: int | None = Field(None, gt=0)  # the first items
    sample: int | None = Field(None, gt=0)  # items drawn with `seed`
    seed: int = 0
    size: int | None = Field(None, gt=0)  # how many items a generator makes
    form: Literal["open", "choice"] = "open"
    kind: Kind | None = None
    task: str | None = None
    index_base: Literal[0, 1] | None = None
    examples: StudyPath | None = None
    published: bool = True
    cluster: str | None = None  # the column that items share, such as their passage
    scorer: str | None = None


class ResponsesSpec(FileEntry):
    benchmark: str
    path: StudyPath
    model: str | None = None
    condition: str | None = None


class HumansSpec(FileEntry):
    benchmark: str
    path: StudyPath
