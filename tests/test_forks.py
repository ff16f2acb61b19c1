"""Work in a fork gives what it would give here, and leaves nothing behind."""

import os
import signal
import subprocess
import sys
import threading
from pathlib import Path

import numpy as np
import pytest
import tree_sitter
from tools import EXAMPLE

from namewright import SourceSyntaxError, forks, recover
from namewright.forks import allowing_forks, in_fork
from namewright.syntax import grammar
from namewright.syntax.parse import parse

CASES = sorted((Path(__file__).parent / "cases").glob("*.js"))

pytestmark = [
    pytest.mark.skipif(sys.platform != "linux", reason="forks are for Linux"),
    pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning"),
]


@pytest.fixture
def forking(monkeypatch):
    monkeypatch.setattr(forks, "core_count", lambda: 2)
    monkeypatch.setattr(threading, "active_count", lambda: 1)  # other tests leave some running
    with allowing_forks():
        yield


def worker():
    with in_fork(os.getpid) as result:
        return result()


def test_a_library_call_does_not_fork():
    assert worker() == os.getpid()


def test_another_thread_rules_out_a_fork(forking, monkeypatch):
    assert worker() != os.getpid()
    monkeypatch.setattr(threading, "active_count", lambda: 2)
    assert worker() == os.getpid()


def test_a_refused_fork_leaves_the_work_here(forking, monkeypatch):
    def refuse():
        raise BlockingIOError

    monkeypatch.setattr(os, "fork", refuse)
    assert worker() == os.getpid()


def test_the_work_of_a_killed_fork_is_done_again(forking):
    parent = os.getpid()
    with in_fork(lambda: os.getpid() == parent or os.kill(os.getpid(), signal.SIGKILL)) as result:
        assert result() is True


def test_errors_arrive(forking):
    with pytest.raises(SourceSyntaxError, match=r"a\.js:1:"):
        recover("var a = ;", filename="a.js")
    with pytest.raises(ZeroDivisionError), in_fork(lambda: 1 / 0) as result:
        result()


def test_an_interruption_ends_the_fork(forking):
    reading, writing = os.pipe()
    with pytest.raises(KeyboardInterrupt), in_fork(signal.pause):
        os.close(writing)
        raise KeyboardInterrupt
    with os.fdopen(reading) as stream:
        assert stream.read() == ""  # nobody holds the other end


def test_the_result_is_the_same(forking, monkeypatch):
    monkeypatch.setattr(grammar, "_NODES_WORTH_A_FORK", 0)
    for source in (EXAMPLE, ""):
        forked = recover(source)
        with allowing_forks(False):
            alone = recover(source)
        assert (forked.code, forked.names) == (alone.code, alone.names)


def same_trees(one, other):
    parts = ("kind", "field", "parent", "stop", "start", "end")
    return all(np.array_equal(getattr(one, part), getattr(other, part)) for part in parts)


@pytest.mark.parametrize("case", CASES[::5], ids=lambda case: case.name)
def test_a_walk_in_halves_gives_the_same_tree(forking, monkeypatch, case):
    whole = parse(case.read_bytes())
    monkeypatch.setattr(grammar, "_NODES_WORTH_A_FORK", 0)
    assert same_trees(parse(case.read_bytes()), whole)


@pytest.mark.parametrize("text", [EXAMPLE.read_bytes(), b"f(/*a*/ b, /*c*/ {d: [1,,]}) // e\nif (g { h(]"])
def test_a_walk_can_start_at_any_node(text):
    javascript = grammar.load_grammar("javascript")
    parsed = tree_sitter.Parser(javascript.language).parse(text)
    whole = grammar.flatten(parsed, javascript, text)
    for first in range(len(whole)):
        later = grammar.flatten(parsed, javascript, text)
        later.kind[first:] = later.field[first:] = later.parent[:] = 0
        grammar._walk(parsed, later, range(first, len(whole)))
        assert np.array_equal(later.field, whole.field)
        assert np.array_equal(later.stop, whole.stop)
        assert np.array_equal(later.parent[first:], whole.parent[first:])


def test_a_closed_pipe_ends_the_command_quietly():
    reading, writing = os.pipe()
    os.close(reading)
    command = [sys.executable, "-m", "namewright", "recover", EXAMPLE]
    run = subprocess.run(command, stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert (run.returncode, run.stderr) == (1, b"")


@pytest.mark.parametrize("fork_dies", [False, True])
def test_work_from_both_ends_gives_every_result_in_order(forking, fork_dies):
    parent, (reading, writing) = os.getpid(), os.pipe()

    def square(number):
        if os.getpid() != parent:
            os.write(writing, b".")
            if fork_dies:
                os.kill(os.getpid(), signal.SIGKILL)
        elif number == 0:
            os.read(reading, 1)  # until the fork has taken its first
        return number**2, os.getpid()

    squares, workers = zip(*forks.from_both_ends(square, range(40)), strict=True)
    assert squares == tuple(number**2 for number in range(40))
    assert (workers[0], workers[-1] == parent) == (parent, fork_dies)
