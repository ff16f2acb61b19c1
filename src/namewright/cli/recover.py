"""`namewright recover`."""

import sys
import time
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from namewright import outputs
from namewright.cli.options import Jobs, ModelFile
from namewright.cli.recovering import STREAM, recover_file, refuse_overlaps, summary
from namewright.cli.terminal import complain, counted, favour_threads, say, showing_progress, warn
from namewright.errors import NamewrightError
from namewright.files import is_same_file, write_atomically
from namewright.languages.javascript.source_type import SourceType
from namewright.languages.reading import AnyDialect, dialect_of
from namewright.outputs import FileReport
from namewright.recovery import Options
from namewright.sources import DIALECTS

if TYPE_CHECKING:
    from namewright.references.pins import Pins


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
    output = None if output == STREAM else output
    if names and dialect_of(names):
        raise NamewrightError(f"{names}: --names writes JSON, and will not put it in a source file")
    indexes = [path for path in reference or () if path.suffix.lower() not in DIALECTS and not path.is_dir()]
    for index in indexes:
        refuse_overlaps({"a reference": index, "the output": output, "the names file": names})
    refuse_overlaps({"the pins": pin, "the output": output})
    is_folder = source != STREAM and source.is_dir()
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
        reports = [
            recover_file(
                source, output, options, in_place=in_place, source_map=source_map, names=names, jobs=jobs
            )
        ]
    warn([warning for report in reports for warning in report.warnings])
    has_failed = any(report.error for report in reports)
    if names and rewrites_pins and has_failed:
        say(f"{names}: is left as it was, so that the pins of the files that failed are not lost")
    elif names:
        write_atomically(names, outputs.names_report(reports))
    if not quiet:
        say(summary(reports, time.perf_counter() - started))
        if reference:
            say(_recognised(reports))
    if has_failed:
        sys.exit(1)


def _read_pins(path: Path, *, for_one_file_only: bool) -> "Pins":
    from namewright.references.pins import read_pins

    pins = read_pins(path)
    if for_one_file_only and len(pins.by_input) > 1:
        raise pins.refusal("has entries for several files, which --names would replace with those of one")
    if not any(pins.by_input.values()):
        warn([f"{path}: pins nothing; change the `new` of an entry to pin it"])
    return pins


def _recognised(reports: list[FileReport]) -> str:
    packages = sum((one.packages for one in reports), Counter[str]())
    listed = [f"{package} ({counted(count, 'name')})" for package, count in packages.most_common()]
    return f"recognised: {', '.join(listed) or 'no package'}"
