"""`namewright corpus`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from namewright.cli.extras import LOG_SECONDS, listed
from namewright.cli.options import Jobs, Scheduler, chosen_workers
from namewright.cli.terminal import complain, showing_progress
from namewright.errors import NamewrightError, needing_extra
from namewright.files import reporting


def corpus_command(
    manifest: Annotated[Path, typer.Argument(help="Tab-separated, with the columns repo, split and commit.")],
    output: Annotated[Path | None, typer.Option("--output", "-o", help="The folder to write.")] = None,
    from_search: Annotated[
        Path | None,
        typer.Option(
            help="First write the manifest from this JSON of `gh search repos`, or from stdin for -."
        ),
    ] = None,
    any_licence: Annotated[
        bool, typer.Option("--any-licence", help="Of a search's results, keep not only the permissive ones.")
    ] = False,
    mirror: Annotated[
        str | None,
        typer.Option(help="Read owner/name rows from local copies, at a path like repos/{owner}/{name}."),
    ] = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
) -> None:
    """Turn a manifest of git repositories into cleaned, de-duplicated splits. Run it again to go on."""
    from namewright.corpus import search

    if not output and not from_search:
        raise NamewrightError("corpus takes -o FOLDER to build, or --from-search FILE to write the manifest")
    if from_search:
        origin = "<stdin>" if from_search == Path("-") else str(from_search)
        with reporting(origin):
            results = sys.stdin.buffer.read() if from_search == Path("-") else from_search.read_bytes()
        kept, dropped = search.write_manifest(
            results, origin, manifest, any_licence=any_licence, may_resume=bool(output)
        )
        print(f"Repositories listed: {listed(kept)}")
        print(f"Repositories left out: {listed(dropped)}")
    if not output:
        return
    with needing_extra("train"):
        from namewright.corpus.build import build_corpus

    with chosen_workers(jobs, scheduler) as workers, showing_progress(log_every=LOG_SECONDS) as progress:
        report = build_corpus(manifest, output, mirror=mirror, jobs=workers, progress=progress)
    if from_search:
        search.pin(manifest, report.commits)
    print(f"Files kept: {listed(report.kept)}")
    print(f"Files dropped: {listed(report.dropped)}")
    if report.other_languages:
        print(f"Rows passed over for their language: {report.other_languages:,}")
    for failure in report.failures:
        complain(failure)
    if report.failures:
        raise typer.Exit(1)
