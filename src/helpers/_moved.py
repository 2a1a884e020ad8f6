"""Released import paths, and where each now lives."""

import sys
from functools import partial
from importlib import import_module
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import ModuleType
from typing import Any, cast

# Under `helpers`: "module" for a whole one, and "module:name" for a name that left its module.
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
    "commands.ask": "cli.ask",
    "commands.explore": "cli.explore",
    "commands.new": "cli.new",
    "commands.score": "cli.score",
    "curation": "authoring.curation",
    "curation.duplicates": "authoring.curation.duplicates",
    "curation.job": "authoring.curation.job",
    "curation.neighbours": "authoring.curation.neighbours",
    "curation.split": "authoring.curation.split",
    "curation.tag_files": "review.labels.tag_files",
    "curation.tagger": "authoring.curation.tagger",
    "curation.validity": "authoring.curation.validity",
    "curation.votes": "review.labels.tag_votes",
    "english_numbers": "media.english_numbers",
    "extras": "study.extras",
    "failures": "review.failures",
    "failures.cards": "review.failures.cards",
    "failures.case_pages": "review.failures.case_pages",
    "failures.casebook": "review.failures.casebook",
    "failures.media_tags": "review.failures.media_tags",
    "failures.overlap": "review.failures.overlap",
    "failures.patterns": "review.failures.failure_patterns",
    "failures.proposals": "review.failures.proposals",
    "files": "benchmarks.files",
    "files.answering": "benchmarks.files.answering",
    "files.attachments": "benchmarks.files.attachments",
    "files.cells": "benchmarks.files.rows",
    "files.columns": "benchmarks.files.columns",
    "files.encoding": "benchmarks.files.encoding",
    "files.export": "benchmarks.files.export",
    "files.grids": "benchmarks.files.grids",
    "files.grids:workbook": "benchmarks.files.workbooks",
    "files.humans": "benchmarks.files.humans_file",
    "files.items": "benchmarks.files.items_file",
    "files.json_records": "benchmarks.files.json_records",
    "files.layouts": "benchmarks.files.layouts",
    "files.limits": "benchmarks.files.limits",
    "files.logs": "benchmarks.files.logs",
    "files.logs.inspect_ai": "benchmarks.files.logs.inspect_ai",
    "files.logs.lm_eval": "benchmarks.files.logs.lm_eval",
    "files.logs.sample": "benchmarks.files.logs.sample",
    "files.numbers": "benchmarks.files.number_columns",
    "files.options": "benchmarks.files.option_columns",
    "files.responses": "benchmarks.files.responses_file",
    "files.tables": "benchmarks.files.table_file",
    "garbage": "study.garbage",
    "generators": "authoring.generators",
    "generators.logic": "authoring.generators.logic",
    "generators.logic.argument_analysis": "authoring.generators.logic.argument_analysis",
    "generators.logic.artificial_language": "authoring.generators.logic.artificial_language",
    "generators.logic.blood_relations": "authoring.generators.logic.blood_relations",
    "generators.logic.dealing": "authoring.generators.logic.dealing",
    "generators.logic.definition_matching": "authoring.generators.logic.definition_matching",
    "generators.logic.drafts": "authoring.generators.logic.question_drafts",
    "generators.logic.essential_part": "authoring.generators.logic.essential_part",
    "generators.logic.logical_sequence": "authoring.generators.logic.logical_sequence",
    "generators.logic.odd_one_out": "authoring.generators.logic.odd_one_out",
    "generators.logic.propositions": "authoring.generators.logic.propositions",
    "generators.logic.situational_judgement": "authoring.generators.logic.situational_judgement",
    "generators.logic.syllogism": "authoring.generators.logic.syllogism",
    "generators.logic.textual_entailment": "authoring.generators.logic.textual_entailment",
    "generators.maths": "authoring.generators.maths",
    "generators.maths.charts": "authoring.generators.maths.charts",
    "generators.maths.everyday": "authoring.generators.maths.everyday",
    "generators.maths.family": "authoring.generators.maths.family",
    "generators.maths.functions": "authoring.generators.maths.functions",
    "generators.maths.patterns": "authoring.generators.maths.sequences",
    "generators.maths.plane": "authoring.generators.maths.plane",
    "generators.maths.render": "authoring.generators.maths.render",
    "generators.maths.scene": "authoring.generators.maths.figure_scene",
    "generators.maths.solid": "authoring.generators.maths.solid",
    "generators.rebus": "authoring.generators.rebus",
    "generators.rebus.drawing": "authoring.generators.rebus.puzzle_drawing",
    "generators.rebus.layers": "authoring.generators.rebus.layers",
    "generators.rebus.scenes": "authoring.generators.rebus.scenes",
    "handover": "study.handover",
    "inference": "models.inference",
    "labels": "review.labels",
    "labels.items": "review.labels.item_labels",
    "labels.journal": "review.labels.journal",
    "labels.replies": "review.labels.reply_labels",
    "model_spec": "study.model_spec",
    "models.endpoint.client": "study.endpoint_client",
    "models.keys": "study.api_keys",
    "models.run_context": "study.run_context",
    "models.worker": "models.cluster_worker",
    "pipeline": "cli.pipeline",
    "pipeline.execute": "cli.pipeline.execute",
    "pipeline.kernel": "cli.pipeline.kernel",
    "pipeline.launcher": "cli.pipeline.launcher",
    "pipeline.paper": "cli.pipeline.build_paper",
    "pipeline.preload": "cli.pipeline.preload",
    "pipeline.stamps": "cli.pipeline.stamps",
    "pipeline.stamps:any_is_back": "cli.pipeline.missing_sources",
    "pipeline.tracing": "cli.pipeline.digests",
    "providers": "study.providers",
    "report.html": "report.report_page",
    "retrieval": "models.retrieval",
    "scoring.commitments": "scoring.cues",
    "scoring.commitments:Commitment": "scoring.reading:Candidate",
    "scoring.commitments:commitments": "scoring.cues:candidates",
    "scoring.enclosed:Enclosed": "scoring.reading:Candidate",
    "scoring.options": "scoring.choice",
    "scoring.options:Options": "scoring.choice:ChoiceReader",
    "scoring.phrase:alternatives": "scoring.matching",
    "scoring.phrase:lenient_match": "scoring.matching",
    "scoring.phrase:naive_match": "scoring.matching",
    "scoring.wording:half_width": "scoring.markup",
    "scoring.wording:without_markup": "scoring.markup",
    "specimen": "review.specimen",
    "study:StudyPath": "study.entry",
    "trimodal": "authoring.trimodal",
    "trimodal.checks": "authoring.trimodal.checks",
    "trimodal.description": "authoring.trimodal.description",
    "trimodal.draft": "authoring.trimodal.draft",
    "trimodal.finish": "authoring.trimodal.finish",
    "trimodal.review": "authoring.trimodal.review",
    "trimodal.steps": "authoring.trimodal.steps",
    "trimodal.testmini": "authoring.trimodal.testmini",
    "widgets": "review.widgets",
    "widgets.annotate": "review.widgets.annotate",
    "widgets.explorer": "review.widgets.explorer",
    "widgets.finder": "review.widgets.finder",
    "widgets.form": "review.widgets.form",
    "widgets.label_form": "review.widgets.label_form",
    "widgets.media_loader": "review.widgets.media_loader",
    "widgets.walk": "review.widgets.walk",
}


