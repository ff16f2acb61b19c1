"""The commands, as Typer reads them."""

from importlib import import_module
from typing import Annotated

import typer

_FUNCTIONS, _MODELS = "Hand-written code, in six languages", "Making a model"
# Each command's module, and its panel in the help.
_COMMANDS = {
    "recover": ("recover", None),
    "index": ("index", None),
    "serve": ("serve", None),
    **dict.fromkeys(("suggest", "embed", "similar"), ("functions", _FUNCTIONS)),
    **{name: (name, _FUNCTIONS) for name in ("check", "lsp")},
    **{name: (name, _MODELS) for name in ("corpus", "extract", "train", "evaluate", "experiment")},
}


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"namewright {version('namewright')}")
        raise typer.Exit


def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """Gives code good names: to minified JavaScript, and to variables and functions in six languages."""


def app_for(asked: list[str]) -> typer.Typer:
    """If a command is asked for, only with that one, since each takes time to import and set up."""
    app = typer.Typer(
        callback=_options,
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    for name in _COMMANDS.keys() & asked or _COMMANDS:
        module, panel = _COMMANDS[name]
        app.command(name, rich_help_panel=panel)(
            getattr(import_module(f"{__package__}.{module}"), f"{name}_command")
        )
    return app
