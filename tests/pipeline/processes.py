"""Commands that run beside a test, and the folders that they fill."""

import os
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress

import psutil
from tools import ROOT, npm_tool


@contextmanager
def running(*arguments, **options):
    """Python with these arguments. Neither it nor any child outlives the block."""
    command = [sys.executable, *map(str, arguments)]
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True} | options
    with subprocess.Popen(command, start_new_session=True, **options) as process:
        try:
            yield process
        finally:
            with suppress(psutil.Error):
                for child in psutil.Process(process.pid).children(recursive=True):
                    child.kill()
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


def native_esbuild():
    """npm's command starts Node first, which takes longer than the work."""
    return next(ROOT.glob("node_modules/@esbuild/*/bin/esbuild"), None) or npm_tool("esbuild")


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.01)
    return found


def listening_hosts(*pids):
    connections = (one for pid in pids for one in psutil.Process(pid).net_connections())
    return {one.laddr.ip for one in connections if one.status == psutil.CONN_LISTEN}


def contents(folder):
    """Hidden files and empty folders too."""
    return {str(path.relative_to(folder)): path.is_file() and path.read_bytes() for path in folder.rglob("*")}
