"""Gives code good names: minified JavaScript in, the same program with readable names out."""

import os
from importlib import import_module
from typing import TYPE_CHECKING

from namewright.errors import NamewrightError, SourceSyntaxError, VerificationError

os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")  # or onnxruntime reports its use to Microsoft

if TYPE_CHECKING:
    from namewright.checking.findings import Edit, Finding, Rename, Report, Rule
    from namewright.checking.project import check
    from namewright.checking.review import Review
    from namewright.checking.settings import Settings, SettingsError
    from namewright.embedding import Embedded, Similar, clones, embed, similar, write_word_vectors
    from namewright.outputs import FileReport, recover_folder
    from namewright.predict.model import Model
    from namewright.predict.namers import load_function_model
    from namewright.recovery import recover
    from namewright.references.library import IndexReport, References, load_references, write_index
    from namewright.results import Alternative, Name, Origin, Recovery
    from namewright.suggestion import Evidence, Suggested, Suggestion, suggest
    from namewright.targets import Place
    from namewright.variable_models import load_model

# Each is imported when it is first used, so that no command waits for another's code.
_HOMES = {
    "checking.findings": ("Edit", "Finding", "Rename", "Report", "Rule"),
    "checking.project": ("check",),
    "checking.review": ("Review",),
    "checking.settings": ("Settings", "SettingsError"),
    "embedding": ("Embedded", "Similar", "clones", "embed", "similar", "write_word_vectors"),
    "outputs": ("FileReport", "recover_folder"),
    "predict.model": ("Model",),
    "predict.namers": ("load_function_model",),
    "recovery": ("recover",),
    "references.library": ("IndexReport", "References", "load_references", "write_index"),
    "results": ("Alternative", "Name", "Origin", "Recovery"),
    "suggestion": ("Evidence", "Suggested", "Suggestion", "suggest"),
    "targets": ("Place",),
    "variable_models": ("load_model",),
}

__all__ = [
    "Alternative",
    "Edit",
    "Embedded",
    "Evidence",
    "FileReport",
    "Finding",
    "IndexReport",
    "Model",
    "Name",
    "NamewrightError",
    "Origin",
    "Place",
    "Recovery",
    "References",
    "Rename",
    "Report",
    "Review",
    "Rule",
    "Settings",
    "SettingsError",
    "Similar",
    "SourceSyntaxError",
    "Suggested",
    "Suggestion",
    "VerificationError",
    "check",
    "clones",
    "embed",
    "load_function_model",
    "load_model",
    "load_references",
    "recover",
    "recover_folder",
    "similar",
    "suggest",
    "write_index",
    "write_word_vectors",
]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        for module, names in _HOMES.items():
            if name in names:
                return getattr(import_module(f"{__name__}.{module}"), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__
