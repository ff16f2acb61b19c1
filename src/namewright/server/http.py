"""One server for the page, its API and JSON-RPC, closed to web pages that were not invited."""

import socket
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

import uvicorn
from anyio import CapacityLimiter, to_thread
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.middleware.cors import CORSMiddleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, PlainTextResponse, Response
from starlette.routing import Mount, Route
from starlette.types import ASGIApp, Receive, Scope, Send

from namewright.files import reporting
from namewright.interop.nice2predict import MAX_GRAPH_BYTES
from namewright.server.api import API_ROOT, api, error_response
from namewright.server.guards import Guard
from namewright.server.models import Services
from namewright.server.rpc import INVALID_REQUEST, RpcError, answer
from namewright.server.uploads import Uploads
from namewright.workers import core_count

_PAGE = Path(__file__).parent / "page"
# Not from `mimetypes`, which on Windows may call a script plain text.
_MEDIA_TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
    ".txt": "text/plain",
}
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'; trusted-types 'none'"
)
_HEADERS = [
    ("Content-Security-Policy", _POLICY),
    ("X-Content-Type-Options", "nosniff"),
    ("Cross-Origin-Resource-Policy", "same-origin"),
    ("Cache-Control", "no-store"),
]


def serve(
    services: Services,
    host: str,
    port: int,
    hosts: Sequence[str],
    origins: Sequence[str],
    announce: Callable[[str], None],
) -> None:
    """Runs until it is interrupted."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    with reporting(f"{host}:{port}"):
        listener = socket.create_server((host, port), family=family, backlog=1024)
    with listener, suppress(KeyboardInterrupt):
        # Else a small reply waits for the acknowledgement of its headers.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
        address, port = listener.getsockname()[:2]
        app = _app(services, Guard(host, address, hosts, origins))
        announce(f"http://[{address}]:{port}" if ":" in address else f"http://{address}:{port}")
        config = uvicorn.Config(app, log_level="warning", lifespan="off", ws="none", headers=_HEADERS)
        uvicorn.Server(config).run([listener])


def _app(services: Services, guard: Guard) -> Starlette:
    workers = CapacityLimiter(core_count())  # more at once would only take more memory
    uploads = Uploads()
    # Read once, so that no request's path reaches the file system.
    files = {
        path.name.removesuffix("index.html"): (path.read_bytes(), _MEDIA_TYPES[path.suffix])
        for path in _PAGE.iterdir()
        if path.suffix in _MEDIA_TYPES
    }

    async def page(request: Request) -> Response:
        if not (file := files.get(request.path_params["path"])):
            return PlainTextResponse("Not found. The page is at /", 404)
        return Response(file[0], media_type=file[1])

    async def rpc(request: Request) -> Response:
        if request.method == "OPTIONS":
            return Response(headers={"Allow": "POST, OPTIONS"})
        try:
            async with uploads.body(request, MAX_GRAPH_BYTES) as body:
                reply = await to_thread.run_sync(answer, body, services.methods, limiter=workers)
        except HTTPException as error:
            return _rpc_refusal(error.status_code, error.detail)
        return Response(reply, media_type="application/json")

    cors = Middleware(
        CORSMiddleware,
        allow_origins=guard.origins,
        allow_methods=["GET", "POST", "PUT", "DELETE"],
        allow_headers=["*"],
    )
    return Starlette(
        routes=[
            Mount(API_ROOT, api(services.page_model, uploads)),
            Route("/{path:path}", page, methods=["GET"]),
            Route("/{path:path}", rpc, methods=["POST", "OPTIONS"]),
        ],
        middleware=[Middleware(_guarded, guard), cors],
        exception_handlers={ClientDisconnect: lambda *_: Response(status_code=400)},
    )


def _guarded(app: ASGIApp, guard: Guard) -> ASGIApp:
    async def check(scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope)
        is_rpc = request.method in ("POST", "OPTIONS") and not scope["path"].startswith(f"{API_ROOT}/")
        if objection := guard.objection(request.headers, is_rpc=is_rpc):
            await (_rpc_refusal if is_rpc else error_response)(403, objection)(scope, receive, send)
        else:
            await app(scope, receive, send)

    return check


def _rpc_refusal(status: int, message: str) -> Response:
    return JSONResponse(RpcError(INVALID_REQUEST, message).reply(), status)
