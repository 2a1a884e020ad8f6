"""Released import paths, and where each now lives."""

import sys
from functools import partial
from importlib import import_module
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import ModuleType
from typing import Any, cast

# Under `helpers`: "module" for a whole one, "module:name" for a name that left its module, and
# "module:Class.name" for a member that left its class. A package takes along the modules that
# kept their names.
MOVED = {
    "audit.cells": "audit.printed_cells",
    "audit.drawing": "audit.redrawing",
    "audit.papers": "audit.printed_tables",
    "benchmarks.agieval": "benchmarks.catalogue.agieval",
    "benchmarks.catalogue:CATALOGUE": "study.registry:BENCHMARKS",
    "benchmarks.chaosnli": "benchmarks.catalogue.chaosnli",
    "benchmarks.columbus": "benchmarks.catalogue.columbus",
    "benchmarks.mathv": "benchmarks.catalogue.mathv",
    "benchmarks.ragni": "benchmarks.catalogue.ragni",
    "benchmarks.reasoning_gym": "benchmarks.catalogue.reasoning_gym",
    "benchmarks.rebus": "benchmarks.catalogue.rebus",
    "benchmarks.rebus_2024": "benchmarks.catalogue.rebus_2024",
    "commands": "cli",
    "curation": "authoring.curation",
    "curation.tag_files": "review.labels.tag_files",
    "curation.votes": "review.labels.tag_votes",
    "english_numbers": "media.english_numbers",
    "extras": "study.extras",
    "failures": "review.failures",
    "failures.patterns": "review.failures.failure_patterns",
    "files": "benchmarks.files",
    "files.cells": "benchmarks.files.rows",
    "files.grids:workbook": "benchmarks.files.workbooks",
    "files.humans": "benchmarks.files.humans_file",
    "files.items": "benchmarks.files.items_file",
    "files.logs:log_items": "_retired",
    "files.logs:log_responses": "_retired",
    "files.numbers": "benchmarks.files.number_columns",
    "files.options": "benchmarks.files.option_columns",
    "files.responses": "benchmarks.files.responses_file",
    "files.tables": "benchmarks.files.table_file",
    "garbage": "study.garbage",
    "generators": "authoring.generators",
    "generators.logic.drafts": "authoring.generators.logic.question_drafts",
    "generators.maths.patterns": "authoring.generators.maths.sequences",
    "generators.maths.scene": "authoring.generators.maths.figure_scene",
    "generators.rebus.drawing": "authoring.generators.rebus.puzzle_drawing",
    "handover": "study.handover",
    "inference": "models.inference",
    "labels": "review.labels",
    "labels.items": "review.labels.item_labels",
    "labels.replies": "review.labels.reply_labels",
    "model_spec": "study.model_spec",
    "models.endpoint.client": "study.endpoint_client",
    "models.keys": "study.api_keys",
    "models.local.cpu_tuning:pack_linear_layers": "_retired",
    "models.run_context": "study.run_context",
    "models.worker": "models.cluster_worker",
    "pipeline": "cli.pipeline",
    "pipeline.paper": "cli.pipeline.build_paper",
    "pipeline.paper:SIDE_BY_SIDE": "cli.pipeline.schedule",
    "pipeline.paper:WAITS_FOR": "cli.pipeline.build_plan",
    "pipeline.stamps:Stamp": "_retired",
    "pipeline.stamps:any_is_back": "cli.pipeline.missing_sources",
    "pipeline.tracing": "cli.pipeline.digests",
    "pipeline.tracing:watcher": "_retired",
    "providers": "study.providers",
    "report.html": "report.report_page",
    "retrieval": "models.retrieval",
    "scoring.commitments": "scoring.cues",
    "scoring.commitments:Commitment": "_retired",
    "scoring.commitments:commitments": "_retired",
    "scoring.enclosed": "scoring.cues",
    "scoring.enclosed:Enclosed": "_retired",
    "scoring.enclosed:enclosed_answers": "_retired",
    "scoring.options": "scoring.choice",
    "scoring.options:Options": "_retired",
    "scoring.phrase:alternatives": "scoring.matching",
    "scoring.phrase:lenient_match": "scoring.matching",
    "scoring.phrase:naive_match": "scoring.matching",
    "scoring.reading:Reader.committed": "_retired",
    "scoring.reading:Reader.takes_any_words": "_retired",
    "scoring.reading:Reader.unmarked": "_retired",
    "scoring.reading:sentences": "_retired",
    "scoring.wording:half_width": "scoring.markup",
    "scoring.wording:pattern": "_retired",
    "scoring.wording:without_markup": "scoring.markup",
    "specimen": "review.specimen",
    "study:StudyPath": "study.entry",
    "trimodal": "authoring.trimodal",
    "widgets": "review.widgets",
}


