"""`namewright recover`."""

import sys
import time
from collections import Counter
from itertools import combinations
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from namewright import outputs
from namewright.cli.options import Jobs, ModelFile
from namewright.cli.terminal import complain, counted, favour_threads, say, showing_progress, warn
from namewright.errors import NamewrightError
from namewright.files import is_same_file, reporting, write_atomically
from namewright.forks import allowing_forks
from namewright.languages.javascript.source_type import SourceType
from namewright.languages.reading import AnyDialect, dialect_of
from namewright.outputs import FileReport
from namewright.recovery import Options, read_references, recover
from namewright.results import Origin
from namewright.sources import DIALECTS, read_stream

if TYPE_CHECKING:
    from namewright.references.pins import Pins

_STREAM = Path("-")
_ORIGINS = {
    Origin.PIN: "pinned",
    Origin.SOURCE_MAP: "from its source map",
    Origin.REFERENCE: "from references",
}


def recover_command(
    source: Annotated[Path, typer.Argument(metavar="INPUT", help="A file, a folder, or - for stdin.")],
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="Write to this file or folder, not to stdout.")
    ] = None,
    in_place: Annotated[bool, typer.Option("--in-place", help="Overwrite the input.")] = False,
    rename_all: Annotated[
        bool, typer.Option("--all", help="Rename every local that can be, not only machine-made names.")
    ] = False,
    layout: Annotated[
        bool, typer.Option("--format/--no-format", help="Lay JavaScript out for reading, or keep its layout.")
    ] = True,
    min_confidence: Annotated[
        float, typer.Option(min=0, max=1, help="Keep the old name where the new one is less sure than this.")
    ] = 0,
    source_map: Annotated[
        bool,
        typer.Option(
            "--source-map", help="Write a map from output to input: OUTPUT.map, or inline on stdout."
        ),
    ] = False,
    names: Annotated[
        Path | None,
        typer.Option(help="Write each name's position, origin and alternatives to this JSON file."),
    ] = None,
    reference: Annotated[
        list[Path] | None,
        typer.Option(help="Take names from known code: a file, folder, index or earlier output. Repeatable."),
    ] = None,
    pin: Annotated[
        Path | None,
        typer.Option(help="Names that win: an edited --names file, or a JSON object from old names to new."),
    ] = None,
    input_map: Annotated[
        bool, typer.Option(help="Use the names in the input's own source map, inline or beside it.")
    ] = True,
    source_type: Annotated[
        SourceType | None,
        typer.Option(help="A script's top-level names are globals, and stay. Detected by default."),
    ] = None,
    dialect: Annotated[
        AnyDialect | None, typer.Option(help="By default the suffix decides; stdin is JavaScript.")
    ] = None,
    model: ModelFile = None,
    jobs: Jobs = None,
    quiet: Annotated[bool, typer.Option("--quiet", "-q", help="Print no summary.")] = False,
) -> None:
    """Give readable names to minified JavaScript, TypeScript or Python, or decompiled Java, C# or C."""
    started = time.perf_counter()
    favour_threads()
    options = Options(
        rename_all=rename_all,
        layout=layout,
        min_confidence=min_confidence,
        source_type=source_type,
        dialect=dialect,
        model=model,
        reference=reference,
        input_map=input_map,
    )
    output = None if output == _STREAM else output
    if names and dialect_of(names):
        raise NamewrightError(f"{names}: --names writes JSON, and will not put it in a source file")
    indexes = [path for path in reference or () if path.suffix.lower() not in DIALECTS and not path.is_dir()]
    for index in indexes:
        _refuse_overlaps({"a reference": index, "the output": output, "the names file": names})
    _refuse_overlaps({"the pins": pin, "the output": output})
    is_folder = source != _STREAM and source.is_dir()
    rewrites_pins = bool(pin and names and is_same_file(pin, names))
    if pin:
        options["pin"] = _read_pins(pin, for_one_file_only=rewrites_pins and not is_folder)
    if is_folder:
        reports = []
        with showing_progress() as progress:
            for report in outputs.recover_folder(
                source, output, in_place=in_place, source_map=source_map, names=bool(names), jobs=jobs,
                progress=progress, **options,
            ):  # fmt: skip
                reports.append(report)
                if report.error:
                    complain(report.error)
    else:
        target = _target(source, output, in_place)
        _refuse_overlaps(
            {
                "the input": None if in_place or source == _STREAM else source,
                "the output": target,
                "the source map": outputs.map_path(target) if target and source_map else None,
                "the names file": names,
                "the model": model,
            }
        )
        reports = [_recover_one(source, target, source_map, bool(names), jobs, options)]
    warn([warning for report in reports for warning in report.warnings])
    has_failed = any(report.error for report in reports)
    if names and rewrites_pins and has_failed:
        say(f"{names}: is left as it was, so that the pins of the files that failed are not lost")
    elif names:
        write_atomically(names, outputs.names_report(reports))
    if not quiet:
        say(_summary(reports, time.perf_counter() - started))
        if reference:
            say(_recognised(reports))
    if has_failed:
        sys.exit(1)


