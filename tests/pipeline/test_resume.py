"""An interrupted `corpus` or `extract` goes on from its finished projects, to the same bytes."""

import json
import os
import pickle
import resource
import shutil
import signal
import subprocess
import zlib
from functools import partial

import pytest
from processes import contents, native_esbuild, running, wait_until
from tools import assert_refused

from namewright.corpus import journal
from namewright.corpus.bundle_graphs import extract_graphs
from namewright.corpus.extract import Extraction, Selection, extract_dataset
from namewright.corpus.feed import Feed
from namewright.corpus.functions import extract_functions
from namewright.corpus.paths import extract_paths
from namewright.interop.writers import Storage
from namewright.languages.registry import LANGUAGES
from namewright.mining.settings import Mining

PROJECTS = 5


def interrupt_after(projects):
    seen = []

    def progress(stage, done):
        seen.append(stage)
        if len(seen) == projects:
            raise KeyboardInterrupt

    return progress


@pytest.fixture
def worked_on(monkeypatch):
    """The items that did not come from the journal."""
    items, packed_result = [], journal._packed_result
    monkeypatch.setattr(
        journal, "_packed_result", lambda work, item: items.append(item) or packed_result(work, item)
    )
    return items


def quiet(stage, done):
    pass


def build(dataset, output, progress=quiet):
    from namewright.corpus.build import build_corpus

    return build_corpus(dataset.parent / "manifest.tsv", output, jobs=1, progress=progress)


def bundles(extract, dataset, output, progress=quiet, **selection):
    corpus = dataset.parent / "corpus"
    extract(Extraction(corpus, Selection(**selection), native_esbuild(), 1, progress), output)


def functions(dataset, output, progress=quiet):
    extract_functions(Feed(dataset.parent / "corpus"), output, jobs=1, progress=progress)


def paths(format, dataset, output, progress=quiet, **options):
    mining = Mining(style="c2s" if format == "json-ast" else format, **options)
    extract_paths(Feed(dataset.parent / "corpus"), output, mining, Storage(format), jobs=1, progress=progress)


COMMANDS = {
    "corpus": build,
    "nice2predict": partial(bundles, extract_graphs),
    "functions": functions,
    **{format: partial(paths, format) for format in ("c2s", "code2seq", "c2v", "json-ast")},
}  # variables have their turn with the signals


@pytest.mark.parametrize("command", COMMANDS.values(), ids=COMMANDS)
def test_finished_projects_are_not_done_again(command, dataset, tmp_path, worked_on):
    with pytest.raises(KeyboardInterrupt):
        command(dataset, tmp_path / "broken", interrupt_after(3))
    assert not [*(tmp_path / "broken").glob("[!.]*")]
    command(dataset, tmp_path / "broken")
    assert len(worked_on) == PROJECTS
    command(dataset, tmp_path / "whole")
    assert contents(tmp_path / "broken") == contents(tmp_path / "whole")
    assert not (tmp_path / "whole" / ".draft").exists()


def test_another_option_starts_anew(dataset, tmp_path, worked_on):
    with pytest.raises(KeyboardInterrupt):
        paths("c2s", dataset, tmp_path / "broken", interrupt_after(3))
    paths("c2s", dataset, tmp_path / "broken", length=4)
    assert len(worked_on) == 3 + PROJECTS
    paths("c2s", dataset, tmp_path / "whole", length=4)
    assert contents(tmp_path / "broken") == contents(tmp_path / "whole")


def test_a_changed_file_is_read_again(tmp_path):
    (source := tmp_path / "a.py").write_text("def before(a):\n    return a + 1\n")
    with pytest.raises(KeyboardInterrupt):
        extract_functions(Feed(source), tmp_path / "out", jobs=1, progress=interrupt_after(1))
    source.write_text("def latter(a):\n    return a + 1\n")
    extract_functions(Feed(source), tmp_path / "out", jobs=1)
    assert (tmp_path / "out/train/names.bin").read_bytes() == b"latter\n"


def test_a_moved_head_and_a_failed_repository_are_read_again(make_repository, tmp_path, worked_on):
    moved, same, late = (make_repository({"a.js": f"exports.number = {number};"}) for number in range(3))
    rows = (f"{folder}\tHEAD\ttrain\n" for folder in (tmp_path / "moved", same[0], tmp_path / "late"))
    (tmp_path / "manifest.tsv").write_text("repo\tcommit\tsplit\n" + "".join(rows))
    shutil.copytree(moved[0], tmp_path / "moved")
    with pytest.raises(KeyboardInterrupt):
        build(tmp_path / "dataset", tmp_path / "corpus", interrupt_after(3))
    shutil.rmtree(tmp_path / "moved")
    for name in ("moved", "late"):
        shutil.copytree(late[0], tmp_path / name)
    report = build(tmp_path / "dataset", tmp_path / "corpus")
    assert [*report.commits.values()] == [late[1], same[1], late[1]]
    assert [one.location for one in worked_on[3:]] == [str(tmp_path / "moved"), str(tmp_path / "late")]


