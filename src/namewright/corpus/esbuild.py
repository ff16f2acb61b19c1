"""Giving source files the syntax that a minifier leaves, while their names stay."""

import json
import re
import shutil
import subprocess
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

from namewright.errors import NamewrightError
from namewright.files import reporting
from namewright.rewrite.source_map import named_positions

VERSION = "0.28.2"
JSX_MODES = ("transform", "automatic", "preserve")

# Never --keep-names, which writes the answers into the code.
_OPTIONS = (
    *("--minify-syntax", "--sourcemap=external", "--sources-content=false", "--legal-comments=none"),
    *("--loader:.js=jsx", "--log-level=error", "--log-limit=0", "--color=false", "--outdir=out"),
    '--tsconfig-raw={"compilerOptions":{"experimentalDecorators":true,"useDefineForClassFields":false}}',
)
_FILES_PER_CALL = 1000
_ERROR = re.compile(r"\[ERROR\] (.*)\n\n +(\d+\.\w+):(\d+):")

# esbuild calls a shadowing `node` `node2`. A comment of this form before such a name gives the original.
ORIGINAL_NAME = re.compile(rb"/\*=([^*]+)\*/")


@dataclass
class Lowered:
    files: dict[str, str] = field(default_factory=dict)  # plain JavaScript, one statement a line
    rejected: dict[str, str] = field(default_factory=dict)  # the cause, by path


def find_esbuild(given: Path | None) -> str:
    program = shutil.which(given or "esbuild")
    found = program and subprocess.run([program, "--version"], capture_output=True, text=True).stdout.strip()
    if not program or found != VERSION:
        raise NamewrightError(
            f"{given or 'esbuild'}: version {VERSION} is needed, and {found or 'none'} was found; "
            f"run `npm install --global esbuild@{VERSION}` or pass --esbuild"
        )
    return str(Path(program).absolute())


def lower(files: dict[str, str], esbuild: str, jsx: str) -> Lowered:
    lowered = Lowered()
    paths = sorted(files)
    for first in range(0, len(paths), _FILES_PER_CALL):
        with TemporaryDirectory(prefix="namewright-") as scratch, reporting(scratch):
            # Numbers for names: a repository's own paths never reach the disk or the command line.
            pending = {
                f"{n}{Path(path).suffix}": path
                for n, path in enumerate(paths[first : first + _FILES_PER_CALL])
            }
            for name, path in pending.items():
                Path(scratch, name).write_text(files[path], encoding="utf-8")
            _run(Path(scratch), [esbuild, *_OPTIONS, f"--jsx={jsx}"], pending, lowered)
            for name, path in pending.items():
                output = Path(scratch, "out", name).with_suffix(".js")
                source_map = json.loads(output.with_suffix(".js.map").read_bytes())
                code = output.read_text(encoding="utf-8")
                lowered.files[path] = _with_original_names(code, source_map["mappings"], source_map["names"])
    return lowered


def _run(folder: Path, command: list[str], pending: dict[str, str], lowered: Lowered) -> None:
    """One bad file makes esbuild write nothing, so it runs again without those."""
    while pending:
        run = subprocess.run([*command, *pending], cwd=folder, capture_output=True)
        if not run.returncode:
            return
        report = run.stderr.decode(errors="replace")
        causes = {
            name: f"line {line}: {cause}"
            for cause, name, line in _ERROR.findall(report)[::-1]
            if name in pending
        }
        if not causes:
            raise NamewrightError(f"esbuild failed: {report.strip()[:300]}")
        for name, cause in causes.items():
            lowered.rejected[pending.pop(name)] = cause


def _with_original_names(code: str, mappings: str, names: list[str]) -> str:
    lines = code.split("\n")
    for number, column, name in reversed(named_positions(mappings, names)):
        line, after = lines[number], column + len(name)
        if line[column:after] == name and line[after : after + 1].isdigit():
            lines[number] = f"{line[:column]}/*={name}*/{line[column:]}"
    # What precedes the first mapped line is esbuild's own helpers.
    unmapped = len(mappings) - len(mappings.lstrip(";")) if mappings.strip(";") else 0
    return "\n".join(lines[unmapped:])
