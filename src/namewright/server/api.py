"""The HTTP API that the page is built on."""

import json
import re
from collections.abc import Callable, Iterable
from importlib.metadata import version
from pathlib import Path
from typing import Any
from urllib.parse import quote

from anyio import CapacityLimiter, to_thread
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Route

from namewright.document import Document
from namewright.errors import NamewrightError, OutOfMemory, SourceSyntaxError, VerificationError
from namewright.outputs import FileReport, names_report
from namewright.server.listing import listing
from namewright.server.parameters import OPENING, WRITING, pins_in, read_query
from namewright.server.store import MAX_DOCUMENT_BYTES, Entry, Store
from namewright.server.uploads import Uploads
from namewright.variable_models import VariableModel
from namewright.workers import core_count

API_ROOT = "/api/v1"
MAX_PINS_BYTES = 256 * 2**20  # a names report is about ten times the size of its code

_FIELDS = ("old", "new", "kind", "line", "column", "output_line", "confidence", "origin", "kept")


def api(model: VariableModel | str, uploads: Uploads) -> Starlette:
    """In place of a model, `model` may say why there is none."""
    service = _Service(model, uploads)
    routes = [
        Route("/server", service.about),
        Route("/documents", service.open, methods=["POST"]),
        Route("/documents/{id}", service.document),
        Route("/documents/{id}", service.close, methods=["DELETE"]),
        Route("/documents/{id}/lines", service.lines),
        Route("/documents/{id}/variables/{number}", service.variable),
        Route("/documents/{id}/pins", service.repin, methods=["PUT"]),
        Route("/documents/{id}/code", service.code),
        Route("/documents/{id}/names", service.names),
    ]
    failures = (HTTPException, NamewrightError, ClientDisconnect, MemoryError, Exception)
    return Starlette(routes=routes, exception_handlers=dict.fromkeys(failures, _failure))


class _Service:
    def __init__(self, model: VariableModel | str, uploads: Uploads) -> None:
        self._model, self._uploads, self._store = model, uploads, Store()
        # Opening takes the most memory and time, and must not hold up the documents that are open.
        self._openers, self._workers = CapacityLimiter(2), CapacityLimiter(max(2, core_count()))

    async def about(self, request: Request) -> Response:
        unavailable = self._model if isinstance(self._model, str) else None
        return _json(
            {"version": version("namewright"), "max_bytes": MAX_DOCUMENT_BYTES, "unavailable": unavailable}
        )

    async def open(self, request: Request) -> Response:
        if isinstance(model := self._model, str):
            raise HTTPException(503, model)
        options = read_query(request.query_params, OPENING)
        filename = options.pop("filename", "input.js")
        async with self._uploads.body(request, MAX_DOCUMENT_BYTES, f"{filename}: ") as source:
            document = await to_thread.run_sync(
                lambda: Document(source, filename, model, **options), limiter=self._openers
            )
        key = self._store.add(document, len(source))
        return await to_thread.run_sync(lambda: _json(_state(key, document), 201), limiter=self._workers)

    async def document(self, request: Request) -> Response:
        return await self._work(request, lambda document: _json(_state(request.path_params["id"], document)))

    async def close(self, request: Request) -> Response:
        self._store.remove(request.path_params["id"])
        return Response(status_code=204)

    async def lines(self, request: Request) -> Response:
        return await self._work(request, lambda document: _json({"lines": listing(document)}))

    async def variable(self, request: Request) -> Response:
        return await self._work(request, lambda document: _details(document, request.path_params["number"]))

    async def repin(self, request: Request) -> Response:
        self._entry(request)  # before a large body is read

        def work(document: Document) -> Response:
            changed = document.repin(pins_in(body, document.filename))
            return _json({"pins": document.pins, "changed": _variables(document, changed)})

        async with self._uploads.body(request, MAX_PINS_BYTES, "the pins are ") as body:
            return await self._work(request, work)

    async def code(self, request: Request) -> Response:
        options = read_query(request.query_params, WRITING)

        def work(document: Document) -> Response:
            suffix = f".readable{Path(document.filename).suffix or '.js'}"
            # As a script, it could be run with the page's rights.
            return _download(document, suffix, document.recovery(**options).code.encode(), "text/plain")

        return await self._work(request, work)

    async def names(self, request: Request) -> Response:
        options = read_query(request.query_params, WRITING)

        def work(document: Document) -> Response:
            report = names_report([FileReport.of(document.recovery(**options), names=True)])
            return _download(document, ".names.json", report, "application/json")

        return await self._work(request, work)

    def _entry(self, request: Request) -> Entry:
        if not (entry := self._store.get(request.path_params["id"])):
            raise HTTPException(
                404, "no such document; it may have been closed to make room, so open it again"
            )
        return entry

    async def _work(self, request: Request, work: Callable[[Document], Response]) -> Response:
        entry = self._entry(request)
        async with entry.turn:
            return await to_thread.run_sync(work, entry.document, limiter=self._workers)


def _state(key: str, document: Document) -> dict[str, Any]:
    return {
        "id": key,
        "filename": document.filename,
        "dialect": document.program.dialect,
        "source_type": document.program.source_type,
        "warnings": document.warnings,
        "pins": document.pins,
        "variables": _variables(document, range(len(document.variables))),
    }


def _variables(document: Document, numbers: Iterable[int]) -> list[dict[str, Any]]:
    names, fixed = document.variables, document.program.hazards.kept
    return [
        {"id": number, **{key: getattr(names[number], key) for key in _FIELDS}, "fixed": number in fixed}
        for number in numbers
    ]


def _details(document: Document, given: str) -> Response:
    if not re.fullmatch("[0-9]{1,9}", given) or (number := int(given)) >= len(document.variables):
        raise HTTPException(400, f"{document.filename} has only {len(document.variables)} variables")
    candidates = [
        {**offer._asdict(), "evidence": offer.evidence and [clue._asdict() for clue in offer.evidence]}
        for offer in document.offers(number)
    ]
    return _json({**_variables(document, [number])[0], "candidates": candidates})


def _json(content: object, status: int = 200) -> Response:
    """In ASCII, since a request may hold half a surrogate pair, which UTF-8 could not repeat."""
    return Response(json.dumps(content, separators=(",", ":")), status, media_type="application/json")


def _download(document: Document, suffix: str, content: bytes, media_type: str) -> Response:
    name = quote(Path(document.filename).stem.removesuffix(".min") + suffix, safe="")
    headers = {"Content-Disposition": f"attachment; filename*=UTF-8''{name}"}
    return Response(content, headers=headers, media_type=media_type)


def error_response(status: int, message: str, **details: object) -> Response:
    return _json({"error": {"message": message, **details}}, status)


def _failure(request: Request, error: Exception) -> Response:
    match error:
        case HTTPException():
            return error_response(error.status_code, error.detail)
        case ClientDisconnect():
            return error_response(400, "the request was cut short")
        case MemoryError() | OutOfMemory():
            return error_response(503, "the server is out of memory")
        case SourceSyntaxError():
            return error_response(422, str(error), line=error.line, column=error.column)
        case NamewrightError():
            status = 500 if isinstance(error, VerificationError) else 422
            return error_response(status, str(error).removeprefix("<pins>: "))
    return error_response(500, f"{type(error).__name__} in namewright; the server's terminal has the details")
