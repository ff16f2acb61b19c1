"""Times the HTTP API and the page beside the whole `namewright recover` command, on published bundles.

Needs the test extra, npm, chromium on PATH, and Linux. Each figure is a median.
"""

import argparse
import json
import random
import shutil
import statistics
import subprocess
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.request import Request, urlopen

from packages import download
from playwright.sync_api import Page, sync_playwright
from timing import NAMEWRIGHT, measure

BUNDLES = {"jquery@3.7.1": "dist/jquery.min.js", "echarts@5.5.1": "dist/echarts.min.js"}
EXAMPLE = Path(__file__).parent.parent / "examples" / "search.min.js"
PICKS = 5  # in each run

SCROLL = """async (jumps) => {
    const code = document.getElementById("code"), frames = [];
    for (let step = 1; step <= 60; step++) {
        const started = await new Promise(requestAnimationFrame);
        frames.push(started);
        code.scrollTop = step * (jumps ? code.scrollHeight / 61 : 100);
    }
    return frames.slice(1).map((end, frame) => (end - frames[frame]) / 1000);
}"""
# Polling from outside would add its own delay.
UNTIL = """(selector) => new Promise((done) => {
    const look = () => document.querySelector(selector) ? done() : requestAnimationFrame(look);
    look();
})"""


class Timings(defaultdict[str, list[float]]):
    def __init__(self) -> None:
        super().__init__(list)

    @contextmanager
    def of(self, step: str) -> Iterator[None]:
        started = time.perf_counter()
        yield
        self[step].append(time.perf_counter() - started)


def through_http(address: str, bundle: Path, timings: Timings, chance: random.Random) -> None:
    def call(method: str, path: str, body: bytes | None = None) -> bytes:
        with urlopen(Request(f"{address}/api/v1/{path}", body, method=method)) as response:
            return response.read()

    with timings.of("HTTP: open"):
        reply = call("POST", f"documents?filename={bundle.name}", bundle.read_bytes())
    document, pins = json.loads(reply), {}
    path = f"documents/{document['id']}"
    for variable in chance.sample([one for one in document["variables"] if not one["fixed"]], PICKS):
        with timings.of("HTTP: candidates and evidence"):
            call("GET", f"{path}/variables/{variable['id']}")
        pins[f"{variable['line']}:{variable['column']}"] = f"picked{len(pins)}"
        with timings.of("HTTP: a pick"):
            call("PUT", f"{path}/pins", json.dumps(pins).encode())
    with timings.of("HTTP: the checked code"):
        call("GET", f"{path}/code")
    call("DELETE", path)


def through_page(page: Page, bundle: Path, timings: Timings, chance: random.Random) -> None:
    with timings.of("Page: open"):
        page.set_input_files("#file", bundle)
        page.evaluate(UNTIL, ".line")
    timings["Page: a frame of scrolling"] += page.evaluate(SCROLL, False)
    timings["Page: a frame of dragging the scroll bar"] += page.evaluate(SCROLL, True)
    for pick in range(PICKS):
        page.evaluate("share => code.scrollTop = share * code.scrollHeight", chance.random())
        with timings.of("Page: select a name"):
            page.keyboard.press("g")
            page.evaluate(UNTIL, "#details[aria-busy=false]")
        page.fill("#name", f"picked{pick}")
        with timings.of("Page: a pick"):
            page.keyboard.press("Enter")
            page.evaluate(UNTIL, "#renaming .pinned")
        page.keyboard.press("Delete")  # so that a small file does not run out of guesses
        page.evaluate(UNTIL, "#unpin[hidden]")
        page.keyboard.press("Escape")


@contextmanager
def serving() -> Iterator[tuple[subprocess.Popen[str], str]]:
    """The process, and its address."""
    with subprocess.Popen([NAMEWRIGHT, "serve", "--port", "0"], stderr=subprocess.PIPE, text=True) as server:
        try:
            yield server, server.stderr.readline().split()[-1]
        finally:
            server.terminate()


def report(bundle: Path, runs: int) -> None:
    timings, chance = Timings(), random.Random(0)
    with serving() as (server, address), sync_playwright() as driver:
        quiet = ["--disable-background-networking", "--disable-component-update"]
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"), args=quiet)
        page = browser.new_page(viewport={"width": 1440, "height": 900})
        for _ in range(runs):
            page.goto(address)
            timings["`recover`"].append(measure([NAMEWRIGHT, "recover", bundle], bundle.parent).seconds)
            through_http(address, bundle, timings, chance)
            through_page(page, bundle, timings, chance)
        peak = int(Path(f"/proc/{server.pid}/status").read_text().partition("VmHWM:")[2].split()[0])
    for step, seconds in timings.items():
        median = statistics.median(seconds)
        ratio = median / statistics.median(timings["`recover`"])
        print(f"| {bundle.name} | {step} | {median:.3f} | {ratio:.3f} |")
    print(f"| {bundle.name} | The server's peak | {peak * 1024 / 1e6:.0f} MB | |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, help="time these in place of the published bundles")
    parser.add_argument("--runs", type=int, default=3)
    arguments = parser.parse_args()
    with TemporaryDirectory() as scratch:
        published = (download(package, [member], Path(scratch))[0] for package, member in BUNDLES.items())
        print("| Input | Step | Seconds | Over `recover` |\n|---|---|---|---|")
        for bundle in arguments.files or [EXAMPLE, *published]:
            report(bundle.resolve(), arguments.runs)


if __name__ == "__main__":
    main()
