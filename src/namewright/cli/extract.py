"""`namewright extract`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from namewright.cli.extras import LOG_SECONDS, listed
from namewright.cli.options import Jobs, Scheduler, chosen_workers
from namewright.cli.terminal import counted, say, showing_progress
from namewright.corpus.feed import Feed
from namewright.corpus.functions import FunctionReport, extract_functions
from namewright.corpus.manifest import SplitBy
from namewright.corpus.paths import extract_paths
from namewright.errors import NamewrightError
from namewright.interop.astminer_config import read_astminer_config
from namewright.interop.writers import Storage
from namewright.languages.registry import LANGUAGES, language_named
from namewright.mining.settings import MAX_CONTEXTS, MAX_LENGTH, Label, Mining, Parser
from namewright.workers import Workers

if TYPE_CHECKING:
    from namewright.corpus.extract import Selection

_SHOWN_PROBLEMS = 10


def _mining(help: str, *names: str, **limits: Any) -> Any:
    return typer.Option(*names, help=help, rich_help_panel="Paths and trees", show_default=False, **limits)


def extract_command(
    source: Annotated[
        Path | None,
        typer.Argument(
            help="What `namewright corpus` wrote. Except for variables and graphs, any folder or file."
        ),
    ] = None,
    output: Annotated[Path | None, typer.Option("--output", "-o", help="The folder to write.")] = None,
    format: Annotated[
        Literal["variables", "nice2predict", "functions", "c2s", "code2seq", "c2v", "json-ast"] | None,
        typer.Option(
            help="A dataset for one of namewright's models (variables by default), graphs, paths, or trees."
        ),
    ] = None,
    config: Annotated[
        Path | None, typer.Option(help="astminer's YAML, in place of the other options.")
    ] = None,
    language: Annotated[list[str] | None, typer.Option(help="Take only this one. May be repeated.")] = None,
    project_mb: Annotated[
        float | None,
        typer.Option(min=0.001, help="Take at most about this much of each of a corpus's training projects."),
    ] = None,
    split_by: Annotated[
        SplitBy | None,
        typer.Option(help="For variables and graphs. By file, the training projects alone are dealt out."),
    ] = None,
    esbuild: Annotated[
        Path | None, typer.Option(help="For variables and graphs: esbuild, if it is not on the PATH.")
    ] = None,
    toolchains: Annotated[
        Path | None,
        typer.Option(
            help="For variables and graphs: a folder whose node_modules has Babel, TypeScript and terser."
        ),
    ] = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    label: Annotated[Label | None, _mining("What one line stands for. By default, a function.")] = None,
    length: Annotated[
        int | None, _mining("Of a path, in edges. 8 by default.", min=2, max=MAX_LENGTH)
    ] = None,
    width: Annotated[int | None, _mining("Of a path. 2 by default.", min=1, max=2**31)] = None,
    contexts: Annotated[
        int | None, _mining("The most on a line. 200 by default.", min=1, max=MAX_CONTEXTS)
    ] = None,
    min_tree_size: Annotated[int | None, _mining("Leave out trees with fewer nodes.", min=0)] = None,
    max_tree_size: Annotated[int | None, _mining("Leave out trees with more nodes.", min=0)] = None,
    max_token_words: Annotated[
        int | None, _mining("Leave out trees with a token of more words.", min=1)
    ] = None,
    max_name_words: Annotated[
        int | None, _mining("Leave out functions whose name has more words.", min=1)
    ] = None,
    constructors: Annotated[
        bool, _mining("Keep constructors and special methods.", "--constructors")
    ] = False,
    blank_functions: Annotated[bool, _mining("Keep functions that do nothing.", "--blank-functions")] = False,
    without_modifiers: Annotated[
        list[str] | None, _mining("Leave out functions with it. May be repeated.")
    ] = None,
    without_annotations: Annotated[
        list[str] | None, _mining("Leave out functions with it. May be repeated.")
    ] = None,
    max_tokens: Annotated[int | None, _mining("For c2s: keep only so many of the commonest.", min=1)] = None,
    max_paths: Annotated[int | None, _mining("For c2s: keep only so many of the commonest.", min=1)] = None,
    parser: Annotated[Parser | None, _mining("`ast` is Python's own parser, for Python.")] = None,
) -> None:
    """Turn source files into a dataset, Nice2Predict's graphs, path contexts, or trees."""
    of_functions = {
        "max_name_words": max_name_words,
        "constructors": constructors or None,
        "blank_functions": blank_functions or None,
        "without_modifiers": without_modifiers and tuple(without_modifiers),
        "without_annotations": without_annotations and tuple(without_annotations),
    }
    of_mining = {
        "label": label,
        "parser": parser,
        "length": length,
        "width": width,
        "contexts": contexts,
        "min_tree_size": min_tree_size,
        "max_tree_size": max_tree_size,
        "max_token_words": max_token_words,
        **of_functions,
    }
    of_tables = {"max_tokens": max_tokens, "max_paths": max_paths}
    languages = [*map(language_named, language or (["python"] if parser == "ast" else LANGUAGES))]
    if config or format not in (None, "variables", "nice2predict"):
        _refuse(
            {"split_by": split_by, "toolchains": toolchains}, "--config" if config else f"--format {format}"
        )
    if config:
        _refuse({"format": format, "language": language, **of_mining, **of_tables}, "--config")
        read = read_astminer_config(config)
        source, output = source or read.source, output or read.output
        jobs = jobs or (read.jobs if scheduler is None else None)
        languages, mining, storage = read.languages, read.mining, read.storage
    elif source is None or output is None:
        raise NamewrightError("extract takes an input and -o FOLDER, or --config FILE")
    elif format is None or format == "variables" or format == "nice2predict":
        _refuse(of_mining | of_tables, f"--format {format or 'variables'}")
        _refuse({"language": language} if format == "nice2predict" else {}, "--format nice2predict")
        # This brings all of `recover`, which mining does without.
        from namewright.corpus.extract import Selection

        selection = Selection(project_mb, split_by or "owner", languages, toolchains)
        with chosen_workers(jobs, scheduler) as workers:
            _extract_variables(source, output, format, selection, esbuild, workers)
        return
    elif format == "functions":
        _refuse(of_mining | of_tables, "--format functions")
        with chosen_workers(jobs, scheduler) as workers, showing_progress(log_every=LOG_SECONDS) as progress:
            report = extract_functions(
                Feed(source, languages, project_mb), output, jobs=workers, progress=progress
            )
        _summarise(report, "Functions", output / "functions.json")
        return
    else:
        _refuse({} if format == "c2s" else of_tables, f"--format {format}")
        _refuse({} if label in (None, "function") else of_functions, f"--label {label}")
        if parser == "ast" and [one.name for one in languages] != ["python"]:
            raise NamewrightError("--parser ast reads Python alone")
        given: dict[str, Any] = {name: value for name, value in of_mining.items() if value is not None}
        mining = Mining(style="c2s" if format == "json-ast" else format, **given)
        storage = Storage(format, max_tokens, max_paths)
    with chosen_workers(jobs, scheduler) as workers, showing_progress(log_every=LOG_SECONDS) as progress:
        report = extract_paths(
            Feed(source, languages, project_mb), output, mining, storage, jobs=workers, progress=progress
        )
    _summarise(report, "Functions" if mining.label == "function" else "Files", output / "paths.json")


