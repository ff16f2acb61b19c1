"""`corpus` and `extract` on a real Dask scheduler and real workers, all on loopback."""

import json
import os
import shutil
import signal
import socket
import subprocess
import sys
from contextlib import ExitStack
from functools import partial
from itertools import count, islice

import pytest
from processes import contents, listening_hosts, native_esbuild, running, wait_until
from tools import assert_refused, namewright

from namewright import NamewrightError
from namewright.cli import main
from namewright.cluster import connected
from namewright.workers import AHEAD_PER_PROCESS, in_processes

ON_LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")


class Cluster:
    def __init__(self, folder, stack):
        self._folder, self._stack = folder, stack
        file = folder / "scheduler.json"
        self.scheduler = self._start("dask_scheduler", "--port", 0, "--scheduler-file", file)
        wait_until(lambda: file.exists() and file.read_text().endswith("}"))
        self.address = json.loads(file.read_text())["address"]

    def _start(self, program, *arguments, **environment):
        """In a folder of its own, so that the client's relative paths lead nowhere."""
        return self._stack.enter_context(
            running(
                *("-m", f"distributed.cli.{program}", *ON_LOOPBACK, *arguments),
                cwd=self._folder,
                env=os.environ | {"TMPDIR": str(self._folder)} | environment,
                stderr=subprocess.DEVNULL,
            )
        )

    def add_workers(self, number, **environment):
        from distributed import Client

        with Client(self.address, set_as_default=False) as client:
            wanted = len(client.nthreads()) + number
            options = (self.address, "--nthreads", 1, "--no-nanny")
            workers = [self._start("dask_worker", *options, **environment) for _ in range(number)]
            client.wait_for_workers(wanted, timeout=120)
        return workers


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with ExitStack() as stack:
        cluster = Cluster(tmp_path_factory.mktemp("cluster"), stack)
        pids = [process.pid for process in (cluster.scheduler, *cluster.add_workers(2))]
        assert listening_hosts(*pids) == {"127.0.0.1"}
        yield cluster


@pytest.fixture
def command(monkeypatch, capsys):
    """The command line, without the time that a new process takes to load Dask."""

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["namewright", *map(str, arguments)])
        with pytest.raises(SystemExit) as end:
            main()
        out, err = capsys.readouterr()
        return subprocess.CompletedProcess(arguments, end.value.code, out.encode(), err.encode())

    return run


def test_a_corpus_is_the_same_as_from_one_process(cluster, dataset, tmp_path, command):
    run = command("corpus", dataset.parent / "manifest.tsv", "-o", tmp_path, "--scheduler", cluster.address)
    assert (run.returncode, run.stderr) == (0, b"")
    assert contents(tmp_path) == contents(dataset.parent / "corpus")


@pytest.mark.parametrize("format", ["nice2predict", "functions", "c2s", "code2seq", "c2v", "json-ast"])
def test_each_format_is_the_same_as_from_one_process(
    format, cluster, dataset, tmp_path, command, monkeypatch
):
    """Variables have their turn when a worker is killed."""
    monkeypatch.chdir(dataset.parent)
    extract = partial(command, "extract", "corpus", "--format", format, "--esbuild", native_esbuild())
    alone = extract("-o", tmp_path / "alone", "-j", 1)
    spread = extract("-o", tmp_path / "spread", "--scheduler", cluster.address)
    assert (alone.returncode, spread.returncode) == (0, 0), spread.stderr
    assert contents(tmp_path / "spread") == contents(tmp_path / "alone")


def test_results_come_in_order_and_few_items_are_taken_ahead(cluster):
    numbers = count()
    with connected(cluster.address) as workers:
        assert [*islice(in_processes(str, numbers, workers), 20)] == [*map(str, range(20))]
    assert next(numbers) == 20 + 2 * AHEAD_PER_PROCESS


def test_a_workers_error_is_the_commands_error(cluster, dataset, tmp_path, command):
    shutil.copytree(dataset.parent / "corpus", tmp_path / "corpus")
    (tmp_path / "corpus/train/0003.json.gz").write_bytes(b"")
    options = ("--esbuild", native_esbuild(), "--scheduler", cluster.address)
    assert_refused(
        command("extract", tmp_path / "corpus", "-o", tmp_path / "out", *options), "0003.json.gz: damaged"
    )


