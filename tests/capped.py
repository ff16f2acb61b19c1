"""Runs the command under caps on memory, time and file size, and meddles with it. Needs Linux."""

import os
import resource
import signal
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, NamedTuple

Meddling = Callable[[int], None]  # given the id of the process, which is that of its group too

_POLL_SECONDS = 0.002
_GRACE_SECONDS = 30


class Ending(NamedTuple):
    code: int
    message: str
    cpu_seconds: float
    megabytes: float  # at the peak, of its largest process
    left_running: bool


def run_capped(
    *arguments: object,
    megabytes: int = 2000,
    cpu_seconds: int = 60,
    file_bytes: int = resource.RLIM_INFINITY,
    stdin: IO[bytes] | int = subprocess.DEVNULL,
    stdout: IO[bytes] | int = subprocess.DEVNULL,
    closed: int | None = None,
    meddle: Meddling = lambda process: None,
) -> Ending:
    def prepare() -> None:
        signal.signal(signal.SIGINT, signal.SIG_DFL)  # a shell's background job ignores it
        resource.setrlimit(resource.RLIMIT_DATA, (megabytes * 10**6,) * 2)
        resource.setrlimit(resource.RLIMIT_CPU, (cpu_seconds,) * 2)
        resource.setrlimit(resource.RLIMIT_FSIZE, (file_bytes,) * 2)
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        if closed is not None:
            os.close(closed)

    command = [sys.executable, "-B", "-m", "namewright", *map(str, arguments)]
    with TemporaryFile() as errors:
        process = subprocess.Popen(
            command, stdin=stdin, stdout=stdout, stderr=errors, preexec_fn=prepare, process_group=0
        )
        try:
            meddle(process.pid)
            _wait_until(lambda: not _is_running(process.pid), 10 * cpu_seconds)
            left_running = not _wait_until(lambda: not group_of(process.pid), _GRACE_SECONDS)
        finally:
            os.killpg(process.pid, signal.SIGKILL)
            _, status, usage = os.wait4(process.pid, 0)
            process.returncode = os.waitstatus_to_exitcode(status)
        errors.seek(0)
        spent, peak = usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e6
        return Ending(process.returncode, errors.read().decode(), spent, peak, left_running)


def group_of(leader: int) -> list[int]:
    """The processes of a group that still run."""
    members = []
    for process in (int(entry.name) for entry in os.scandir("/proc") if entry.name.isdigit()):
        with suppress(ProcessLookupError):
            members += [process] * (os.getpgid(process) == leader and _is_running(process))
    return members


def _is_running(process: int) -> bool:
    try:
        return Path(f"/proc/{process}/stat").read_text().rpartition(") ")[2][0] != "Z"
    except OSError:
        return False


def _wait_until(condition: Callable[[], object], seconds: float) -> bool:
    started = time.monotonic()
    while not condition():
        if (waited := time.monotonic() - started) > seconds:
            return False
        time.sleep(max(_POLL_SECONDS, waited / 50))
    return True


def _workers(leader: int) -> list[int]:
    """Waits for the first. The process that tracks a pool's semaphores does no work."""
    found: list[int] = []

    def look() -> bool:
        for process in set(group_of(leader)) - {leader}:
            with suppress(OSError):
                if b"resource_tracker" not in Path(f"/proc/{process}/cmdline").read_bytes():
                    found.append(process)
        return bool(found) or not _is_running(leader)

    _wait_until(look, 600)
    return found


def _after(seconds: float, act: Meddling) -> Meddling:
    """Counts from the start of the first worker, since Python's own start-up is not ours to handle."""

    def meddle(leader: int) -> None:
        _workers(leader)
        time.sleep(seconds)
        with suppress(ProcessLookupError, IndexError):  # the job has ended
            act(leader)

    return meddle


def pressing_ctrl_c(seconds: float = 0) -> Meddling:
    return _after(seconds, lambda leader: os.killpg(leader, signal.SIGINT))


def killing_a_worker(seconds: float = 0) -> Meddling:
    return _after(seconds, lambda leader: os.kill(_workers(leader)[0], signal.SIGKILL))


def killing_the_parent(seconds: float = 0) -> Meddling:
    return _after(seconds, lambda leader: os.kill(leader, signal.SIGKILL))
