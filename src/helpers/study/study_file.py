"""The study file: which benchmarks, models and conditions, checked before anything runs."""

from functools import cache
from pathlib import Path
from typing import Any, Literal

import yaml
from pydantic import Field, ValidationInfo, field_validator, model_validator

from helpers.errors import UserError, suggest
from helpers.study.entry import Entry, StudyPath
from helpers.study.exhibit_spec import ExhibitSpec, Venue, check_paper
from helpers.study.file_specs import BenchmarkSpec, HumansSpec, ResponsesSpec
from helpers.study.model_spec import ModelSpec
from helpers.study.plugins import load_plugin
from helpers.study.yaml_entries import read_entry, read_yaml
from helpers.workspace import DATA, find_study


class Run(Entry):
    """Every listed model on every listed benchmark under every listed condition."""

    benchmarks: list[str]
    models: list[str]
    conditions: list[str] = ["base"]
    repeats: int = Field(1, gt=0)
    limit: int | None = Field(None, gt=0)  # only each benchmark's first items


class ConditionSpec(Entry):
    """A condition of the study's own."""

    name: str = Field(min_length=1)
    description: str = ""
    system: str = ""
    template: StudyPath | None = None
    drop: list[Literal["image", "audio", "context", "question"]] = []
    baseline: str | None = None
    # The question that it answers, which decides the notebook that shows it.
    ablation: Literal[
        "", "caption", "skills", "in_context", "refinement", "modality", "cot", "voting", "prompt"
    ] = ""

    _listed_drop = field_validator("drop", mode="before")(lambda value: _listed(value))


class RetrievalSpec(Entry):
    benchmark: str
    model: str
    revision: str | None = None


class ScreeningSpec(Entry):
    benchmark: str
    screener: str


class Study(Entry):
    title: str | None = None
    include: list[str] = []
    plugins: list[StudyPath] = []
    inputs: list[StudyPath] | None = None  # all that plug-ins and the user's notebooks read
    parameters: dict[str, dict[str, Any]] = {}  # by notebook
    benchmarks: list[BenchmarkSpec] = []
    models: list[ModelSpec] = []
    responses: list[ResponsesSpec] = []
    humans: list[HumansSpec] = []
    conditions: list[str] = ["base"]
    own_conditions: list[ConditionSpec] = []  # those of `conditions` that are not just a name
    repeats: int = Field(1, gt=0)
    runs: list[Run] | None = None
    prompts: StudyPath | None = None
    interval: Literal["wilson", "bootstrap"] = "wilson"
    use_recordings: bool = True
    scorer: str | None = None  # for benchmarks that name none
    baseline: str = "base"  # what conditions are compared with

    # Models of the study in a supporting role.
    judge: list[str] = []  # gives a second verdict on phrases
    grader: str | None = None  # the second stage of grading maths
    judge_sees_reasoning: bool = False
    judged: list[str] = []  # the benchmarks for judge and grader; all, if none is named
    captioner: str | None = None
    tagger: str | None = None
    error_labeller: str | None = None

    retrieval: list[RetrievalSpec] = []
    screening: list[ScreeningSpec] = []
    tables: list[StudyPath] = []  # a reviewer's own result tables, to be audited

    names: dict[str, str] = {}  # how a model, benchmark, condition or group is printed
    venue: Venue = "acl"
    paper: list[ExhibitSpec] = []  # chosen from the data if there are none

    budget_usd: float | None = Field(None, ge=0)
    scheduler: str | None = None

    @model_validator(mode="before")
    @classmethod
    def _conditions_by_name(cls, study: Any, info: ValidationInfo) -> Any:
        if not isinstance(study, dict):
            return study
        entries = _listed(study.get("conditions"))
        if not (own := [entry for entry in entries if isinstance(entry, dict)]):
            return study
        names = [e.get("name", "") if isinstance(e, dict) else e for e in entries]
        own = [_template_in_prompts(entry, study.get("prompts"), info) for entry in own]
        return study | {"conditions": names, "own_conditions": own}

    @field_validator(
        "conditions", "judge", "judged", "include", "tables", "plugins", "inputs", mode="before"
    )
    @classmethod
    def _one_or_many(cls, value: Any) -> Any:
        return [value] if isinstance(value, str) else value

    @field_validator("benchmarks", mode="before")
    @classmethod
    def _named_benchmarks(cls, entries: Any) -> Any:
        return [{"name": entry} if isinstance(entry, str) else entry for entry in _listed(entries)]

    @field_validator("models", mode="before")
    @classmethod
    def _catalogue_models(cls, entries: Any) -> Any:
        return [_with_catalogue(entry) for entry in _listed(entries)]

    def model(self, name: str) -> ModelSpec:
        for spec in self.models:
            if spec.name == name:
                return spec
        known = [spec.name for spec in self.models]
        raise UserError(f'"{name}" is not among the study\'s models. {suggest(name, known)}')

    def scorer_for(self, benchmark: str) -> str | None:
        return next((b.scorer for b in self.benchmarks if b.name == benchmark), None) or self.scorer

    def all_runs(self) -> list[Run]:
        """The `runs` given, or else one run of everything. Listeners and embedders sit it out."""
        if self.runs is not None:
            return self.runs
        answering = [m.name for m in self.models if "text" in (m.modalities or ["text"])]
        names = [spec.name for spec in self.benchmarks]
        run = Run(
            benchmarks=names, models=answering, conditions=self.conditions, repeats=self.repeats
        )
        return [run]


