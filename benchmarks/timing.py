"""Timing whole commands. Needs Linux or macOS."""

import os
import re
import statistics
import subprocess
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

NAMEWRIGHT = Path(sys.executable).with_name("namewright")
NPM_TOOLS = Path(__file__).resolve().parent.parent / "node_modules" / ".bin"

Command = Sequence[Path | str]


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float  # at the peak, of its largest process


def measure(command: Command, folder: Path) -> Cost:
    started = time.perf_counter()
    process = subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"failed: {' '.join(map(str, command))}")
    megabytes = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024)
    return Cost(time.perf_counter() - started, usage.ru_utime + usage.ru_stime, megabytes)


def megabytes_with_forks(command: Command, folder: Path) -> float:
    """The peak over all its processes, with shared pages counted once. Sampling slows it, and needs Linux."""
    peak = 0
    with subprocess.Popen(
        command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    ) as process:
        while process.poll() is None:
            with suppress(OSError):  # one ended while it was read
                peak = max(peak, _kibibytes(process.pid))
            time.sleep(0.01)
    return peak * 1024 / 1e6


def _kibibytes(process: int) -> int:
    # Children are listed first: a fork after this process is read would have its pages counted twice.
    home = Path("/proc", str(process))
    children = [child for path in home.glob("task/*/children") for child in path.read_text().split()]
    own = re.search(r"^Pss: +(\d+)", (home / "smaps_rollup").read_text(), re.MULTILINE)
    return int(own[1] if own else 0) + sum(_kibibytes(int(child)) for child in children)


def in_turns(commands: dict[str, Command], folder: Path, runs: int) -> dict[str, Cost]:
    """The medians. Taking turns spreads the machine's moods over all of them."""
    rounds = [{name: measure(command, folder) for name, command in commands.items()} for _ in range(runs)]
    return {
        name: Cost(*map(statistics.median, zip(*(one[name] for one in rounds), strict=True)))
        for name in commands
    }