def _home(place: str) -> tuple[ModuleType, str]:
    module, _, name = place.partition(":")
    return import_module(f"helpers.{module}"), name


def _forward(old: str, name: str) -> Any:
    """What `from helpers.OLD import NAME` gave."""
    if f"{old}.{name}" in MOVED:
        return import_module(f"helpers.{old}.{name}")
    if not (place := MOVED.get(f"{old}:{name}") or MOVED.get(old)):
        raise AttributeError(f"module 'helpers.{old}' has no attribute '{name}'")
    module, renamed = _home(place)
    if name == "__all__":
        return getattr(module, name, [inner for inner in vars(module) if inner[0] != "_"])
    return getattr(module, renamed or name)


class _Forwarder(ModuleType):
    """Stands at an old path. What is set on it, as by a patch, reaches the real module."""

    def __setattr__(self, name: str, value: Any) -> None:
        if name.startswith("__") or isinstance(value, _Forwarder):
            super().__setattr__(name, value)
        else:
            vars(self).setdefault("_unpatched", {}).setdefault(name, getattr(self, name, None))
            setattr(_home(MOVED[self.__name__.removeprefix("helpers.")])[0], name, value)

    def __delattr__(self, name: str) -> None:
        setattr(self, name, self._unpatched[name])  # a patch is undone by deleting it


class _Finder:
    def find_spec(self, fullname: str, path: Any, target: Any = None) -> ModuleSpec | None:
        package, _, old = fullname.partition(".")
        if package == "helpers" and old in MOVED:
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
    vars(module)["__getattr__"] = partial(_forward, module.__name__.removeprefix("helpers."))


_LEFT = {old.partition(":")[0] for old in MOVED if ":" in old}
sys.meta_path.insert(0, _Finder())
