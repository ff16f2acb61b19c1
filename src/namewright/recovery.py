"""The main job: a program in, the same program with readable names out."""

import os
from collections.abc import Callable, Mapping
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import nullcontext
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, TypedDict, get_args

import numpy as np

from namewright.errors import NamewrightError, needing_memory, self_checking
from namewright.files import Paths
from namewright.forks import can_fork, in_fork
from namewright.languages.bindings import Bindings
from namewright.languages.hazards import Hazards
from namewright.languages.javascript.source_type import SourceType
from namewright.languages.nesting import check_nesting
from namewright.languages.reading import AnyDialect, Reading, dialect_of, is_script, read_program
from namewright.references.maps import mapped_names
from namewright.results import Known, Naming, Recovery
from namewright.rewrite import choose_names, rewrite
from namewright.sources import checked_source, read_file
from namewright.syntax.tree import Mask, Tree
from namewright.workers import Progress, no_progress

if TYPE_CHECKING:
    from namewright.references.library import References
    from namewright.references.pins import Pins
    from namewright.references.proposals import Proposals
    from namewright.variable_models import VariableModel


class Options(TypedDict, total=False):
    """The keyword arguments of `recover` that apply to any number of files."""

    rename_all: bool
    layout: bool
    min_confidence: float
    source_type: SourceType | None
    dialect: AnyDialect | None
    model: "VariableModel | str | Path | None"
    reference: "References | Paths | None"
    pin: "Pins | Mapping[str, str] | str | os.PathLike[str] | None"
    input_map: bool


def recover(
    source: str | bytes | os.PathLike[str],
    *,
    filename: str | None = None,
    rename_all: bool = False,
    layout: bool = True,
    min_confidence: float = 0.0,
    source_type: SourceType | None = None,
    dialect: AnyDialect | None = None,
    model: "VariableModel | str | Path | None" = None,
    reference: "References | Paths | None" = None,
    pin: "Pins | Mapping[str, str] | str | os.PathLike[str] | None" = None,
    input_map: bool = True,
    progress: Progress = no_progress,
) -> Recovery:
    """Gives readable names to the locals of a minified or decompiled program.

    Args:
        source: The code itself, or a `Path` to read it from.
        filename: Names the code in errors and maps. Its suffix decides the default dialect and source type.
        rename_all: Rename every local that can be, not only those that look machine-made.
        layout: Lay JavaScript and TypeScript out for reading. Only whitespace changes.
        min_confidence: Keep the old name where the new one's confidence is below this.
        source_type: Whether top-level names are globals ("script") or locals ("module", "commonjs").
        dialect: "javascript" (with JSX), "typescript", "tsx", "python", "java", "csharp" or "c".
        model: A model or its file, in place of the default.
        reference: Files, folders or indexes of known code to take names from, or `load_references` of them.
        pin: Names that win: an edited names report, or a mapping from old names or "LINE:COLUMN".
        input_map: Use the names in the input's own source map, inline or beside its file.
        progress: Called with a stage's name and the share of the job that is done.

    Raises:
        NamewrightError: An input is unusable, or a pin illegal. `SourceSyntaxError` gives line and column.
    """
    _check_options(min_confidence, source_type, dialect)
    name = filename or (os.fspath(source) if isinstance(source, os.PathLike) else "<input>")
    with needing_memory(name):
        code = checked_source(_content(source), name)
        path = Path(source) if isinstance(source, os.PathLike) else None
        language = dialect or dialect_of(name) or "javascript"
        if not is_script(language) and (reference or source_type):
            raise NamewrightError(
                f"{name}: references and source types are for JavaScript and TypeScript only"
            )

        progress("parsing", 0)
        parsing = partial(read_program, code, language, name, path, source_type)
        # The network's code and the model load meanwhile. Only JavaScript's readings can be pickled.
        with in_fork(parsing) if is_script(language) else nullcontext(parsing) as read:
            from namewright.references.proposals import propose

            model = _loaded(model)
            reading = read()
        tree, bindings = reading.tree, reading.bindings
        check_nesting(bindings, name)

        known: dict[int, Known] = {}
        warnings: list[str] = []
        if input_map and is_script(language):
            known |= _from_own_map(tree, bindings, name, path, warnings)
        if pin is not None:
            from namewright.references.pins import check_pins, pinned_names, read_pins

            pins = read_pins(pin)
            known |= (pinned := pinned_names(pins, tree, bindings, name))
        references = read_references(reference, warnings, 1, progress)

        progress("naming", 0.2)
        proposing = partial(propose, tree, bindings, model, references, known)
        hazards, proposals = _hazards_and_proposals(reading, proposing, rename_all, progress)
        program = reading.with_hazards(hazards)
        choices = choose_names(program, proposals.candidates, min_confidence, proposals.settled)
        if pin is not None:
            check_pins(pins, pinned, program, choices, name)

        progress("writing and checking", 0.7)
        naming = Naming(program, proposals.candidates, choices, proposals.known)
        return written(name, naming, warnings, layout=layout)