def _listed(entries: Any) -> list[Any]:
    if entries is None:
        return []
    return entries if isinstance(entries, list) else [entries]


def _template_in_prompts(entry: dict[str, Any], prompts: Any, info: ValidationInfo) -> Any:
    """A condition's template may lie in the `prompts` folder as well as beside the study."""
    if prompts and "template" in entry and info.context:
        path = info.context["folder"] / str(prompts) / str(entry["template"])
        return entry | {"template": path} if path.is_file() else entry
    return entry


@cache
def _catalogue() -> dict[str, Any]:
    return dict(yaml.safe_load((DATA / "models.yaml").read_bytes()))


def _with_catalogue(entry: Any) -> Any:
    """Fill a model's entry from data/models.yaml, found by its `model` or else its `name`."""
    entry = {"name": entry} if isinstance(entry, str) else entry
    if not isinstance(entry, dict) or not (
        wanted := str(entry.get("model") or entry.get("name") or "")
    ):
        return entry
    catalogue = _catalogue()
    if wanted in catalogue and "base_url" not in entry:
        own = {key: value for key, value in entry.items() if key != "model"}
        return {"name": wanted, **catalogue[wanted], **own}
    if set(entry) == {"name"} and "/" not in wanted:
        raise ValueError(f'the catalogue has no model "{wanted}". {suggest(wanted, catalogue)}')
    return {"name": wanted, "model": wanted, **entry}


def study_files(path: Path) -> list[Path]:
    """The study and all that it includes. It must have been loaded once, and so have no loop."""
    included = [
        find_study(str(name), path.parent) for name in _listed(read_yaml(path).get("include"))
    ]
    return [path, *(inner for part in included for inner in study_files(part))]


def load_study(path: Path, _including: tuple[Path, ...] = ()) -> Study:
    if path in _including:
        raise UserError(f"{path.name} includes itself")
    shape = "a study is a list of keys such as `benchmarks:` and `models:`"
    study = read_entry(Study, path, shape)
    study.runs = study.all_runs()
    for name in study.include:
        _merge(study, load_study(find_study(name, path.parent), (*_including, path)))
    for plugin in study.plugins:
        load_plugin(plugin)
    try:
        _check_names(study, is_whole=not _including)
    except UserError as error:
        raise UserError(f"{path.name}: {error}") from None
    return study


def _merge(study: Study, part: Study) -> None:
    """Add an included study's lists, and those of its settings that the includer leaves unset."""
    for spec in part.benchmarks:
        spec.scorer = part.scorer_for(spec.name)
    its_own = {"include", "title", "conditions", "repeats", "scorer"}
    for key in sorted(part.model_fields_set - its_own):
        ours, theirs = getattr(study, key), getattr(part, key)
        if isinstance(ours, list) and theirs is not None:
            setattr(study, key, ours + [entry for entry in theirs if entry not in ours])
        elif isinstance(ours, dict):
            setattr(study, key, theirs | ours)
        elif key not in study.model_fields_set:
            setattr(study, key, theirs)


def _check_names(study: Study, *, is_whole: bool) -> None:
    benchmarks = [spec.name for spec in study.benchmarks]
    if is_whole:
        check_paper(study.paper, benchmarks)
    if is_whole and not benchmarks and not study.tables:
        raise UserError("the study names no benchmark. Add `benchmarks:`.")
    for what, names in [("benchmark", benchmarks), ("model", [m.name for m in study.models])]:
        if twice := [name for name in names if names.count(name) > 1]:
            raise UserError(f'two different {what} entries are named "{twice[0]}". Rename one.')
    tied = [*study.responses, *study.humans, *study.retrieval, *study.screening]
    used = [getattr(entry, "benchmark", "") for entry in tied]
    for name in used + study.judged + [name for run in study.all_runs() for name in run.benchmarks]:
        if name not in benchmarks:
            raise UserError(
                f'"{name}" is not among the study\'s benchmarks. {suggest(name, benchmarks)}'
            )
    roles = [*study.judge, study.grader, study.captioner, study.tagger, study.error_labeller]
    roles += [spec.transcriber for spec in study.models]
    for role in roles + [name for run in study.all_runs() for name in run.models]:
        if role is not None:
            study.model(role)
