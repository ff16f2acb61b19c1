"""The command line."""

import sys
from collections.abc import Callable
from typing import Annotated

import typer

from namewright.cli import corpus, extract, functions, recover, train
from namewright.cli.terminal import complain
from namewright.errors import NamewrightError

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command("recover")(recover.recover_command)
_PANELS: dict[str, list[Callable[..., None]]] = {
    "Functions, in six languages": [functions.suggest, functions.embed, functions.similar],
    "Making a model": [corpus.corpus, extract.extract, train.train, train.evaluate, train.experiment],
}
for _panel, _commands in _PANELS.items():
    for _command in _commands:
        app.command(rich_help_panel=_panel)(_command)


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
