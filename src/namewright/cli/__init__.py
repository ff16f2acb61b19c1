"""The command line."""

import gc
import io
import os
import signal
import sys
from importlib import import_module
from pathlib import Path
from typing import Annotated

import typer

from namewright.cli.terminal import complain
from namewright.errors import NamewrightError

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
    """Gives code good names: to the variables of minified JavaScript, and to functions in six languages."""


def _app(asked: list[str]) -> typer.Typer:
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
            getattr(import_module(f"{__name__}.{module}"), f"{name}_command")
        )
    return app


def _recover_plainly(source: str, output: str | None = None) -> None:
    """Typer takes as long to read arguments as a small bundle takes to parse, so the usual ones go round it.

    Returns only if there is something in them for Typer to read or refuse.
    """
    for path in filter(None, (source, output)):
        if path.startswith("-") or (os.path.lexists(path) and not os.access(path, os.R_OK)):
            return
    if not os.path.isfile(source):  # noqa: PTH113 (never raises)
        return
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # unused here, and its threads spin as they start
    gc.disable()  # imports make many objects and no garbage
    from namewright.cli.recover import recover_command

    gc.enable()
    recover_command(Path(source), None if output is None else Path(output))
    os._exit(0)  # all is written and closed, and taking the interpreter apart would only cost time


def main() -> None:
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")  # or onnxruntime reports its use to Microsoft
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        match sys.argv[1:]:
            case ["recover", source]:
                _recover_plainly(source)
            case ["recover", source, "-o" | "--output", output]:
                _recover_plainly(source, output)
        _app(sys.argv[1:2])(prog_name="namewright")
    except KeyboardInterrupt:
        sys.exit(128 + signal.SIGINT)
    except BrokenPipeError:  # as under `| head`
        sys.exit(1)
    except NamewrightError as error:
        complain(str(error))
        sys.exit(1)
    except MemoryError:
        complain("out of memory")
        sys.exit(1)
