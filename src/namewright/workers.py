"""Spreading work over the machine's cores."""

import os
import signal
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent import futures
from typing import Any, TypeVar

from namewright.errors import NamewrightError

Item = TypeVar("Item")
Result = TypeVar("Result")

Progress = Callable[[str, float], None]  # what is being done, and the share of the job that is finished

_USEFUL_THREADS = 4  # more would only wait for the interpreter

_work: Callable[[Any], Any] | None = None  # set in a worker process only


def no_progress(stage: str, done: float) -> None:
    """For callers that show none."""


def core_count() -> int:
    """The cores that this process should keep busy. A worker has one, since its siblings have the others."""
    if _work is not None:
        return 1
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def in_processes(work: Callable[[Item], Result], items: Iterable[Item], jobs: int | None) -> Iterator[Result]:
    """Results in the items' order. Only a few are held at a time, so memory does not grow with the job."""
    jobs = jobs or core_count()
    if jobs == 1:
        yield from map(work, items)
        return
    from multiprocessing import get_context

    pool = futures.ProcessPoolExecutor(jobs, get_context("spawn"), _start_worker, (work,))
    try:
        yield from _in_order(pool, _run, items, 4 * jobs)
    except futures.BrokenExecutor as error:
        raise NamewrightError("a worker process died, perhaps for want of memory; try --jobs 1") from error


def in_threads(work: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """The same, for work that spends its time outside Python, as a network does."""
    threads = min(core_count(), _USEFUL_THREADS)
    if threads == 1:
        return map(work, items)
    return _in_order(futures.ThreadPoolExecutor(threads), work, items, 16 * threads)


def _in_order(
    pool: futures.Executor, work: Callable[[Item], Result], items: Iterable[Item], ahead: int
) -> Iterator[Result]:
    pending: deque[futures.Future[Result]] = deque()
    try:
        for item in items:
            pending.append(pool.submit(work, item))
            if len(pending) > ahead:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)


def _start_worker(work: Callable[[Any], Any]) -> None:
    """`work` may hold a whole model, so it travels once and not with each item."""
    global _work
    _work = work
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl-C ends a worker without a traceback of its own


def _run(item: object) -> Any:
    assert _work is not None
    return _work(item)
