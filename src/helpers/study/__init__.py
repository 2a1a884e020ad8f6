"""The study file, its entries for models and providers, and the registry of plug-ins."""

from helpers.study.file_specs import BenchmarkSpec, FileEntry, HumansSpec, ResponsesSpec
from helpers.study.study_file import RetrievalSpec, Run, ScreeningSpec, Study, load_study

__all__ = [
    "BenchmarkSpec",
    "FileEntry",
    "HumansSpec",
    "ResponsesSpec",
    "RetrievalSpec",
    "Run",
    "ScreeningSpec",
    "Study",
    "load_study",
]
