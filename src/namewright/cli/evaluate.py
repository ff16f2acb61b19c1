"""`namewright evaluate`."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from namewright.cli.extras import DATA_HELP, LOG_SECONDS
from namewright.cli.options import ModelFile
from namewright.cli.terminal import favour_threads, showing_progress
from namewright.errors import NamewrightError, needing_extra


def evaluate_command(
    dataset: Annotated[Path, typer.Argument(help=DATA_HELP)],
    split: Annotated[Literal["train", "valid", "test"], typer.Option(help="The projects to name.")] = "valid",
    model: ModelFile = None,
    language: Annotated[
        str | None, typer.Option(help="For a dataset of variables: its first, or JavaScript if it has any.")
    ] = None,
    body_only: Annotated[
        bool,
        typer.Option("--body-only", help="Show the function model nothing outside each function's code."),
    ] = False,
    as_json: Annotated[
        bool, typer.Option("--json", help="Print one JSON object, with shares from 0 to 1.")
    ] = False,
) -> None:
    """Measure how often a model finds the names that authors chose."""
    from namewright.corpus.kinds import kind_of_data

    kind = kind_of_data(dataset)
    if body_only and kind != "functions":
        raise NamewrightError("--body-only is for a dataset that `extract --format functions` wrote")
    if language and kind != "variables":
        raise NamewrightError("--language is for a dataset of variables")
    with showing_progress(log_every=LOG_SECONDS) as progress:
        if kind == "variables":
            from namewright.corpus.shards import Split
            from namewright.evaluation.metrics import score
            from namewright.evaluation.outcomes import name_split
            from namewright.predict.model import default_model
            from namewright.variable_models import load_model

            bundles, loaded = (
                Split.of_one_language(dataset, split, language),
                load_model(model) if model else default_model(),
            )
            columns = {"": asdict(score(name_split(bundles, loaded, progress)))}
        elif kind == "graphs":
            columns = {"": _scores_on_graphs(dataset, split, model)}
        else:
            from namewright.evaluation.functions import evaluate_namer
            from namewright.targets import namer_from

            scores = evaluate_namer(dataset, split, namer_from(model), alone=body_only, progress=progress)
            columns = {language: asdict(one) for language, one in scores.items()}
    if as_json:
        print(json.dumps(columns.get("", columns)))
    else:
        _print_table(columns)


def _scores_on_graphs(data: Path, split: str, model: Path | None) -> dict[str, Any]:
    if not model:
        raise NamewrightError(f"{data}: holds graphs, which the default model cannot read; give --model")
    favour_threads()
    with needing_extra("crf"):
        from namewright.corpus.graphs import graphs_of
        from namewright.evaluation.graphs import evaluate_graphs
        from namewright.systems.assembly import load_assembly

    assembly = load_assembly(model)
    favour_threads()  # again, so that the compiler's many objects are not walked at exit
    return asdict(evaluate_graphs(assembly, graphs_of(data, split)))


def _print_table(columns: dict[str, dict[str, Any]]) -> None:
    if any(columns):
        print(" " * 18 + "".join(f" {name:>10}" for name in columns))
    for name in next(iter(columns.values())):
        values = (column[name] for column in columns.values())
        cells = (f" {value:10,}" if isinstance(value, int) else f" {value:10.1%}" for value in values)
        print(f"{name.replace('_', ' '):18}{''.join(cells)}")