def _refuse(options: dict[str, Any], other: str) -> None:
    if given := [f"--{name.replace('_', '-')}" for name, value in options.items() if value is not None]:
        raise NamewrightError(f"{', '.join(given)}: does not go with {other}")


def _extract_variables(
    corpus: Path,
    output: Path,
    format: str | None,
    selection: "Selection",
    esbuild: Path | None,
    jobs: Workers,
) -> None:
    from namewright.corpus.bundle_graphs import extract_graphs
    from namewright.corpus.extract import Extraction, extract_dataset

    extract, index = (extract_graphs, "graphs") if format == "nice2predict" else (extract_dataset, "dataset")
    with showing_progress(log_every=LOG_SECONDS) as progress:
        report = extract(Extraction(corpus, selection, esbuild, jobs, progress), output)
    print(f"Variables: {listed(report.bindings)}")
    if report.rejected:
        print(f"{counted(len(report.rejected), 'file')} did not parse; {output / index}.json lists them")


def _summarise(report: FunctionReport, what: str, index: Path) -> None:
    print(f"{what}: {listed(report.functions)}")
    unread, in_part = report.problems.unread, report.problems.read_in_part
    for message in unread[:_SHOWN_PROBLEMS]:
        say(message)
    if unread:
        print(f"{counted(len(unread), 'file')} did not parse; {index} lists them")
    if in_part:
        print(f"{counted(len(in_part), 'file')} parsed in part, around macros; {index} lists them")
