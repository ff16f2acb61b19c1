"""Running pure Python on a second core, in a copy of this process that has all its data already."""

import mmap
import os
import pickle
import signal
import sys
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from contextvars import ContextVar
from itertools import takewhile
from typing import BinaryIO, NoReturn

from namewright.errors import NamewrightError
from namewright.workers import Item, Result, core_count

_is_allowed = ContextVar("is_allowed", default=False)


@contextmanager
def allowing_forks(is_allowed: bool = True) -> Iterator[None]:
    """For the command line. A library cannot know what its host's process would make of a fork."""
    token = _is_allowed.set(is_allowed)
    try:
        yield
    finally:
        _is_allowed.reset(token)


def can_fork() -> bool:
    """Windows has no fork, macOS's libraries do not survive one, and another thread may hold a lock."""
    return (
        _is_allowed.get() and sys.platform == "linux" and threading.active_count() == 1 and core_count() > 1
    )


def shared_zeros(size: int) -> mmap.mmap:
    """Bytes that a fork and its parent both write to."""
    try:
        return mmap.mmap(-1, size)
    except OSError as error:
        raise MemoryError from error


@contextmanager
def in_fork(work: Callable[[], Result]) -> Iterator[Callable[[], Result]]:
    """Starts `work`, and yields a function to call once for its result. Leaving the block ends the fork.

    If there can be no fork, or it fails for a reason that is not the input's, that function does the work.
    """

    def result() -> Result:
        try:
            outcome: Result | NamewrightError = pickle.load(answer)
        except (EOFError, pickle.UnpicklingError):
            return work()
        if isinstance(outcome, NamewrightError):
            raise outcome
        return outcome

    with ExitStack() as cleanup:
        get = work
        if can_fork():
            with suppress(OSError):  # no room for another process
                answer, get = _start(work, cleanup), result
        yield get


def from_both_ends(work: Callable[[Item], Result], items: Sequence[Item]) -> Iterator[Result]:
    """The results in order. This process starts at the first item, and a fork at the last."""
    is_taken = shared_zeros(len(items))

    def take(positions: Iterable[int]) -> Iterator[tuple[int, Result]]:
        for position in takewhile(lambda position: not is_taken[position], positions):
            is_taken[position] = True  # if both take one at once, it is only done twice
            yield position, work(items[position])

    done = 0
    with in_fork(lambda: dict(take(reversed(range(len(items)))))) as theirs:
        for _, result in take(range(len(items))):
            done += 1
            yield result
        rest = theirs()
    yield from (
        rest[position] if position in rest else work(items[position]) for position in range(done, len(items))
    )


def _start(work: Callable[[], object], cleanup: ExitStack) -> BinaryIO:
    reading, writing = os.pipe()
    answer = cleanup.enter_context(os.fdopen(reading, "rb"))
    with suppress(OSError):  # a tree is many megabytes, and each full pipe is a switch of processes
        import fcntl

        fcntl.fcntl(writing, fcntl.F_SETPIPE_SZ, 2**20)
    # Ctrl-C waits until each side is ready for it, or the fork could run on into its parent's code.
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        if not (process := os.fork()):
            _answer(work, reading, writing, mask)
        cleanup.callback(_end, process)
    finally:
        os.close(writing)
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)
    return answer


def _answer(work: Callable[[], object], reading: int, writing: int, mask: set[int]) -> NoReturn:
    try:
        os.close(reading)  # so that writing fails, and does not wait, if the parent is gone
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)
        try:
            outcome = work()
        except NamewrightError as error:
            outcome = error
        with os.fdopen(writing, "wb") as stream:
            pickle.dump(outcome, stream, pickle.HIGHEST_PROTOCOL)
    finally:
        os._exit(0)


def _end(process: int) -> None:
    with suppress(ProcessLookupError, ChildProcessError):  # gone already, if SIGCHLD is ignored
        os.kill(process, signal.SIGKILL)
        os.waitpid(process, 0)
