"""A study's entries for the tables and figures of its paper."""

import re
from collections.abc import Collection, Mapping, Sequence
from itertools import chain
from typing import Annotated, Any, Literal, Self

from pydantic import Field, field_validator, model_validator

from helpers.errors import UserError, suggest
from helpers.study.entry import Entry

Venue = Literal["acl", "neurips", "icml", "iclr", "cvpr"]
Width = Literal["column", "page"]
Models = Sequence[str] | Mapping[str, Sequence[str]]

_ANY_KIND = {"name", "kind", "benchmark", "title", "caption", "answers", "width"}
KEYS_OF_KIND = {
    "results": {"models", "conditions", "columns", "intervals", "published", "show"},
    "ablation": {"models", "conditions", "ablation", "intervals", "show"},
    "datasets": {"columns"},
    "difficulty": {"models"},
    "hard_subset": {"models"},
    "refinement": {"models"},
    "pass_at_k": {"models"},
    "retrieval": {"models"},
    "errors": {"models"},
    "cases": {"models"},
}


def model_groups(models: Models) -> dict[str, str]:
    """Each model's group, in the order given."""
    grouped = models if isinstance(models, Mapping) else {"": models}
    return {model: group for group, members in grouped.items() for model in members}


class PublishedRow(Entry):
    """A row typed in from another paper: percentages by column, with `all` for the total."""

    model: str
    source: str = Field(min_length=1)
    values: dict[str, Annotated[float, Field(ge=0, le=100)]]


class ExhibitSpec(Entry):
    name: str
    kind: str
    benchmark: list[str] = []  # one or several; all that have such data, if none is named
    models: list[str] | dict[str, list[str]] = []  # in this order, or in named groups
    conditions: list[str] = []
    columns: str | None = None  # a grouping of the items, "benchmark" or "scorer"
    ablation: str | None = None  # only the conditions of this sort, such as "caption"
    intervals: bool = False
    published: list[PublishedRow] = []
    show: Literal["table", "figure", "both"] | None = None
    width: Width | None = None  # the narrower that it fits, if unset
    title: str | None = None  # the caption's first sentence
    caption: str = ""  # a remark after the method
    answers: str = ""  # the table or figure of another paper that this is the counterpart of

    @field_validator("benchmark", "conditions", "models", mode="before")
    @classmethod
    def _one_or_many(cls, value: Any) -> Any:
        return [value] if isinstance(value, str | int | float) else value or []

    @field_validator("name")
    @classmethod
    def _names_files(cls, name: str) -> str:
        try:
            check_name(name, taken=("paper", "claims"))
        except UserError as error:
            raise ValueError(str(error)) from None
        return name

    @field_validator("kind")
    @classmethod
    def _is_known(cls, kind: str) -> str:
        if kind not in KEYS_OF_KIND:
            raise ValueError(f'there is no kind "{kind}". {suggest(kind, KEYS_OF_KIND)}')
        return kind

    @model_validator(mode="after")
    def _suits_its_kind(self) -> Self:
        if unused := sorted(self.model_fields_set - _ANY_KIND - KEYS_OF_KIND[self.kind]):
            raise ValueError(f'an exhibit of kind {self.kind} takes no "{unused[0]}". Remove it')
        models = [*chain(*self.models.values())] if isinstance(self.models, dict) else self.models
        if twice := [name for name in models if models.count(name) > 1]:
            raise ValueError(f'"{twice[0]}" is among its models twice. Keep one')
        return self


def check_name(name: str, taken: Collection[str] = ("paper",)) -> None:
    if not re.fullmatch(r"[A-Za-z0-9][\w-]{0,79}", name, re.ASCII):
        raise UserError(f'"{name}" names files, so use only letters, digits, "_" and "-".')
    if name.lower() in taken:
        raise UserError(f'"{name}" is taken by figures/paper/{name}.tex. Choose another name.')


def check_paper(paper: Sequence[ExhibitSpec], benchmarks: Collection[str]) -> None:
    names = [spec.name.lower() for spec in paper]  # some file systems ignore case
    for spec in paper:
        if names.count(spec.name.lower()) > 1:
            raise UserError(f'two exhibits in `paper` are named "{spec.name}". Rename one.')
        for name in spec.benchmark:
            if name not in benchmarks:
                raise UserError(
                    f'the exhibit "{spec.name}" needs "{name}", which is not among the study\'s '
                    f"benchmarks. {suggest(name, benchmarks)}"
                )
