"""Extreme input works or is refused, and a mishap loses nothing. benchmarks/limits.py has the full sizes."""

import os
import sys
from pathlib import Path

import pytest
from large_inputs import SHAPES, bindings_in_one_scope, nested_closures
from renaming import program_of
from same_program import compare_files
from tools import EXAMPLE, npm_tool

from namewright import NamewrightError, recover, recover_folder
from namewright.errors import OutOfMemory, needing_memory
from namewright.files import read_limited
from namewright.interop.astminer_config import MAX_CONFIG_BYTES, read_astminer_config
from namewright.languages.nesting import scopes_crossed
from namewright.references.maps import MAX_MAP_BYTES
from namewright.references.pins import MAX_NAME_MAP_BYTES
from namewright.syntax import attempt
from namewright.workers import core_count

if sys.platform != "linux":
    pytest.skip("the caps need Linux", allow_module_level=True)

from capped import killing_a_worker, pressing_ctrl_c, run_capped

CROWDED = bindings_in_one_scope(2_000)
needs_a_fork = pytest.mark.skipif(core_count() < 2, reason="there is no fork on one core")


@pytest.fixture
def source(tmp_path):
    (tmp_path / "in.js").write_text(CROWDED)
    return tmp_path / "in.js"


def assert_untouched(source):
    assert [*source.parent.iterdir()] == [source]
    assert source.read_text() == CROWDED


def test_extreme_shapes_are_renamed_faithfully(tmp_path):
    npm_tool("acorn")
    pairs = []
    for shape, size in SHAPES.items():
        before, after = tmp_path / f"{shape.__name__}.js", tmp_path / f"{shape.__name__}.after.js"
        # Still deeper than Python can recurse.
        before.write_text(
            shape({bindings_in_one_scope: size, nested_closures: 400}.get(shape, max(size // 50, 1200)))
        )
        recovery = recover(before)
        assert recovery.renamed >= recovery.variables - 1 and recovery.renamed, shape
        after.write_text(recovery.code)
        pairs.append((before, after))
    assert compare_files(pairs) == [(True, None)] * len(SHAPES)


def test_nesting_past_its_limit_is_refused():
    assert scopes_crossed(program_of("a=>b=>c=>[a,a,b,c,free]").bindings) == 2 + 1 + 0 + 3
    with pytest.raises(NamewrightError, match=r"deep\.js: nested too deeply"):
        recover(nested_closures(5_000), filename="deep.js")


def sparse_file(path, size):
    with path.open("wb") as stream:
        stream.truncate(size)
    return path


def test_other_files_past_their_limits_are_refused(source):
    with pytest.raises(NamewrightError, match=r"pins\.json: larger than the limit of 1,024 MiB"):
        recover(EXAMPLE, pin=sparse_file(source.with_name("pins.json"), MAX_NAME_MAP_BYTES + 1))
    with pytest.raises(NamewrightError, match=r"c\.yaml: larger than the limit of 1 MiB"):
        read_astminer_config(sparse_file(source.with_name("c.yaml"), MAX_CONFIG_BYTES + 1))
    source.write_text("a=>a")
    source_map = sparse_file(source.with_suffix(".js.map"), MAX_MAP_BYTES + 1)
    assert recover(source).warnings == [f"{source_map}: larger than the limit of 500 MiB"]


def test_a_limit_is_inclusive_and_ends_an_endless_file(tmp_path):
    assert len(read_limited(sparse_file(tmp_path / "full", 3 * 2**20), 3 * 2**20)) == 3 * 2**20
    with pytest.raises(NamewrightError, match="/dev/zero: larger than the limit of 3 MiB"):
        read_limited(Path("/dev/zero"), 3 * 2**20)


def test_a_pipe_or_a_loop_of_links_does_not_stop_a_folder(tmp_path):
    (tmp_path / "a.js").write_text("a=>a")
    (tmp_path / "loop.js").symlink_to("loop.js")
    os.mkfifo(tmp_path / "pipe.js")
    reports = recover_folder(tmp_path, tmp_path / "out")
    assert [(Path(one.path).name, one.error) for one in reports] == [("a.js", None)]


def test_a_full_disk_leaves_the_input_whole(source):
    ending = run_capped("recover", source, "--in-place", file_bytes=1000)
    assert (ending.code, ending.message) == (1, f"namewright: error: {source}: File too large\n")
    assert_untouched(source)


def test_a_path_that_the_system_refuses_is_named():
    ending = run_capped("recover", EXAMPLE, "-o", "x" * 300)
    assert (ending.code, ending.message) == (1, f"namewright: error: {'x' * 300}: File name too long\n")


@pytest.mark.parametrize(("stream", "name"), [(0, "<stdin>"), (1, "<stdout>")])
def test_a_closed_stream_is_named(stream, name):
    ending = run_capped("recover", EXAMPLE if stream else "-", closed=stream)
    assert (ending.code, ending.message) == (1, f"namewright: error: {name}: Bad file descriptor\n")


def test_without_stderr_only_the_code_is_printed(tmp_path):
    with (tmp_path / "out.js").open("wb") as output:
        assert run_capped("recover", EXAMPLE, "--format", stdout=output, closed=2).code == 0
    assert (tmp_path / "out.js").read_text() == recover(EXAMPLE).code


def test_the_parser_stops_before_memory_runs_out(source, monkeypatch):
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "1")  # it reserves memory for each
    source.write_text("a(b,[c]);" * 1_000_000)
    ending = run_capped("recover", source, "--jobs", 1, megabytes=300)
    assert (ending.code, ending.message) == (1, f"namewright: error: {source}: out of memory\n")


@pytest.mark.parametrize(
    "words", ["can't start new thread", "Failed to allocate memory for requested buffer"]
)
def test_other_words_for_a_lack_of_memory_are_understood(words):
    with pytest.raises(OutOfMemory, match=r"a\.js: out of memory"), needing_memory("a.js"):
        raise RuntimeError(words)
    with pytest.raises(RuntimeError), needing_memory("a.js"):
        raise RuntimeError(words[:5])


def test_ctrl_c_passes_through_the_parser(monkeypatch):
    def interrupt():
        raise KeyboardInterrupt

    monkeypatch.setattr(attempt, "_require_room", interrupt)
    with pytest.raises(KeyboardInterrupt):
        recover(nested_closures(1000))


@needs_a_fork
def test_ctrl_c_ends_all_processes_quietly_and_writes_nothing(source):
    ending = run_capped("recover", source, "--in-place", meddle=pressing_ctrl_c())
    assert (ending.code, ending.message, ending.left_running) == (130, "", False)
    assert_untouched(source)


@needs_a_fork
def test_a_killed_fork_costs_only_time(source):
    assert run_capped("recover", source, "--in-place", meddle=killing_a_worker()).code == 0
    assert source.read_text() == recover(CROWDED).code


def test_ctrl_c_is_quiet_while_workers_start(source):
    for number in range(8):
        source.with_name(f"{number}.js").write_text(CROWDED)
    ending = run_capped("recover", source.parent, "--in-place", "--jobs", 2, meddle=pressing_ctrl_c(0.1))
    assert (ending.code, ending.message, ending.left_running) == (130, "", False)
