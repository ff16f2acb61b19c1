"""`namewright train`."""

from contextlib import nullcontext
from pathlib import Path
from typing import Annotated

import typer

from namewright.cli.extras import DATA_HELP, LOG_SECONDS, Device
from namewright.cli.options import leave_to_first_rank
from namewright.cli.terminal import counted, favour_threads, say, showing_progress
from namewright.corpus.kinds import kind_of_data
from namewright.errors import NamewrightError, needing_extra
from namewright.files import is_same_file
from namewright.predict.namers import DEFAULT_FUNCTION_MODEL
from namewright.systems.recipes import is_recipe, read_recipe
from namewright.systems.specs import CrfSpec
from namewright.tables import read_settings
from namewright.torchrun import place
from namewright.workers import Progress, no_progress


def train_command(
    words: Annotated[
        list[Path],
        typer.Argument(metavar="[crf] DATA", help=f"{DATA_HELP} With `crf` before it, the model is a CRF."),
    ],
    output: Annotated[Path, typer.Option("--output", "-o", help="The model file to write.")],
    start: Annotated[
        Path | None,
        typer.Option(
            "--from", metavar="MODEL", help="Fine-tune this function model. `default` is the shipped one."
        ),
    ] = None,
    epochs: Annotated[float | None, typer.Option(help="Passes over the data.")] = None,
    seed: Annotated[
        int | None, typer.Option(help="Decides the initial weights and the order of the data.")
    ] = None,
    config: Annotated[Path | None, typer.Option(help="A TOML file of settings, or of systems.")] = None,
    system: Annotated[
        str | None, typer.Option(help="Of a file of systems, the one to train. By default the last.")
    ] = None,
    device: Device = "auto",
) -> None:
    """Train and calibrate the model that fits the data. Run it again to go on after an interruption."""
    *asked, data = words
    if asked not in ([], [Path("crf")]):
        raise NamewrightError("train takes one input, with or without the word crf before it")
    kind = kind_of_data(data)
    if start == Path("default") and not start.exists():
        start = DEFAULT_FUNCTION_MODEL
    _check_output(output, data, start, config)
    recipe = config if config and not asked and is_recipe(config) else None
    if start and (asked or recipe or kind in ("variables", "graphs")):
        raise NamewrightError("--from fine-tunes the models that name functions, and not those of variables")
    if system is not None and not recipe:
        raise NamewrightError("--system needs a --config with [[system]] tables")
    if recipe and (epochs, seed) != (None, None):
        raise NamewrightError(f"{recipe}: its systems have their own epochs and seeds; set them there")

    is_crf = asked or kind == "graphs"
    if recipe or is_crf:
        leave_to_first_rank("a file of systems" if recipe else "the CRF")

    with nullcontext(no_progress) if place().rank else showing_progress(log_every=LOG_SECONDS) as progress:
        if recipe:
            summary = _train_system(data, output, recipe, system, device, progress)
        elif is_crf:
            summary = _train_crf(
                data, output, read_settings(CrfSpec(), config, epochs=epochs, seed=seed), progress
            )
        else:
            with needing_extra("train"):
                from namewright.training.any_model import train_any_model
                from namewright.training.ranks import joined

            with joined(device) as ranks:
                facts = train_any_model(
                    data, output, start, config, device, ranks, progress, epochs=epochs, seed=seed
                )
            loss, f1 = facts.get("validation_loss"), facts.get("validation_f1")
            figure = f"loss {loss}" if f1 is None else f"word F1 {f1:.1%}"
            summary = f"{counted(facts['steps'], 'step')}, validation {figure}"
    say(f"{output}: {summary}")


def _check_output(output: Path, *inputs: Path | None) -> None:
    if any(given and is_same_file(given, output) for given in inputs):
        raise NamewrightError(f"{output}: is an input; choose another name for the new model")
    if output.is_dir():
        raise NamewrightError(f"{output}: is a folder; name a file in it")


def _train_crf(data: Path, output: Path, spec: CrfSpec, progress: Progress) -> str:
    favour_threads()
    with needing_extra("crf"):
        from namewright.training.graph_models import train_crf

    crf = train_crf(data, output, spec, progress).last
    return f"{counted(len(crf.arrays['weights']), 'weight')} for {counted(len(crf.names), 'name')}"


def _train_system(
    data: Path, output: Path, recipe: Path, name: str | None, device: str, progress: Progress
) -> str:
    systems = read_recipe(recipe).systems
    if (name := [*systems][-1] if name is None else name) not in systems:
        raise NamewrightError(f"{recipe}: has no system {name!r}; there are {', '.join(systems)}")
    with needing_extra("train"):
        from namewright.training.graph_models import train_recipe

        return ", ".join(train_recipe(data, output, systems, name, device, progress).systems)