def _target(source: Path, output: Path | None, in_place: bool) -> Path | None:
    if in_place and (output or source == _STREAM):
        raise NamewrightError("--in-place takes a file or a folder, and no --output")
    if output and output.is_dir():
        if source == _STREAM:
            raise NamewrightError(f"{output}: is a folder; name a file in it")
        return output / source.name
    return source if in_place else output


def _refuse_overlaps(paths: dict[str, Path | None]) -> None:
    for (role, path), (other_role, other) in combinations(paths.items(), 2):
        if path and other and is_same_file(path, other):
            advice = (
                "; pass --in-place to overwrite it"
                if (role, other_role) == ("the input", "the output")
                else ""
            )
            raise NamewrightError(f"{other}: is both {role} and {other_role}{advice}")


def _read_pins(path: Path, *, for_one_file_only: bool) -> "Pins":
    from namewright.references.pins import read_pins

    pins = read_pins(path)
    if for_one_file_only and len(pins.by_input) > 1:
        raise pins.refusal("has entries for several files, which --names would replace with those of one")
    if not any(pins.by_input.values()):
        warn([f"{path}: pins nothing; change the `new` of an entry to pin it"])
    return pins


def _recover_one(
    source: Path, output: Path | None, source_map: bool, names: bool, jobs: int | None, options: Options
) -> FileReport:
    with reporting("<stdin>" if source == _STREAM else source):
        piped = read_stream(sys.stdin.buffer) if source == _STREAM else None
        if piped is None:
            source.stat()  # before the references, which may take minutes
    warnings: list[str] = []
    with allowing_forks(jobs != 1), showing_progress(has_thread=False) as progress:
        options["reference"] = read_references(options["reference"], warnings, jobs, progress)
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
    return FileReport.of(recovery, names=names)


def _recognised(reports: list[FileReport]) -> str:
    packages = sum((one.packages for one in reports), Counter[str]())
    listed = [f"{package} ({counted(count, 'name')})" for package, count in packages.most_common()]
    return f"recognised: {', '.join(listed) or 'no package'}"


def _summary(reports: list[FileReport], seconds: float) -> str:
    renamed, variables = sum(one.renamed for one in reports), sum(one.variables for one in reports)
    kept, failed = sum(one.kept_for_safety for one in reports), sum(bool(one.error) for one in reports)
    subject = reports[0].path if len(reports) == 1 else counted(len(reports), "file")
    parts = [f"renamed {renamed:,} of {counted(variables, 'variable')} in {seconds:.1f} s"]
    origins = sum((one.origins for one in reports), Counter[Origin]())
    parts += [f"{origins[origin]:,} {words}" for origin, words in _ORIGINS.items() if origins[origin]]
    parts += [f"{kept:,} kept for safety"] * bool(kept) + [f"{counted(failed, 'file')} failed"] * bool(failed)
    return f"{subject}: {', '.join(parts)}"
