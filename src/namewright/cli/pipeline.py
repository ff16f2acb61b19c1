"""The commands that make and measure a model. They import late, so that `recover` starts quickly."""

import json
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Literal

import typer

from namewright.cli.options import Jobs, ModelFile
from namewright.cli.terminal import complain, counted, say, showing_progress
from namewright.errors import NamewrightError
from namewright.predict.model import default_model, load_model

_LOG_SECONDS = 30

Dataset = Annotated[Path, typer.Argument(help="A folder that `namewright extract` wrote.")]
OutputFolder = Annotated[Path, typer.Option("--output", "-o", help="The folder to write.")]


@contextmanager
def _training_extra() -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        raise NamewrightError(
            f"this command needs {error.name}; install the train extra: pip install '.[train]' in a checkout"
        ) from error


def _listed(counts: Counter[str]) -> str:
    return ", ".join(f"{count:,} {what}" for what, count in counts.most_common()) or "none"


def corpus(
    manifest: Annotated[Path, typer.Argument(help="Tab-separated, with the columns repo, split and commit.")],
    output: OutputFolder,
    mirror: Annotated[
        str | None,
        typer.Option(help="Read owner/name rows from local copies, at a path like repos/{owner}/{name}."),
    ] = None,
    jobs: Jobs = None,
) -> None:
    """Turn a manifest of git repositories into cleaned, de-duplicated splits."""
    with _training_extra():
        from namewright.corpus.build import build_corpus

    with showing_progress(log_every=_LOG_SECONDS) as progress:
        report = build_corpus(manifest, output, mirror=mirror, jobs=jobs, progress=progress)
    print(f"Files kept: {_listed(report.kept)}")
    print(f"Files dropped: {_listed(report.dropped)}")
    if report.other_languages:
        print(f"Rows passed over for their language: {report.other_languages:,}")
    for failure in report.failures:
        complain(failure)
    if report.failures:
        raise typer.Exit(1)


def extract(
    corpus: Annotated[Path, typer.Argument(help="A folder that `namewright corpus` wrote.")],
    output: OutputFolder,
    esbuild: Annotated[
        Path | None, typer.Option(help="The esbuild program, if it is not on the PATH.")
    ] = None,
    jobs: Jobs = None,
) -> None:
    """Turn a corpus into bundles and memory-mapped graphs."""
    from namewright.corpus.extract import extract_dataset

    with showing_progress(log_every=_LOG_SECONDS) as progress:
        report = extract_dataset(corpus, output, esbuild=esbuild, jobs=jobs, progress=progress)
    print(f"Variables: {_listed(report.bindings)}")
    if report.rejected:
        print(f"{counted(len(report.rejected), 'file')} did not parse; {output / 'dataset.json'} lists them")


def train(
    dataset: Dataset,
    output: Annotated[Path, typer.Option("--output", "-o", help="The model file to write.")],
    epochs: Annotated[float | None, typer.Option(help="Passes over the data.")] = None,
    seed: Annotated[
        int | None, typer.Option(help="Decides the initial weights and the order of the data.")
    ] = None,
    config: Annotated[Path | None, typer.Option(help="A TOML file of settings.")] = None,
    device: Annotated[Literal["auto", "cpu", "cuda"], typer.Option(help="Where to train.")] = "auto",
) -> None:
    """Train, export and calibrate a model. Run it again to go on after an interruption."""
    with _training_extra():
        from namewright.training.settings import Settings, read_settings
        from namewright.training.variables import train_model

    settings = read_settings(Settings(), config, epochs=epochs, seed=seed)
    with showing_progress(log_every=_LOG_SECONDS) as progress:
        model = train_model(dataset, output, settings, device=device, progress=progress)
    steps, loss = model.provenance["steps"], model.provenance["validation_loss"]
    say(f"{output}: {counted(steps, 'step')}, validation loss {loss}")


def evaluate(
    dataset: Dataset,
    split: Annotated[Literal["train", "valid", "test"], typer.Option(help="The projects to name.")] = "valid",
    model: ModelFile = None,
    as_json: Annotated[
        bool, typer.Option("--json", help="Print one JSON object, with shares from 0 to 1.")
    ] = False,
) -> None:
    """Measure how often a model finds the names that authors chose."""
    from namewright.corpus.shards import Split
    from namewright.evaluation.metrics import score
    from namewright.evaluation.outcomes import name_split

    bundles, loaded = Split(dataset, split), load_model(model) if model else default_model()
    with showing_progress(log_every=_LOG_SECONDS) as progress:
        scores = asdict(score(name_split(bundles, loaded, progress)))
    if as_json:
        print(json.dumps(scores))
        return
    for name, value in scores.items():
        print(
            f"{name.replace('_', ' '):18}{value:9,}"
            if isinstance(value, int)
            else f"{name.replace('_', ' '):18}{value:9.1%}"
        )
