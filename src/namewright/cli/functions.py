"""`namewright suggest`, `embed` and `similar`."""

import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from namewright import embedding
from namewright.cli.options import Jobs, ModelFile
from namewright.cli.terminal import complain, counted, favour_threads, say, show, showing_progress
from namewright.embedding import Similar
from namewright.errors import NamewrightError
from namewright.files import is_same_file, reporting
from namewright.languages.registry import language_of
from namewright.sources import read_stream
from namewright.suggestion import Kind, Suggested, suggest_each
from namewright.targets import OnError, Place, Target, namer_from

_SHOWN_CHARACTERS = 60

AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON object a line.")]
OneLanguage = Annotated[
    str | None,
    typer.Option(help="Of a file or stdin, or the one to take from a folder. By default the suffix decides."),
]


@contextmanager
def _going_on() -> Iterator[OnError]:
    """Bad files are reported as they come, and decide the exit code once the rest are done."""
    failures: list[str] = []

    def report(message: str) -> None:
        failures.append(message)
        complain(message)

    favour_threads()
    with reporting("<stdout>"):
        yield report
        sys.stdout.flush()
    if failures:
        raise typer.Exit(1)


def suggest_command(
    path: Annotated[str, typer.Argument(metavar="PATH[:LINE]", help="A file, a folder, or - for stdin.")],
    kind: Annotated[Kind, typer.Option(help="What to name. Variables include parameters.")] = "function",
    top: Annotated[int, typer.Option(min=1, help="The most names to give for each.")] = 5,
    as_json: AsJson = False,
    language: OneLanguage = None,
    model: ModelFile = None,
    jobs: Jobs = None,
) -> None:
    """Suggest better names for functions, or for variables and parameters."""
    target = Target.of(path, None, language)
    if target.path == Path("-"):
        with reporting("<stdin>"):
            target = Target(Path("<stdin>"), target.line, language, read_stream(sys.stdin.buffer))
    count = 0
    with _going_on() as report:
        for found in suggest_each(target, kind, top, model, jobs, report):
            count += 1
            for line in [json.dumps(asdict(found))] if as_json else _described(found):
                show(line)
    if not count:
        say(f"{target.path}: no {'function or variable' if kind == 'all' else kind} to name")


def _heading(place: Place) -> str:
    return f"{place.path}:{place.line}:{place.column} {place.name}"


def _described(found: Suggested) -> Iterator[str]:
    yield _heading(found)
    for one in found.suggestions:
        yield f"  {one.confidence:4.0%}  {one.name}{'  (as it is)' * (one.name == found.name)}"
    for piece in found.evidence:
        text = (
            piece.text
            if len(piece.text) <= _SHOWN_CHARACTERS
            else f"{piece.text[: _SHOWN_CHARACTERS - 3]}..."
        )
        yield f"        from line {piece.line}: {text}"
    yield ""


def embed_command(
    path: Annotated[str | None, typer.Argument(metavar="[PATH[:LINE]]", help="A file or a folder.")] = None,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", help="The .npy file for PATH's functions. Its index goes beside it."),
    ] = None,
    tokens: Annotated[
        Path | None, typer.Option(help="Write the model's tokens here, as word2vec text.")
    ] = None,
    names: Annotated[
        Path | None, typer.Option(help="Write the model's names here, as word2vec text.")
    ] = None,
    language: OneLanguage = None,
    model: ModelFile = None,
    jobs: Jobs = None,
) -> None:
    """Write vectors: of each function in a file or folder, or of the model's tokens and names."""
    if (path is None) != (output is None) or not (output or tokens or names):
        raise NamewrightError("embed takes PATH with -o FILE.npy, or --tokens FILE, or --names FILE")
    if output and output.suffix.lower() != ".npy":
        raise NamewrightError(f"{output}: the vectors go in a .npy file")
    for written, *others in ((tokens, names, output, model), (names, output, model)):
        if written and (language_of(written) or any(one and is_same_file(written, one) for one in others)):
            raise NamewrightError(
                f"{written}: is a source file, the model or another output; choose another name"
            )
    namer = namer_from(model)
    with _going_on() as report:
        if tokens:
            embedding.write_word_vectors(tokens, "tokens", namer)
        if names:
            embedding.write_word_vectors(names, "names", namer)
        if path and output:
            with showing_progress() as progress:
                embedded = embedding.embed(
                    path, language=language, model=namer, jobs=jobs, on_error=report, progress=progress
                )
            embedded.save(output)
            say(f"{output}: {counted(len(embedded.functions), 'function')}, {embedded.vectors.shape[1]} wide")


def similar_command(
    query: Annotated[
        str | None,
        typer.Argument(metavar="[PATH:LINE]", help="A function. Without one, likely clones are listed."),
    ] = None,
    folder: Annotated[Path | None, typer.Option("--in", help="Where to look. Here by default.")] = None,
    top: Annotated[int, typer.Option(min=1, help="How many functions to give for a query.")] = 10,
    min_similarity: Annotated[
        float | None, typer.Option(min=-1, max=1, help="The least cosine. For clones, 0.9 by default.")
    ] = None,
    as_json: AsJson = False,
    model: ModelFile = None,
    jobs: Jobs = None,
) -> None:
    """Find the functions nearest to one, across languages, or list likely clones."""
    if query and not folder and Path(query).is_dir():
        folder, query = Path(query), None
    folder = folder or Path()
    with _going_on() as report:
        if query:
            with showing_progress() as progress:
                found = embedding.similar(
                    query, folder, top=top, model=model, jobs=jobs, on_error=report, progress=progress
                )
            for one in found:
                if min_similarity is None or one.similarity >= min_similarity:
                    show(json.dumps(asdict(one)) if as_json else _compared(one))
            return
        least = embedding.CLONE_SIMILARITY if min_similarity is None else min_similarity
        with showing_progress() as progress:
            groups = embedding.clones(
                folder, min_similarity=least, model=model, jobs=jobs, on_error=report, progress=progress
            )
        for group in groups:
            for line in (
                [json.dumps({"clones": [*map(asdict, group)]})] if as_json else [*map(_compared, group), ""]
            ):
                show(line)
        say(f"{counted(len(groups), 'group')} of likely clones")


def _compared(one: Similar) -> str:
    return f"{one.similarity:5.2f}  {_heading(one)}"
