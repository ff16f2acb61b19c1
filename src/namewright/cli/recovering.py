"""The work of `namewright recover` on one file, and its summary. Nothing here needs Typer."""

import sys
from collections import Counter
from itertools import combinations
from pathlib import Path

from namewright import outputs
from namewright.cli.terminal import counted, showing_progress
from namewright.errors import NamewrightError
from namewright.files import is_same_file, reporting
from namewright.forks import allowing_forks
from namewright.outputs import FileReport
from namewright.recovery import Options, read_references, recover
from namewright.results import Origin
from namewright.sources import read_stream

STREAM = Path("-")
_ORIGINS = {
    Origin.PIN: "pinned",
    Origin.SOURCE_MAP: "from its source map",
    Origin.REFERENCE: "from references",
}


def recover_file(
    source: Path,
    output: Path | None,
    options: Options,
    *,
    in_place: bool = False,
    source_map: bool = False,
    names: Path | None = None,
    jobs: int | None = None,
) -> FileReport:
    output = _target(source, output, in_place)
    model = options.get("model")
    refuse_overlaps(
        {
            "the input": None if in_place or source == STREAM else source,
            "the output": output,
            "the source map": outputs.map_path(output) if output and source_map else None,
            "the names file": names,
            "the model": model if isinstance(model, Path) else None,
        }
    )
    with reporting("<stdin>" if source == STREAM else source):
        piped = read_stream(sys.stdin.buffer) if source == STREAM else None
        if piped is None:
            source.stat()  # before the references, which may take minutes
    warnings: list[str] = []
    with allowing_forks(jobs != 1), showing_progress(has_thread=False) as progress:
        options["reference"] = read_references(options.get("reference"), warnings, jobs, progress)
        if piped is None:
            recovery = recover(source, progress=progress, **options)
        else:
            recovery = recover(piped, filename="<stdin>", progress=progress, **options)
    recovery.warnings += warnings
    if output:
        outputs.write_recovery(recovery, output, source_map=source_map)
    else:
        with reporting("<stdout>"), open(sys.stdout.fileno(), "wb", closefd=False) as stream:
            stream.write(outputs.with_inline_map(recovery) if source_map else recovery.code.encode())
    return FileReport.of(recovery, names=bool(names))


def _target(source: Path, output: Path | None, in_place: bool) -> Path | None:
    if in_place and (output or source == STREAM):
        raise NamewrightError("--in-place takes a file or a folder, and no --output")
    if output and output.is_dir():
        if source == STREAM:
            raise NamewrightError(f"{output}: is a folder; name a file in it")
        return output / source.name
    return source if in_place else output


def refuse_overlaps(paths: dict[str, Path | None]) -> None:
    for (role, path), (other_role, other) in combinations(paths.items(), 2):
        if path and other and is_same_file(path, other):
            advice = (
                "; pass --in-place to overwrite it"
                if (role, other_role) == ("the input", "the output")
                else ""
            )
            raise NamewrightError(f"{other}: is both {role} and {other_role}{advice}")


def summary(reports: list[FileReport], seconds: float) -> str:
    renamed, variables = sum(one.renamed for one in reports), sum(one.variables for one in reports)
    kept, failed = sum(one.kept_for_safety for one in reports), sum(bool(one.error) for one in reports)
    subject = reports[0].path if len(reports) == 1 else counted(len(reports), "file")
    parts = [f"renamed {renamed:,} of {counted(variables, 'variable')} in {seconds:.1f} s"]
    origins = sum((one.origins for one in reports), Counter[Origin]())
    parts += [f"{origins[origin]:,} {words}" for origin, words in _ORIGINS.items() if origins[origin]]
    parts += [f"{kept:,} kept for safety"] * bool(kept) + [f"{counted(failed, 'file')} failed"] * bool(failed)
    return f"{subject}: {', '.join(parts)}"