def written(filename: str, naming: Naming, warnings: list[str], *, layout: bool) -> Recovery:
    layout = layout and is_script(naming.program.dialect)
    with self_checking(filename):
        return Recovery(filename, naming, rewrite(naming.program, naming.names, layout=layout), warnings)


def read_references(
    reference: "References | Paths | None", warnings: list[str], jobs: int | None, progress: Progress
) -> "References | None":
    """Whoever has loaded them already has seen their warnings."""
    if not reference:
        return None
    from namewright.references.library import References, load_references

    if isinstance(reference, References):
        return reference
    references = load_references(reference, jobs=jobs, progress=progress)
    warnings += references.warnings
    return references


def _loaded(model: "VariableModel | str | Path | None") -> "VariableModel | None":
    """The default may not be needed, so it is loaded ahead only while a fork is busy."""
    from namewright.predict.model import default_model
    from namewright.variable_models import load_model

    if isinstance(model, str | Path):
        return load_model(model)
    return default_model() if model is None and can_fork() else model


def _from_own_map(
    tree: Tree, bindings: Bindings, name: str, path: Path | None, warnings: list[str]
) -> dict[int, Known]:
    """Nobody asked for the map, so a bad one does not stop the job."""
    try:
        return mapped_names(tree, bindings, name, path, warnings)
    except NamewrightError as error:
        warnings.append(str(error))
        return {}


def _hazards_and_proposals(
    reading: Reading,
    proposing: Callable[[Mask, Callable[[float], None]], "Proposals"],
    rename_all: bool,
    progress: Progress,
) -> tuple[Hazards, "Proposals"]:
    """Hazards take pure Python and names mostly native code, so the two run side by side.

    This thread always has a part, since memory that another frees is not used again by this one.
    """
    is_abandoned = False

    def report(done: float) -> None:
        if is_abandoned:  # so that Ctrl-C does not wait for the rest
            raise CancelledError
        progress("naming", 0.3 + done / 3)

    if rename_all:
        hazards, hidden = reading.find_hazards(), reading.find_machine_made()
        return hazards, proposing(hidden | ~np.isin(np.arange(len(hidden)), list(hazards.kept)), report)
    if can_fork():
        with in_fork(reading.find_hazards) as find_hazards:
            proposals = proposing(reading.find_machine_made(), report)
            return find_hazards(), proposals
    with ThreadPoolExecutor(1) as pool:
        try:
            naming = pool.submit(proposing, reading.find_machine_made(), report)
            return reading.find_hazards(), naming.result()
        finally:
            is_abandoned = True


def _check_options(min_confidence: float, source_type: SourceType | None, dialect: AnyDialect | None) -> None:
    if not 0 <= min_confidence <= 1:
        raise NamewrightError(f"the minimum confidence is {min_confidence}, not between 0 and 1")
    for given, allowed in ((source_type, get_args(SourceType)), (dialect, get_args(AnyDialect))):
        if given is not None and given not in allowed:
            raise NamewrightError(f"{given!r} is not one of {', '.join(allowed)}")


def _content(source: str | bytes | os.PathLike[str]) -> bytes:
    if isinstance(source, os.PathLike):
        if Path(source).is_dir():
            raise NamewrightError(f"{source}: is a folder; use recover_folder()")
        return read_file(Path(source))
    if isinstance(source, bytes):
        return source
    # `app.min.js` is a valid program too, and would come back unchanged without a word.
    if os.path.isfile(source) and dialect_of(source):  # noqa: PTH113 (never raises)
        raise NamewrightError(f"{source}: a str is taken for code; pass Path({source!r}) to read the file")
    return source.encode(errors="surrogatepass")
