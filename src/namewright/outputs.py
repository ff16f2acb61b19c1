"""Writing recovered programs, their source maps and their name reports, for one file or a folder."""

import base64
import json
import os
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Unpack, cast
from urllib.parse import quote

from namewright.errors import NamewrightError
from namewright.files import write_atomically
from namewright.languages.reading import dialect_of, is_script
from namewright.recovery import Options, read_references, recover
from namewright.results import NAMES_FORMAT_VERSION, Name, Origin, Recovery, stamp_of
from namewright.sources import source_files
from namewright.workers import Progress, in_processes, no_progress

if TYPE_CHECKING:
    from namewright.references.pins import Pins


@dataclass(frozen=True)
class FileReport:
    """What became of one file."""

    path: str
    error: str | None = None
    variables: int = 0
    renamed: int = 0
    kept_for_safety: int = 0
    names: list[Name] | None = None
    origins: Counter[Origin] = field(default_factory=Counter)
    packages: Counter[str] = field(default_factory=Counter)
    warnings: list[str] = field(default_factory=list)

    @classmethod
    def of(cls, recovery: Recovery, *, names: bool) -> "FileReport":
        return cls(
            recovery.filename,
            None,
            recovery.variables,
            recovery.renamed,
            recovery.kept_for_safety,
            recovery.names if names else None,
            recovery.origins,
            recovery.packages,
            recovery.warnings,
        )


def map_path(output: Path) -> Path:
    return output.with_name(f"{output.name}.map")


def with_inline_map(recovery: Recovery) -> bytes:
    encoded = base64.b64encode(recovery.source_map().encode()).decode()
    return _with_map_comment(recovery, f"data:application/json;base64,{encoded}")


def _with_map_comment(recovery: Recovery, url: str) -> bytes:
    if not is_script(recovery.naming.program.dialect):
        raise NamewrightError(f"{recovery.filename}: source maps are for JavaScript and TypeScript only")
    code = recovery.code.removesuffix("\n")
    return f"{code}\n//# sourceMappingURL={url}\n".encode()


def write_recovery(recovery: Recovery, output: Path, *, source_map: bool) -> None:
    if not source_map:
        write_atomically(output, recovery.code.encode())
        return
    source = Path(recovery.filename)
    if source.exists():
        source = Path(os.path.relpath(source, output.parent))
    mapping = recovery.source_map(source=quote(os.fsencode(source.as_posix())), file=output.name)
    code = _with_map_comment(recovery, quote(os.fsencode(map_path(output).name)))
    write_atomically(map_path(output), mapping.encode())
    write_atomically(output, code)


def names_report(reports: Iterable[FileReport]) -> bytes:
    """JSON with one name a line, so that it can be searched and compared as text too."""
    files = []
    for report in reports:
        if report.names is not None:
            rows = map(_as_json, report.names)
            files.append(f'{{"path": {json.dumps(report.path)}, "names": [\n' + ",\n".join(rows) + "\n]}")
    text = f'{{"format": {NAMES_FORMAT_VERSION}, "files": [\n' + ",\n".join(files) + "\n]}\n"
    return text.encode()


def _as_json(name: Name) -> str:
    alternatives = [other._asdict() for other in name.alternatives]
    return json.dumps({**vars(name), "alternatives": alternatives, "stamp": stamp_of(name.new)})


def recover_folder(
    folder: str | Path,
    output: str | Path | None = None,
    *,
    in_place: bool = False,
    source_map: bool = False,
    names: bool = False,
    jobs: int | None = 1,
    progress: Progress = no_progress,
    **options: Unpack[Options],
) -> Iterator[FileReport]:
    """Recovers the source files below `folder` into the same places below `output`.

    A `dialect` takes its own language's files alone, and so does JavaScript or TypeScript, if there is any.
    Yields a report as each file is written; a bad file gives one with an `error`, and the rest go on.
    `jobs` is the number of processes, or None for one per core. The other options are those of `recover`.
    """
    folder = Path(folder)
    if in_place == (output is not None):
        raise NamewrightError(f"{folder}: a folder needs either an output folder (-o) or --in-place")
    target = folder if output is None else Path(output)
    if target.is_file():
        raise NamewrightError(f"{target}: is a file, and the output of a folder is a folder")
    warnings: list[str] = []
    paths = _inputs(folder, target, options.get("dialect"), warnings)
    tasks = [(path, target / path.relative_to(folder)) for path in paths]
    inputs = {path.resolve() for path, _ in tasks}
    if not in_place and (clash := next((out for _, out in tasks if out.resolve() in inputs), None)):
        raise NamewrightError(f"{clash}: is an input; choose another output folder, or pass --in-place")
    if isinstance(model := options.get("model"), str | Path):
        from namewright.variable_models import load_model  # late, so that `recover` can parse meanwhile

        options["model"] = load_model(model)
    if (pin := options.get("pin")) is not None:
        from namewright.references.pins import read_pins

        options["pin"] = pins = read_pins(pin)
        pins.require_inputs(path for path, _ in tasks)
    options["reference"] = read_references(options.get("reference"), warnings, jobs, progress)
    work = partial(_recover_file, source_map=source_map, names=names, options=options)
    for done, report in enumerate(in_processes(work, tasks, jobs if len(tasks) > 1 else 1), 1):
        progress(report.path, done / len(tasks))
        yield replace(report, warnings=warnings + report.warnings) if done == 1 else report


def _inputs(folder: Path, target: Path, dialect: str | None, warnings: list[str]) -> list[Path]:
    """The scripts and native code that lie beside a bundle are hand-written, and not what was meant."""
    found = {path: _family(dialect_of(path)) for path in source_files(folder, skip=target)}
    families = set(found.values()) - {None}
    wanted = {_family(dialect)} if dialect else families & {"javascript"} or families
    paths = [path for path, family in found.items() if family in wanted or not family]
    if not paths:
        raise NamewrightError(f"{folder}: holds no {dialect or 'source'} file")
    if not dialect and (others := sorted(map(str, families - wanted))):
        warnings.append(f"{folder}: left out the files of {', '.join(others)}; --dialect chooses them")
    return paths


def _family(dialect: str | None) -> str | None:
    return "javascript" if dialect and is_script(dialect) else dialect


def _recover_file(task: tuple[Path, Path], *, source_map: bool, names: bool, options: Options) -> FileReport:
    path, output = task
    if pins := options.get("pin"):
        options = {**options, "pin": cast("Pins", pins).only(path)}
    try:
        recovery = recover(path, **options)
        write_recovery(recovery, output, source_map=source_map)
    except NamewrightError as error:
        return FileReport(str(path), str(error))
    return FileReport.of(recovery, names=names)
