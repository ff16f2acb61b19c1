"""Workers behind a Dask scheduler."""

import asyncio
import logging
import math
import os
import pickle
import threading
import time
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from functools import partial
from importlib.metadata import version
from typing import Any

from distributed import Client, Future, KilledWorker, Security
from distributed.client import ClosedClientError
from distributed.comm.addressing import get_address_host_port
from distributed.comm.core import CommClosedError, connect

from namewright.errors import NamewrightError
from namewright.workers import AHEAD_PER_PROCESS, Crew, Item, Result, do_work, take_work

_WAIT_VARIABLE = "NAMEWRIGHT_CLUSTER_WAIT"
_WAIT_SECONDS = 5
_RESTART_FACTOR = 6  # a run that is under way waits this much longer for workers to come back
_POLL_SECONDS = 1
_ANSWER_SECONDS = 60
_TRANSFER_SECONDS = 600

_one_at_a_time = threading.Lock()  # a worker's threads would share its parsers and its pipe to Node


@contextmanager
def connected(address: str) -> Iterator["DaskCluster"]:
    """Fails before any work if the cluster cannot do it."""
    patience = _patience()
    _check_address(address)
    # Dask logs tracebacks for what is reported here in a line, and warns of every big project.
    for logger in ("distributed", "distributed.client", "tornado.application", "asyncio"):
        logging.getLogger(logger).setLevel(logging.CRITICAL)
    warnings.filterwarnings("ignore", "Sending large graph")
    try:
        asyncio.run(_greet(address, patience))
        client = Client(address, timeout=patience, set_as_default=False)
    except Exception as error:  # what another kind of server answers can fail in any way
        causes = {
            TimeoutError: f"no answer in {patience:g} seconds",
            MemoryError: "another kind of server answers",  # Dask takes its first bytes for a length
        }
        cause = next((text for kind, text in causes.items() if isinstance(error, kind)), error)
        raise NamewrightError(f"{address}: cannot reach a Dask scheduler there: {cause}") from error
    try:
        cluster = DaskCluster(client, address, patience)
        cluster.check_workers()
        yield cluster
    finally:
        with suppress(OSError):
            client.close()


def _check_address(address: str) -> None:
    """A client that fails on this later prints a traceback as it is collected."""
    with suppress(ValueError, ImportError):
        host, port = get_address_host_port(address)
        if host and 0 < port < 2**16:
            return
    raise NamewrightError(f"--scheduler {address}: no address of the form tcp://HOST:PORT")


async def _greet(address: str, seconds: float) -> None:
    """A client would wait for ever for a port that accepts the connection and says nothing."""
    async with asyncio.timeout(seconds):
        link = await connect(address, 2 * seconds, **Security().get_connection_args("client"))
        await link.close()


def _patience() -> float:
    with suppress(ValueError):
        if 0 < (seconds := float(os.environ.get(_WAIT_VARIABLE) or _WAIT_SECONDS)) < math.inf:
            return seconds
    raise NamewrightError(f"{_WAIT_VARIABLE} is no number of seconds above 0")


class DaskCluster:
    """The scheduler itself gives the tasks of a worker that died to the others."""

    def __init__(self, client: Client, address: str, patience: float) -> None:
        self._client, self._address, self._patience = client, address, patience
        self._version = version("namewright")
        self._threads, self._counted_at = 0, -math.inf

    def check_workers(self) -> None:
        with self._reporting():
            self._await_workers(self._patience)
            for worker, found in self._client.run(version, "namewright", on_error="return").items():
                if not isinstance(found, OSError):  # or it has just died
                    _require_version(
                        f"the worker {worker}", found if isinstance(found, str) else None, self._version
                    )

    def crew(self, work: Callable[[Item], Result]) -> Crew[Item, Result]:
        return Crew(partial(self._start, work), lambda: AHEAD_PER_PROCESS * self._threads)

    def _start(self, work: Callable[[Item], Result], item: Item) -> Callable[[], Result]:
        task = pickle.dumps(_Task(self._version, pickle.dumps((work, item))))
        with self._reporting():
            return partial(self._result, self._client.submit(pickle.loads, task, pure=False))

    def _result(self, future: "Future[Result]") -> Result:
        with self._reporting():
            while True:
                self._await_workers(_RESTART_FACTOR * self._patience)
                try:
                    if (error := future.exception(_POLL_SECONDS)) is None:
                        return future.result(_TRANSFER_SECONDS)
                except TimeoutError:
                    continue
                raise error

    def _await_workers(self, seconds: float) -> None:
        """Dask would wait for ever. This also notices workers that have joined."""
        if time.monotonic() < self._counted_at + _POLL_SECONDS:
            return
        deadline = time.monotonic() + seconds
        while not (threads := sum(self._client.nthreads(callback_timeout=_ANSWER_SECONDS).values())):
            if time.monotonic() > deadline:
                raise NamewrightError(
                    f"{self._address}: has had no workers for {seconds:g} seconds; "
                    f"start some with `dask worker {self._address}`"
                )
            time.sleep(0.1)
        self._threads, self._counted_at = threads, time.monotonic()

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except KilledWorker as error:
            raise NamewrightError(
                f"{self._address}: {error.allowed_failures + 1} workers died of the same task, "
                "perhaps for want of memory"
            ) from error
        except ModuleNotFoundError as error:
            raise NamewrightError(
                f"{self._address}: a worker lacks {error.name}; install namewright {self._version} "
                "with the same extras on every worker"
            ) from error
        except Exception as error:
            is_lost = isinstance(error, CancelledError | ClosedClientError | CommClosedError | TimeoutError)
            if not is_lost and self._client.status == "running":
                raise
            raise NamewrightError(
                f"{self._address}: lost the scheduler; the same command goes on from here"
            ) from error


class _Task:
    """Runs as it is unpickled. So the scheduler sees only bytes, and does not need namewright."""

    def __init__(self, wanted: str, payload: bytes) -> None:
        self._arguments = wanted, payload

    def __reduce__(self) -> tuple[Any, ...]:
        return _run_task, self._arguments


def _run_task(wanted: str, payload: bytes) -> Any:
    _require_version("a worker that joined later", version("namewright"), wanted)
    work, item = pickle.loads(payload)
    with _one_at_a_time:
        take_work(work)
        return do_work(item)


def _require_version(worker: str, found: str | None, wanted: str) -> None:
    if found != wanted:
        has = f"namewright {found}" if found else "no namewright"
        raise NamewrightError(f"{worker} has {has}; install version {wanted} on every worker")
