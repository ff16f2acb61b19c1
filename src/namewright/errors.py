"""The errors that users are meant to read."""


class NamewrightError(Exception):
    """Something is wrong with the input or the request. The message names the file and the cause."""


class SourceSyntaxError(NamewrightError):
    """The input is not a valid program. Lines and columns count from 1."""

    def __init__(self, path: str, line: int, column: int, cause: str) -> None:
        super().__init__(path, line, column, cause)
        self.path, self.line, self.column, self.cause = path, line, column, cause

    def __str__(self) -> str:
        return f"{self.path}:{self.line}:{self.column}: syntax error: {self.cause}"


class VerificationError(NamewrightError):
    """The self-check found that the output differs from the input in more than names and layout."""
