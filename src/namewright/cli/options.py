"""Options that several commands share."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from namewright.cli.terminal import say
from namewright.errors import NamewrightError, needing_extra
from namewright.torchrun import place
from namewright.workers import Workers

_FILL_ONE_FOLDER = ("corpus", "extract", "experiment")


def leave_to_first_rank(what: str) -> None:
    """Under torchrun, ends every other process, since all would write the same files."""
    rank, count, _ = place()
    if rank:
        raise typer.Exit
    if count > 1:
        say(f"namewright: torchrun cannot spread {what}, so rank 0 works alone")


def _start_jobs_once(context: typer.Context, jobs: int | None) -> int | None:
    if context.info_name in _FILL_ONE_FOLDER:
        leave_to_first_rank(f"`{context.info_name}`")
    return jobs


Jobs = Annotated[
    int | None,
    typer.Option(
        "--jobs", "-j", min=1, callback=_start_jobs_once, help="Processes to use. One per core by default."
    ),
]
Scheduler = Annotated[
    str | None,
    typer.Option(metavar="ADDRESS", help="Use the workers of this Dask scheduler, and no local processes."),
]
ModelFile = Annotated[
    Path | None, typer.Option("--model", help="A model from `namewright train`, not the default.")
]


@contextmanager
def chosen_workers(jobs: int | None, scheduler: str | None) -> Iterator[Workers]:
    if scheduler is None:
        yield jobs
        return
    if jobs:
        raise NamewrightError("--jobs: does not go with --scheduler")
    with needing_extra("cluster"):
        from namewright.cluster import connected

    with connected(scheduler) as cluster:
        yield cluster