def _now_at(old: str) -> str | None:
    package, _, name = old.rpartition(".")
    if old in MOVED or not (package and (home := _now_at(package))):
        return MOVED.get(old)
    folder = Path(__file__).parent.joinpath(*home.split("."))
    return f"{home}.{name}" if PathFinder.find_spec(name, [str(folder)]) else None


def _home(old: str, name: str) -> tuple[ModuleType, str]:
    """The module that now has the name, and what it is called there."""
    if not (place := MOVED.get(f"{old}:{name}") or _now_at(old)):
        raise AttributeError(f"module 'helpers.{old}' has no attribute '{name}'")
    module, _, renamed = place.partition(":")
    return import_module(f"helpers.{module}"), renamed or name.rpartition(".")[2]


def _names_that_left(old: str) -> list[str]:
    return [key.partition(":")[2] for key in MOVED if key.startswith(f"{old}:")]


def _forward(old: str, name: str) -> Any:
    """What `from helpers.OLD import NAME` gave."""
    if _now_at(f"{old}.{name}"):
        return import_module(f"helpers.{old}.{name}")
    if name == "__all__":
        now = vars(import_module(f"helpers.{_now_at(old) or old}"))
        public = now.get(name, [inner for inner in now if inner[0] != "_"])
        return [*public, *filter(str.isidentifier, _names_that_left(old))]
    return getattr(*_home(old, name))


class _Member:
    """Stands in a class for a member that left it, whose home is imported only when it is used."""

    def __init__(self, old: str, name: str) -> None:
        self._place = old, name

    def __get__(self, instance: object, owner: type) -> Any:
        return getattr(*_home(*self._place)).__get__(instance, owner)


class _Forwarder(ModuleType):
    """Stands at an old path. What is set on it, as by a patch, reaches the real module."""

    def __setattr__(self, name: str, value: Any) -> None:
        if name.startswith("__") or isinstance(value, _Forwarder):
            super().__setattr__(name, value)
        else:
            vars(self).setdefault("_unpatched", {}).setdefault(name, getattr(self, name, None))
            setattr(*_home(self.__name__.removeprefix("helpers."), name), value)

    def __delattr__(self, name: str) -> None:
        setattr(self, name, self._unpatched[name])  # a patch is undone by deleting it


class _Finder:
    def find_spec(self, fullname: str, path: Any, target: Any = None) -> ModuleSpec | None:
        package, _, old = fullname.partition(".")
        if package == "helpers" and _now_at(old):
            return ModuleSpec(fullname, cast(Any, self), is_package=True)
        if package == "helpers" and old in _LEFT and (spec := PathFinder.find_spec(fullname, path)):
            spec.loader = _Forwarding(fullname, str(spec.origin))
            return spec
        return None

    def create_module(self, spec: ModuleSpec) -> ModuleType:
        return _Forwarder(spec.name)

    def exec_module(self, module: ModuleType) -> None:
        _add_forwarding(module)


class _Forwarding(SourceFileLoader):
    """Loads a module that is still there, and forwards the names that left it."""

    def exec_module(self, module: ModuleType) -> None:
        super().exec_module(module)
        _add_forwarding(module)


def _add_forwarding(module: ModuleType) -> None:
    old = module.__name__.removeprefix("helpers.")
    vars(module)["__getattr__"] = partial(_forward, old)
    for name in _names_that_left(old):
        owner, _, member = name.partition(".")
        if member:
            setattr(getattr(module, owner), member, _Member(old, name))


_LEFT = {old.partition(":")[0] for old in MOVED if ":" in old}
sys.meta_path.insert(0, _Finder())
