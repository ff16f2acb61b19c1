"""The command line."""

import ctypes
import gc
import io
import os
import platform
import signal
import sys
import time
from pathlib import Path

from namewright.cli.terminal import complain, favour_threads, say, warn
from namewright.errors import NamewrightError, needing_memory

_MALLOC_OPTIONS = {-1: 2**28, -3: 2**25}  # M_TRIM_THRESHOLD and M_MMAP_THRESHOLD


def main() -> None:
    _fill_closed_streams()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        with needing_memory():
            _run_command()
    except KeyboardInterrupt:
        sys.exit(128 + signal.SIGINT)
    except BrokenPipeError:  # as under `| head`
        sys.exit(1)
    except NamewrightError as error:
        complain(str(error))
        sys.exit(1)
    except OSError as error:  # even a look at a path can fail, as when its name is too long
        complain(f"{error.filename}: {error.strerror}" if error.filename else str(error))
        sys.exit(1)


def _fill_closed_streams() -> None:
    """Messages then go nowhere. Input and output are opened the wrong way round, so using them fails."""
    streams = (("stdin", os.O_WRONLY, "r"), ("stdout", os.O_RDONLY, "w"), ("stderr", os.O_WRONLY, "w"))
    for name, flags, mode in streams:
        if getattr(sys, name) is None:
            setattr(sys, name, os.fdopen(os.open(os.devnull, flags), mode))


def _run_command() -> None:
    if sys.argv[1:2] == ["recover"]:
        _suit_short_lived_arrays()
    # Typer takes longer to load than a small bundle takes to parse, so the usual arguments go round it.
    match sys.argv[1:]:
        case ["recover", source] if _are_plain(source):
            _recover_and_exit(Path(source), None)
        case ["recover", source, "-o" | "--output", output] if _are_plain(source, output):
            _recover_and_exit(Path(source), Path(output))
    from namewright.cli.app import app_for

    app_for(sys.argv[1:2])(prog_name="namewright")


def _are_plain(source: str, *others: str) -> bool:
    """Whether the input is a file, and there is nothing in these paths for Typer to read or refuse."""
    return os.path.isfile(source) and not any(  # noqa: PTH113 (never raises)
        str(Path(path)).startswith("-") or (os.path.lexists(path) and not os.access(path, os.R_OK))
        for path in (source, *others)
    )


def _suit_short_lived_arrays() -> None:
    """Before NumPy is imported."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # unused here, and its threads spin as they start
    os.environ.setdefault("NUMPY_MADVISE_HUGEPAGE", "0")
    # glibc gives each large array back to the system, so the next one's pages are all faulted in anew.
    if platform.libc_ver()[0] == "glibc":
        for option, size in _MALLOC_OPTIONS.items():
            ctypes.CDLL(None).mallopt(option, size)


def _recover_and_exit(source: Path, output: Path | None) -> None:
    gc.disable()  # one file makes many objects, and next to no garbage that only the collector can free
    from namewright.cli.recovering import recover_file, summary

    started = time.perf_counter()
    favour_threads()
    report = recover_file(source, output, {})
    warn(report.warnings)
    say(summary([report], time.perf_counter() - started))
    os._exit(0)  # all is written and closed, and taking the interpreter apart would only cost time
