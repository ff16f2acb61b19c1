"""Spreading work over the machine's cores, or over a cluster's."""

import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent import futures
from contextlib import contextmanager
from functools import partial
from typing import Any, Generic, NamedTuple, Protocol, TypeVar

from namewright.errors import NamewrightError

Item = TypeVar("Item")
Result = TypeVar("Result")

Progress = Callable[[str, float], None]  # what is being done, and the share of the job that is finished

AHEAD_PER_PROCESS = 4
_USEFUL_THREADS = 4  # more would only wait for the interpreter

_work: Callable[[Any], Any] | None = None  # set in a worker process only


class Crew(NamedTuple, Generic[Item, Result]):
    """Workers that are ready to do one kind of work."""

    start: Callable[[Item], Callable[[], Result]]  # gives a call that waits for the result
    ahead: Callable[[], int]  # how many items keep them busy

    def in_order(self, items: Iterable[Item]) -> Iterator[Result]:
        """Only a few results are held at a time, so memory does not grow with the job."""
        pending: deque[Callable[[], Result]] = deque()
        for item in items:
            pending.append(self.start(item))
            while len(pending) > self.ahead():
                yield pending.popleft()()
        while pending:
            yield pending.popleft()()


class Cluster(Protocol):
    def crew(self, work: Callable[[Item], Result]) -> Crew[Item, Result]: ...


Workers = int | Cluster | None  # so many local processes, a cluster, or a process for each core


def no_progress(stage: str, done: float) -> None:
    """For callers that show none."""


def core_count() -> int:
    """The cores that this process should keep busy. A worker has one, since its siblings have the others."""
    if _work is not None:
        return 1
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def crew_for(work: Callable[[Item], Result], jobs: Workers) -> Iterator[Crew[Item, Result]]:
    jobs = jobs or core_count()
    if not isinstance(jobs, int):
        yield jobs.crew(work)
    elif jobs == 1:
        yield Crew(lambda item: partial(work, item), lambda: 0)
    else:
        from multiprocessing import get_context

        pool = futures.ProcessPoolExecutor(jobs, get_context("spawn"), _start_worker, (work,))
        try:
            with _crew_of(pool, do_work, AHEAD_PER_PROCESS * jobs) as crew:
                yield crew
        except futures.BrokenExecutor as error:
            raise NamewrightError(
                "a worker process died, perhaps for want of memory; try --jobs 1"
            ) from error


def in_processes(work: Callable[[Item], Result], items: Iterable[Item], jobs: Workers) -> Iterator[Result]:
    """Results in the items' order."""
    with crew_for(work, jobs) as crew:
        yield from crew.in_order(items)


def in_threads(work: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """The same, for work that spends its time outside Python, as a network does."""
    threads = min(core_count(), _USEFUL_THREADS)

    def results() -> Iterator[Result]:
        with _crew_of(futures.ThreadPoolExecutor(threads), work, 16 * threads) as crew:
            yield from crew.in_order(items)

    return map(work, items) if threads == 1 else results()


@contextmanager
def _crew_of(
    pool: futures.Executor, work: Callable[[Item], Result], ahead: int
) -> Iterator[Crew[Item, Result]]:
    def start(item: Item) -> Callable[[], Result]:
        # This may start a process, whose imports would answer Ctrl-C with a traceback.
        was_held = _hold_ctrl_c(True)
        try:
            return pool.submit(work, item).result
        finally:
            _hold_ctrl_c(was_held)

    try:
        yield Crew(start, lambda: ahead)
    finally:
        pool.shutdown(cancel_futures=True)


def _hold_ctrl_c(is_held: bool) -> bool:
    """Says whether it was held before. A new process inherits the hold, which Windows does not have."""
    how = "SIG_BLOCK" if is_held else "SIG_UNBLOCK"
    return hasattr(signal, how) and signal.SIGINT in signal.pthread_sigmask(
        getattr(signal, how), [signal.SIGINT]
    )


def take_work(work: Callable[[Any], Any]) -> None:
    """Makes this process a worker. `work` may hold a whole model, so a pool sends it only once."""
    global _work
    _work = work


def do_work(item: Any) -> Any:
    assert _work is not None
    return _work(item)


def _start_worker(work: Callable[[Any], Any]) -> None:
    take_work(work)
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl-C ends a worker without a traceback of its own
    _hold_ctrl_c(False)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    """A pool's workers would wait for ever for a parent that was killed."""
    from multiprocessing import parent_process

    if parent := parent_process():
        parent.join()
        os._exit(1)