def test_a_search_may_find_the_manifest_that_it_wrote(tmp_path):
    from namewright import NamewrightError
    from namewright.corpus.search import write_manifest

    def write(name):
        found = json.dumps([{"fullName": name}]).encode()
        return write_manifest(found, "found.json", tmp_path / "list.tsv", may_resume=True)

    assert write("one/project") == write("one/project")
    with pytest.raises(NamewrightError, match="exists already"):
        write("another/project")


def test_an_entry_that_is_damaged_or_no_plain_data_is_done_again(dataset, tmp_path, worked_on):
    class MakesFolder:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "made"),)

    with pytest.raises(KeyboardInterrupt):
        functions(dataset, tmp_path / "out", interrupt_after(3))
    cut, foreign, _ = (tmp_path / "out").glob(".draft/journal/*/*")
    cut.write_bytes(cut.read_bytes()[:-9])
    foreign.write_bytes(zlib.compress(pickle.dumps(MakesFolder())))
    functions(dataset, tmp_path / "out")
    assert len(worked_on) == PROJECTS + 2
    assert not (tmp_path / "made").exists()


def test_nothing_of_an_earlier_run_stays_but_the_users_own_files(dataset, tmp_path):
    shutil.copytree(dataset, tmp_path / "used")
    for stale in ("train/bundles/99.json.gz", "valid/old.bin", "test/.0123.part", ".4567.part"):
        (tmp_path / "used" / stale).touch()
    (tmp_path / "used/train/notes.txt").write_text("mine")
    for name in ("used", "new"):
        bundles(extract_dataset, dataset, tmp_path / name, split_by="file")
    assert contents(tmp_path / "used") == contents(tmp_path / "new") | {"train/notes.txt": b"mine"}


def test_the_index_does_not_depend_on_the_number_of_workers(tmp_path):
    for name in "abc":
        (tmp_path / "source" / name).mkdir(parents=True)
        (tmp_path / "source" / name / "bad.py").write_text("def (")
        (tmp_path / "source" / name / "good.py").write_text("def add(a):\n    return a + 1\n")
        (tmp_path / "source" / name / "lost.py").symlink_to("nowhere")
    for jobs in (1, 2):
        report = extract_functions(Feed(tmp_path / "source"), tmp_path / str(jobs), jobs=jobs)
        assert len(report.problems.unread) == 6
    assert contents(tmp_path / "1") == contents(tmp_path / "2")


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL], ids=lambda stop: stop.name)
def test_a_signal_leaves_no_worker_and_no_result(stop, dataset, tmp_path, worked_on):
    # This esbuild never returns from the project that comes last, so the signal falls in mid-run.
    (esbuild := tmp_path / "esbuild").write_text(
        f'#!/bin/sh\nif [ -n "$HANG" ] && grep -qs step3x 1.js; then touch "$HANG"; exec sleep 600; fi\n'
        f'exec {native_esbuild()} "$@"\n'
    )
    esbuild.chmod(0o755)
    output, hanging = tmp_path / "out", tmp_path / "hanging"
    command = ["extract", dataset.parent / "corpus", "-o", output, "--esbuild", esbuild]
    environment = os.environ | {"HANG": str(hanging), "TMPDIR": str(tmp_path)}
    with running("-m", "namewright", *command, "-j", 2, env=environment) as process:
        wait_until(lambda: hanging.exists() and len([*output.glob(".draft/journal/*/[!.]*")]) == 4)
        (os.killpg if stop == signal.SIGINT else os.kill)(process.pid, stop)  # as Ctrl-C, or for memory
        assert "Traceback" not in process.communicate(timeout=60)[1]  # it ends when all workers have
    assert not [*output.glob("[!.]*")]
    extract_dataset(Extraction(command[1], Selection(languages=[*LANGUAGES.values()]), esbuild, 1), output)
    assert len(worked_on) == 1
    assert contents(output) == contents(dataset)


def test_a_full_disk_is_reported_and_loses_no_finished_project(dataset, tmp_path, worked_on):
    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))

    output = tmp_path / "broken"
    command = ["extract", dataset.parent / "corpus", "-o", output, "--format", "code2seq", "-j", 1]
    with running("-m", "namewright", *command, preexec_fn=limit_files, text=False) as process:
        printed = process.communicate()
    assert_refused(subprocess.CompletedProcess([], process.returncode, *printed), "File too large")
    assert not [*output.glob("[!.]*")]
    paths("code2seq", dataset, output)
    assert len(worked_on) < PROJECTS
    paths("code2seq", dataset, tmp_path / "whole")
    assert contents(output) == contents(tmp_path / "whole")
