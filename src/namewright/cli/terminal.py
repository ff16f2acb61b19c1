"""What reaches the terminal. Messages and progress go to stderr, so that stdout holds results alone."""

import gc
import re
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

from namewright.workers import Progress

_WARNINGS_SHOWN = 5
_FRAME_SECONDS = 0.1
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]")


def _plain(text: str) -> str:
    """A file's name or text must not steer the terminal."""
    return _CONTROL.sub(lambda found: ascii(found[0])[1:-1], text)


def say(message: str) -> None:
    print(_plain(message), file=sys.stderr)


def show(result: str) -> None:
    """One line of a result, on stdout."""
    print(_plain(result))


def favour_threads() -> None:
    # Collecting less, and less often, spares walks over live objects. A short switch interval lets the
    # threads that run the network have the interpreter back as soon as they need it.
    gc.freeze()
    gc.set_threshold(200_000)
    sys.setswitchinterval(1e-4)


def complain(message: str) -> None:
    say(f"namewright: error: {message}")


def warn(warnings: list[str]) -> None:
    for warning in warnings[:_WARNINGS_SHOWN]:
        say(f"namewright: warning: {warning}")
    if len(warnings) > _WARNINGS_SHOWN:
        say(f"namewright: and {counted(len(warnings) - _WARNINGS_SHOWN, 'more warning')}")


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


@contextmanager
def showing_progress(*, log_every: float = float("inf"), has_thread: bool = True) -> Iterator[Progress]:
    """A bar on a terminal. Elsewhere, a line every `log_every` seconds.

    A thread keeps the bar's clock running, but rules out forks. Without one it is drawn as progress is made.
    """
    last = time.monotonic()

    def is_due(interval: float) -> bool:
        nonlocal last
        if time.monotonic() - last < interval:
            return False
        last = time.monotonic()
        return True

    if not sys.stderr.isatty():

        def log(stage: str, done: float) -> None:
            if is_due(log_every):
                say(f"{done:.0%} {stage}")

        yield log
        return
    from rich import console, progress

    columns = (progress.BarColumn(), progress.TaskProgressColumn(), progress.TimeElapsedColumn())
    label = progress.TextColumn("{task.description}", markup=False)
    screen = console.Console(stderr=True)
    with progress.Progress(
        *columns, label, console=screen, auto_refresh=has_thread, transient=True, redirect_stdout=False
    ) as bar:
        task = bar.add_task("", total=1)

        def draw(stage: str, done: float) -> None:
            refresh = not has_thread and (done == 0 or is_due(_FRAME_SECONDS))
            bar.update(task, description=_plain(stage), completed=done, refresh=refresh)

        yield draw
