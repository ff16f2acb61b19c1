"""Times a code action of a running `namewright lsp`, beside a cold `suggest` on the same file.

An action is the request at a variable that was not asked about before, and then the edit of its first offer,
self-check included. They take turns, and each figure is a median. Needs Linux, for the server's CPU time.
"""

import argparse
import asyncio
import os
import statistics
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from lsprotocol import types
from packages import download
from pygls.lsp.client import LanguageClient
from timing import NAMEWRIGHT, measure

from namewright import suggest

PACKAGE, MEMBER = "express@4.21.0", "lib/response.js"
LAZY = types.CodeActionClientCapabilities(
    data_support=True, resolve_support=types.ClientCodeActionResolveOptions(["edit"])
)


class Editor(LanguageClient):
    def __init__(self, file: Path) -> None:
        super().__init__("benchmark", "1")
        self.uri, self.text, self.edits = file.as_uri(), file.read_text(), 0
        self.published: asyncio.Queue[object] = asyncio.Queue()
        self.feature(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)(lambda found: self.published.put_nowait(found))

    async def open(self, actions: types.CodeActionClientCapabilities | None) -> None:
        await self.start_io(str(NAMEWRIGHT), "lsp")
        able = types.ClientCapabilities(
            text_document=types.TextDocumentClientCapabilities(code_action=actions)
        )
        await self.initialize_async(types.InitializeParams(able))
        item = types.TextDocumentItem(self.uri, "javascript", 0, self.text)
        self.text_document_did_open(types.DidOpenTextDocumentParams(item))
        await self.published.get()

    def type_a_line(self) -> None:
        self.edits += 1
        change = types.TextDocumentContentChangeWholeDocument(f"{self.text}\nedit({self.edits});\n")
        document = types.VersionedTextDocumentIdentifier(self.edits, self.uri)
        self.text_document_did_change(types.DidChangeTextDocumentParams(document, [change]))

    def cpu_seconds(self) -> float:
        fields = Path(f"/proc/{self._server.pid}/stat").read_text().rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

    async def act(self, at: types.Position) -> tuple[float, float]:
        started, used = time.perf_counter(), self.cpu_seconds()
        asked = types.TextDocumentIdentifier(self.uri), types.Range(at, at), types.CodeActionContext([])
        first, *_ = await self.text_document_code_action_async(types.CodeActionParams(*asked))
        assert first.edit or (await self.code_action_resolve_async(first)).edit
        return time.perf_counter() - started, self.cpu_seconds() - used

    async def close(self) -> None:
        await self.shutdown_async(None)
        self.exit(None)
        await self.stop()


def places_with_offers(file: Path) -> list[types.Position]:
    return [
        types.Position(one.line - 1, one.column - 1)
        for one in suggest(file, kind="variable")
        if one.kind == "parameter"
        and any(o.name != one.name and o.confidence > 0.05 for o in one.suggestions)
    ]


async def time_all(file: Path, runs: int) -> dict[str, list[tuple[float, ...]]]:
    places = places_with_offers(file)
    lazy, eager, typing = Editor(file), Editor(file), Editor(file)
    for editor, actions in ((lazy, LAZY), (eager, None), (typing, LAZY)):
        await editor.open(actions)
    rounds = []
    for at in places[:: max(len(places) // runs, 1)][:runs]:
        costs = {
            "Cold `suggest`": measure([NAMEWRIGHT, "suggest", file.name], file.parent)[:2],
            "Warm action": await lazy.act(at),
            "For a client that wants every offer's edit at once": await eager.act(at),
        }
        typing.type_a_line()
        rounds.append(costs | {"At once after an edit, before the diagnostics": await typing.act(at)})
        await typing.published.get()
    for editor in (lazy, eager, typing):
        await editor.close()
    return {name: [one[name] for one in rounds] for name in rounds[0]}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=9)
    runs = parser.parse_args().runs
    with TemporaryDirectory() as scratch:
        (file,) = download(PACKAGE, [MEMBER], Path(scratch))
        print(f"{PACKAGE}, {MEMBER}: {len(file.read_text().splitlines()):,} lines\n")
        timings = asyncio.run(time_all(file, runs))
    medians = {name: [*map(statistics.median, zip(*costs, strict=True))] for name, costs in timings.items()}
    cold, cold_cpu = next(iter(medians.values()))
    print("| | Seconds | CPU seconds | Over cold `suggest` | In CPU time |\n|---|---|---|---|---|")
    for name, (seconds, cpu) in medians.items():
        print(f"| {name} | {seconds:.3f} | {cpu:.2f} | {seconds / cold:.2f} | {cpu / cold_cpu:.2f} |")


if __name__ == "__main__":
    main()