def test_the_shards_are_the_same_after_a_worker_is_killed(cluster, dataset, tmp_path):
    # The first worker to run this esbuild on a project is killed in the middle of its task.
    (esbuild := tmp_path / "esbuild").write_text(
        f'#!/bin/sh\nif [ "$1" != --version ] && mkdir {tmp_path}/killed; then kill -KILL $PPID; exit; fi\n'
        f'exec {native_esbuild()} "$@"\n'
    )
    esbuild.chmod(0o755)
    options = ("--esbuild", esbuild, "--scheduler", cluster.address)
    run = namewright("extract", dataset.parent / "corpus", "-o", tmp_path / "out", *options)
    assert (run.returncode, run.stderr) == (0, b"")
    assert (tmp_path / "killed").exists()
    assert contents(tmp_path / "out") == contents(dataset)


def test_a_cluster_that_cannot_work_is_refused(tmp_path, command, monkeypatch):
    """One scheduler goes through all of these states, since each takes seconds to start."""
    (other := tmp_path / "other/namewright-0.0.1.dist-info").mkdir(parents=True)
    (other / "METADATA").write_text("Name: namewright\nVersion: 0.0.1\n")
    with ExitStack() as stack:
        cluster = Cluster(tmp_path, stack)
        extract = partial(
            command, "extract", __file__, "-o", tmp_path / "out", "--format", "c2s", "--scheduler"
        )
        monkeypatch.setenv("NAMEWRIGHT_CLUSTER_WAIT", "1")
        assert_refused(extract(cluster.address), "has had no workers for 1 seconds")

        [worker] = cluster.add_workers(1, PYTHONPATH=str(other.parent))
        assert_refused(extract(cluster.address), "tcp://127.0.0.1:", "has namewright 0.0.1; install version")
        assert not (tmp_path / "out").exists()

        monkeypatch.setattr("namewright.cluster.DaskCluster.check_workers", lambda self: None)
        monkeypatch.setattr("namewright.cluster._RESTART_FACTOR", 0.1)
        with connected(cluster.address) as workers:
            for victim, cause in (
                (None, "joined later has namewright 0.0.1"),
                (worker, "has had no workers"),
                (cluster.scheduler, "lost the scheduler"),
            ):
                if victim:
                    victim.send_signal(signal.SIGKILL)
                    victim.wait()
                with pytest.raises(NamewrightError, match=cause):
                    [*in_processes(str, [1], workers)]


@pytest.mark.parametrize("is_listening", [False, True])
def test_a_port_without_a_scheduler_is_refused(is_listening, tmp_path, command, monkeypatch):
    monkeypatch.setenv("NAMEWRIGHT_CLUSTER_WAIT", "0.2")
    with socket.socket() as other:
        other.bind(("127.0.0.1", 0))
        if is_listening:
            other.listen()
        address = f"127.0.0.1:{other.getsockname()[1]}"
        run = command("extract", __file__, "-o", tmp_path / "out", "--format", "c2s", "--scheduler", address)
    assert_refused(run, "cannot reach a Dask scheduler")


@pytest.mark.parametrize("address", ["nonsense://127.0.0.1:1", "127.0.0.1:x", "127.0.0.1", ""])
def test_what_is_no_address_is_refused(address, tmp_path, command):
    run = command("extract", __file__, "-o", tmp_path / "out", "--format", "c2s", "--scheduler", address)
    assert_refused(run, "no address of the form")


def test_the_option_needs_the_extra_and_no_jobs(tmp_path, command, monkeypatch):
    extract = partial(command, "extract", __file__, "-o", tmp_path, "--format", "c2s", "--scheduler", "x://")
    assert_refused(extract("-j", 2), "--jobs: does not go with --scheduler")
    monkeypatch.delitem(sys.modules, "namewright.cluster")
    monkeypatch.setitem(sys.modules, "distributed", None)
    assert_refused(extract(), "pip install '.[cluster]'")
