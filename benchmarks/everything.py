"""Times every feature through each interface that has it, on a small and a large input.

The inputs are published packages that nothing was tuned to. Needs the test and train extras, `npm install`,
git and Linux. A command's time has its start-up; Python, HTTP and LSP are timed in a process that is warm.
"""

import argparse
import asyncio
import random
import statistics
import subprocess
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from editor import LAZY, Editor, places_with_offers
from packages import unpack
from serve import Timings, serving, through_http
from timing import NAMEWRIGHT, NPM_TOOLS, Command, measure

import namewright


class Size(NamedTuple):
    bundled: str  # a package, which is also the reference
    bundle: str
    known: str
    written: str  # another package
    folder: str
    file: str  # in that folder


SIZES = {
    "small": Size("lodash@4.17.21", "lodash.min.js", "lodash.js", "semver@7.6.3", "classes", "range.js"),
    "large": Size("three@0.149.0", "build/three.min.js", "src", "eslint@8.57.1", "lib", "linter/linter.js"),
}
VALIDATION = "commander@12.1.0"

# A feature, an interface, what to time, and the row that it is compared with.
Row = tuple[str, str, Callable[[], float], str | None]
COMMAND = "command"


def timed(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def as_repository(folder: Path) -> str:
    git = ["git", "-C", folder, "-c", "user.name=benchmark", "-c", "user.email=benchmark@example.com"]
    for arguments in (["init", "-q"], ["add", "-f", "."], ["commit", "-qm", "Add files", "--no-gpg-sign"]):
        subprocess.run([*git, *arguments], check=True)
    return f"{folder}\tHEAD"


def over_http(bundle: Path) -> float:
    timings = Timings()
    with serving() as (_, address):
        for _ in range(2):
            through_http(address, bundle, timings, random.Random(0))
    return timings["HTTP: open"][-1] + timings["HTTP: the checked code"][-1]


async def over_lsp(file: Path, after_an_edit: bool) -> float:
    editor, at = Editor(file), places_with_offers(file)[0]
    await editor.open(LAZY)
    if after_an_edit:
        editor.type_a_line()
    seconds, _ = await editor.act(at)
    await editor.close()
    return seconds


def rows(size: Size, scratch: Path, wakaru: Path | None) -> Iterator[Row]:
    def run(*command: Path | str) -> Callable[[], float]:
        return lambda: measure(command, scratch).seconds

    def both(feature: str, arguments: Command, call: Callable[[], object], peer: str | None) -> Iterator[Row]:
        yield feature, COMMAND, run(NAMEWRIGHT, *arguments), peer
        yield feature, "Python", partial(timed, call), peer

    package, source = unpack(size.bundled, scratch), unpack(size.written, scratch) / size.folder
    bundle, known, file, index = (
        package / size.bundle,
        package / size.known,
        source / size.file,
        scratch / "index",
    )
    yield "webcrack", COMMAND, run(NPM_TOOLS / "webcrack", bundle), None
    yield "prettier on the bundle", COMMAND, run(NPM_TOOLS / "prettier", bundle), None
    if wakaru:
        yield "wakaru", COMMAND, run(wakaru, bundle), None
    yield from both("recover", ["recover", bundle], lambda: namewright.recover(bundle), "webcrack")
    yield "recover", "HTTP", partial(over_http, bundle), "webcrack"
    yield from both(
        "index", ["index", known, "-o", index], lambda: namewright.write_index(known, index, jobs=None), None
    )
    yield from both(
        "recover --reference",
        ["recover", bundle, "--reference", index],
        lambda: namewright.recover(bundle, reference=index),
        "webcrack",
    )

    peer = "prettier on the sources"
    yield peer, COMMAND, run(NPM_TOOLS / "prettier", f"{source}/**/*.js"), None
    for kind in ("function", "variable"):
        suggest = partial(namewright.suggest, source, kind=kind, jobs=None)
        yield from both(f"suggest --kind {kind}", ["suggest", source, "--kind", kind], suggest, peer)
    yield from both(
        "check", ["check", source, "--exit-zero"], lambda: namewright.check(source, jobs=None), peer
    )
    yield "check one file, and an action", "LSP", lambda: asyncio.run(over_lsp(file, True)), None
    yield "an action", "LSP", lambda: asyncio.run(over_lsp(file, False)), None
    yield from both(
        "embed", ["embed", source, "-o", "vectors.npy"], lambda: namewright.embed(source, jobs=None), peer
    )
    yield from both(
        "similar", ["similar", "--in", source], lambda: namewright.clones(source, jobs=None), peer
    )

    repositories = as_repository(source), as_repository(unpack(VALIDATION, scratch))
    (scratch / "corpus.tsv").write_text("repo\tcommit\tsplit\n{}\ttrain\n{}\tvalid\n".format(*repositories))
    (scratch / "short.toml").write_text("epochs = 1")
    extract = (NAMEWRIGHT, "extract", "corpus", "--esbuild", NPM_TOOLS / "esbuild")
    yield "corpus", COMMAND, run(NAMEWRIGHT, "corpus", "corpus.tsv", "-o", "corpus"), None
    for format in ("variables", "nice2predict", "functions", "c2s"):
        yield f"extract --format {format}", COMMAND, run(*extract, "--format", format, "-o", format), None
    train = (NAMEWRIGHT, "train", "variables", "-o", "network.model", "--config", "short.toml")
    yield "train, one epoch", COMMAND, run(*train), None
    yield "train crf", COMMAND, run(NAMEWRIGHT, "train", "crf", "nice2predict", "-o", "crf.model"), None
    with_crf = ["recover", bundle, "--model", "crf.model"]
    yield from both(
        "recover with a CRF",
        with_crf,
        lambda: namewright.recover(bundle, model=scratch / "crf.model"),
        "webcrack",
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=3, help="of each row; the median counts")
    parser.add_argument("--wakaru", type=Path, help="also time this `wakaru`, from npm's @wakaru/cli")
    arguments = parser.parse_args()
    namewright.recover("f(a=>a)"), namewright.suggest(code="function f(){g()}", language="js")
    seconds: dict[tuple[str, str], list[float]] = {}
    peers = {}
    for size in SIZES.values():
        with TemporaryDirectory() as scratch:
            wakaru = arguments.wakaru and arguments.wakaru.absolute()
            for feature, interface, time_it, peer in rows(size, Path(scratch), wakaru):
                median = statistics.median(time_it() for _ in range(arguments.runs))
                seconds.setdefault((feature, interface), []).append(median)
                peers[feature, interface] = peer
    print(f"| Feature | Through | Seconds, {' / '.join(SIZES)} | Over | Ratio |\n|---|---|---|---|---|")
    for row, own in seconds.items():
        ratios = [
            ours / theirs for ours, theirs in zip(own, seconds.get((peers[row], COMMAND), ()), strict=False)
        ]
        times, shares = (" / ".join(f"{value:.2f}" for value in values) for values in (own, ratios))
        print(f"| {' | '.join(row)} | {times} | {peers[row] or ''} | {shares} |")


if __name__ == "__main__":
    main()
