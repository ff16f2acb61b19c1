"""The command line."""

import sys
from typing import Annotated

import typer

from namewright.cli import pipeline, recover
from namewright.cli.terminal import complain
from namewright.errors import NamewrightError

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command("recover")(recover.recover_command)
for _command in (pipeline.corpus, pipeline.extract, pipeline.train, pipeline.evaluate):
    app.command(rich_help_panel="Making a model")(_command)


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"namewright {version('namewright')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """Gives code good names: minified JavaScript in, the same program with readable names out."""


def main() -> None:
    try:
        app(prog_name="namewright")
    except NamewrightError as error:
        complain(str(error))
        sys.exit(1)
    except MemoryError:
        complain("out of memory")
        sys.exit(1)
