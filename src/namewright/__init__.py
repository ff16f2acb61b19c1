"""Gives code good names: minified JavaScript in, the same program with readable names out."""

from namewright.errors import NamewrightError, SourceSyntaxError, VerificationError
from namewright.outputs import FileReport, recover_folder
from namewright.predict.model import Model, load_model
from namewright.recovery import recover
from namewright.results import Alternative, Name, Recovery

__all__ = [
    "Alternative",
    "FileReport",
    "Model",
    "Name",
    "NamewrightError",
    "Recovery",
    "SourceSyntaxError",
    "VerificationError",
    "load_model",
    "recover",
    "recover_folder",
]
