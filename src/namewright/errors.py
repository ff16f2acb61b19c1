"""The errors that users are meant to read."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

# How the system, threads, C++ and onnxruntime say it. They share no class with MemoryError.
_NO_MEMORY = re.compile(
    "Cannot allocate memory|failed to map segment|can't start new thread|bad_alloc|Failed to allocate memory"
)


class NamewrightError(Exception):
    """Something is wrong with the input or the request. The message names the file and the cause."""


class SourceSyntaxError(NamewrightError):
    """The input is not a valid program. Lines and columns count from 1."""

    def __init__(self, path: str, line: int, column: int, cause: str) -> None:
        super().__init__(path, line, column, cause)
        self.path, self.line, self.column, self.cause = path, line, column, cause

    def __str__(self) -> str:
        return f"{self.path}:{self.line}:{self.column}: syntax error: {self.cause}"


class UnfitData(NamewrightError):
    """A model cannot be trained on these graphs. The message does not name their file yet."""


class VerificationError(NamewrightError):
    """The self-check found that the output differs from the input in more than names and layout."""


class OutOfMemory(NamewrightError):
    """The input may be sound, and work on a larger machine."""


def is_out_of_memory(error: Exception) -> bool:
    return isinstance(error, MemoryError) or bool(_NO_MEMORY.search(str(error)))


@contextmanager
def needing_memory(filename: str | None = None) -> Iterator[None]:
    try:
        yield
    except NamewrightError:
        raise
    except Exception as error:
        if is_out_of_memory(error):
            raise OutOfMemory(f"{filename}: out of memory" if filename else "out of memory") from error
        raise


@contextmanager
def needing_extra(extra: str) -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        raise NamewrightError(
            f"this command needs {error.name}; install the {extra} extra: "
            f"pip install '.[{extra}]' in a checkout"
        ) from error


@contextmanager
def self_checking(filename: str) -> Iterator[None]:
    try:
        yield
    except VerificationError as error:
        raise VerificationError(
            f"{filename}: the self-check failed, which is a bug in namewright: {error}"
        ) from error
